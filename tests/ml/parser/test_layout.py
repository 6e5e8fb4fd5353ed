import numpy
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_rst.doc.words import Words
from spacy_rst.ml.parser.layout import ABSENT, LENGTH_BOUNDS, Layout, Units

NLP = spacy.blank("en")
# For each one-word EDU: 0 continues a sentence, 1 starts a sentence, 2 starts a paragraph.
LEVELS = st.lists(st.integers(0, 2), min_size=1, max_size=9).map(lambda rest: [2, *rest])


def units_of(levels):
    words = Words.of(NLP("".join("\n\nw" if level == 2 else " w" for level in levels)))
    return Units.of(words, numpy.arange(len(levels)), numpy.array(levels) > 0)


def by_definition(levels, a, b, c):
    size, spans = len(levels), [(a, b), (b, c), (c, c + 1)]

    def edge(at):
        return [at in (0, size) or levels[at] >= level for level in (1, 2, 3)]

    def within(start, end):
        return [all(inner < level for inner in levels[start + 1 : end]) for level in (1, 2)]

    groups = [
        *(edge(start) if end <= size else [ABSENT] * 3 for start, end in spans),
        *(edge(end) if end <= size else [ABSENT] * 3 for _, end in spans),
        *(within(s, e) if e <= size else [ABSENT] * 2 for s, e in [*spans, (a, c), (b, c + 1)]),
    ]
    return [int(value) for group in groups for value in group]


@given(LEVELS, LEVELS, st.data())
def test_the_28_features_follow_their_definition_in_any_batch(other, levels, data):
    edges = st.sets(st.integers(0, len(levels)), min_size=3, max_size=3)
    a, b, c = sorted(data.draw(edges))
    batch, alone = Layout([units_of(other), units_of(levels)]), Layout([units_of(levels)])
    focus = numpy.array([[a, b, c, a, b]])
    moved = focus + batch.offsets[1]
    assert batch.paper_features(moved).tolist() == [by_definition(levels, a, b, c)]
    assert (batch.length_features(moved) == alone.length_features(focus)).all()


def test_lengths_count_edus_sentences_paragraphs_and_words():
    layout = Layout([units_of([2, 0, 2, 1, 0, 0, 1, 2])])
    lengths = [
        [1, 1, 1, 1],  # before S2 in its paragraph
        [3, 2, 2, 3],  # before S2 in the document
        [1, 1, 0, 1],  # S2
        [1, 0, 0, 1],  # S1
        [1, 0, 0, 1],  # the rest of the sentence
        [2, 1, 0, 2],  # of the paragraph
        [3, 2, 1, 3],  # of the document
    ]
    expected = numpy.searchsorted(LENGTH_BOUNDS, numpy.ravel(lengths), side="right")
    assert layout.length_features(numpy.array([[3, 4, 5, 3, 4]])).tolist() == [expected.tolist()]

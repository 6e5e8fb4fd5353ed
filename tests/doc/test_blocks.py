import pytest
import spacy
from spacy.tokens import DocBin, Span

import spacy_rst
from spacy_rst import RstError
from spacy_rst.doc.blocks import mark_paragraphs
from spacy_rst.doc.words import Words
from spacy_rst.formats.jsonl import doc_from_json, doc_to_json
from spacy_rst.text.structure import kind_and_level

ENGLISH = spacy.blank("en")


def outline(doc):
    return [(block.label_, block.text) for block in doc._.blocks]


def test_plain_text_has_paragraphs_and_items_and_stores_none():
    doc = ENGLISH(" Do this:\n- Stop\n\nDone.\n")
    assert outline(doc) == [("paragraph", "Do this:"), ("item_1", "- Stop"), ("paragraph", "Done.")]
    assert "blocks" not in doc_to_json(doc)
    assert ENGLISH("")._.blocks == ENGLISH(" \n")._.blocks == []


def test_blocks_can_be_set_and_the_text_between_them_stays_in_paragraphs():
    doc = ENGLISH("Tea Boil it. x = 1 Pour.\n\nDrink.")
    doc._.blocks = iter([Span(doc, 4, 7, "code"), Span(doc, 0, 1, "heading_1")])
    assert outline(doc) == [
        ("heading_1", "Tea"),
        ("paragraph", "Boil it."),
        ("code", "x = 1"),
        ("paragraph", "Pour."),
        ("paragraph", "Drink."),
    ]
    assert Words.of(doc).paragraph_starts.sum() == 5
    doc._.blocks = None
    assert len(doc._.blocks) == 2


def test_set_blocks_win_over_markdown():
    doc = ENGLISH("# Tea")
    doc._.blocks = [Span(doc, 0, 2, "code")]
    mark_paragraphs(doc, "markdown")
    assert outline(doc) == [("code", "# Tea")]


@pytest.mark.parametrize(
    ("extents", "message"),
    [
        ([(0, 2, "code"), (1, 3, "code")], "The blocks 'a b' .* and 'b c' .* overlap"),
        ([(0, 2, "title")], "Unknown block label 'title'"),
        ([(0, 2, "heading_7")], "Unknown block label"),
        ([(0, 2, "item")], "Unknown block label"),
        ([(0, 2, "")], "Unknown block label"),
    ],
)
def test_bad_blocks_are_refused_and_the_old_ones_stay(extents, message):
    doc = ENGLISH("a b c")
    doc._.blocks = [Span(doc, 0, 3, "quote")]
    with pytest.raises(RstError, match=message):
        doc._.blocks = [Span(doc, *extent) for extent in extents]
    assert outline(doc) == [("quote", "a b c")]


def test_blocks_survive_json_a_docbin_and_merged_tokens():
    doc = ENGLISH("# Green tea\n\n- Boil it.\n")
    mark_paragraphs(doc, "markdown")
    expected = [("heading_1", "# Green tea"), ("item_1", "- Boil it.")]
    record = doc_to_json(doc)
    assert record["blocks"][1] == {"start": 13, "end": 23, "label": "item_1"}
    assert outline(doc_from_json(record, ENGLISH)) == expected
    assert outline(next(DocBin(docs=[doc]).get_docs(ENGLISH.vocab))) == expected
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:3])
    assert outline(doc) == expected


def test_a_format_without_blocks_says_that_it_drops_them(tmp_path):
    doc = ENGLISH("# Tea")
    mark_paragraphs(doc, "markdown")
    doc._.edus = [doc[:]]
    with pytest.warns(UserWarning, match="blocks"):
        spacy_rst.write([doc], tmp_path / "tea.edus")


def test_a_label_is_a_kind_and_a_level():
    labels = ["heading_2", "front_matter", "front_matter_3"]
    assert list(map(kind_and_level, labels)) == [
        ("heading", 2),
        ("front_matter", 0),
        ("front_matter", 3),
    ]

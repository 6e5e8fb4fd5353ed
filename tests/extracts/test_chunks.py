"""Where `chunks` cuts a text, and that it keeps to its limit."""

from itertools import pairwise

import pytest
from flat_docs import flat_doc
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, Span
from strategies import VOCAB, deep_doc, doc_from, docs_with_trees

from spacy_rst import RstError, chunks

TREE = "[N:span [S:cause a] [N:span b]] [S:evidence [N:span c] [S:means d]]"
CODE = "```sh\nmake all\n\n# then\nmake test\n```"
TABLE = "| tool | use |\n|---|---|\n| saw | cuts |"
PROSE = "Open the box, and take the parts out. Count the screws. Keep the spare ones."


def characters(span):
    return len(span.text)


def cut(brackets, limit, **options):
    return "|".join(chunk.text for chunk in chunks(doc_from(brackets), limit, **options))


def split(text, limit, paragraphs="markdown", **options):
    found = chunks(flat_doc(text, paragraphs), limit, size=characters, **options)
    assert all(text[c.start_char : c.end_char] == c.text for c in found)
    assert max(map(characters, found)) <= limit
    return [chunk.text for chunk in found]


@pytest.mark.parametrize(("limit", "expected"), [(4, "a b c d"), (3, "a b|c d"), (1, "a|b|c|d")])
def test_cuts_at_the_highest_boundaries(limit, expected):
    assert cut(TREE, limit) == expected


def test_a_condition_stays_with_its_nucleus():
    assert cut("[S:condition a] [N:span [N:span b] [S:result c]]", 2) == "a b|c"


def test_a_node_is_chunked_alone():
    assert [c.text for c in chunks(doc_from(TREE)._.rst_tree.children[1], 1)] == ["c", "d"]


@pytest.mark.parametrize("sentences", [True, False], ids=["parsed", "treebank"])
def test_sentences_stay_whole(sentences):
    found = chunks(flat_doc("We left. It rained, so we ran.", sentences=sentences), 7)
    assert [chunk.text for chunk in found] == ["We left.", "It rained, so we ran."]


def test_text_without_spaces():
    found = chunks(flat_doc("雨很大。我们在家看书。", language="zh"), 7)
    assert [chunk.text for chunk in found] == ["雨很大。", "我们在家看书。"]


@pytest.mark.parametrize(("mark", "paragraphs"), [("## ", "markdown"), ("", "auto")])
def test_a_section_is_a_chunk(mark, paragraphs):
    sections = [f"{mark}Unpack\n\n{PROSE}", f"{mark}Build\n\nFit the legs. Turn the table over."]
    assert split("\n\n".join(sections), 100, paragraphs) == sections


@pytest.mark.parametrize("limit", range(25, 100, 12))
def test_no_heading_is_stranded(limit):
    found = split(f"{PROSE}\n\n# Table\n\n## Legs\n\n{PROSE}", limit)
    assert any(chunk.startswith("# Table\n\n## Legs\n\nOpen") for chunk in found)


@pytest.mark.parametrize("block", [CODE, TABLE, "- Run it.\n\n  " + CODE.replace("\n", "\n  ")])
@pytest.mark.parametrize("overlap", [0, 20])
def test_code_and_tables_that_fit_are_not_cut(block, overlap):
    found = split(f"{PROSE}\n\n{block}\n\n{PROSE}", len(block), overlap=overlap)
    assert block in found
    assert sum("make test" in chunk or "saw" in chunk for chunk in found) == 1


def test_longer_code_is_cut_at_blank_lines_and_then_at_lines():
    assert split(CODE, 25) == ["```sh\nmake all", "# then\nmake test\n```"]
    assert split(TABLE, 26) == ["| tool | use |\n|---|---|", "| saw | cuts |"]


def test_a_lead_in_stays_with_what_it_announces():
    assert split(f"{PROSE} Run:\n\n{CODE}", 90) == [PROSE, f"Run:\n\n{CODE}"]


def test_no_tiny_chunk_is_left():
    assert split(f"{PROSE}\n\nDone.", len(PROSE))[-1].endswith("ones.\n\nDone.")


def test_minimum_raises_the_bar():
    text = f"# A\n\n{PROSE}\n\n# B\n\n{PROSE}\n\n# C\n\n{PROSE} {PROSE}"
    assert [len(split(text, 170, minimum=minimum)) for minimum in (0, 100)] == [3, 2]


def test_a_change_of_subject_is_found_without_headings():
    bees = "Bees make honey from nectar, and the hive keeps the honey in wax."
    ships = "Ships leave port with cargo, and a crew steers ships past storms."
    for first, second in [(3, 4), (4, 3)]:
        parts = ["\n\n".join([bees] * first), "\n\n".join([ships] * second)]
        assert split("\n\n".join(parts), 5 * len(bees) + 10, "auto") == parts


@pytest.mark.parametrize(
    ("overlap", "repeated"), [(25, "Count the screws."), (12, "the screws."), (0, "")]
)
def test_overlap_is_whole_sentences_or_else_words(overlap, repeated):
    first, second = "Open the box and look. Count the screws.", "Fit the legs to the frame."
    found = split(f"{first}\n\n{second}", 60, overlap=overlap)
    assert found == [first, f"{repeated}\n\n{second}".strip()]


def test_overlap_does_not_cross_a_heading():
    sections = [f"# {name}\n\n{PROSE}" for name in "AB"]
    assert split("\n\n".join(sections), len(sections[0]), overlap=30) == sections


def test_each_chunk_knows_its_headings():
    titles = ["Intro.", "Guide\n=====", "### C# ###", "## Legs", "# Index"]
    doc = flat_doc("".join(f"{title}\n\n{PROSE}\n\n" for title in titles), "markdown")
    assert [chunk._.headings for chunk in chunks(doc, 100, size=characters)] == [
        (),
        ("Guide",),
        ("Guide", "C#"),
        ("Guide", "Legs"),
        ("Index",),
    ]


def test_headings_of_blocks_that_were_set():
    doc = flat_doc("Legs and feet\n\nFit them.")
    assert doc[-1:]._.headings == ()
    doc._.blocks = [Span(doc, 0, 3, "heading_2")]
    assert doc[-1:]._.headings == ("Legs and feet",)


def test_token_over_the_limit_is_named():
    with pytest.raises(RstError, match=r"'enormous' at character 2 has size 8.*5.*split_tokens"):
        cut("[N:span a] [S:cause enormous]", 5, size=characters)
    with pytest.raises(RstError, match=r"'a' at character 0 has size 1. Raise the limit of 0\.$"):
        cut(TREE, 0, split_tokens=True)


@pytest.mark.parametrize("length", [70, 9000])
def test_token_over_the_limit_can_be_split(length):
    text = f"# Links\n\nSee https://example.org/{'a' * length} for more."
    doc = flat_doc(text, "markdown")
    before = doc.to_bytes(exclude=["vocab"])
    found = chunks(doc, 60, size=characters, split_tokens=True)
    assert "".join(chunk.text_with_ws for chunk in found) == text
    assert all(6 <= len(chunk.text) <= 60 and chunk._.headings == ("Links",) for chunk in found)
    assert doc.to_bytes(exclude=["vocab"]) == before


SIZES = [len, characters, lambda span: len(span) ** 2, lambda span: len(set(map(str, span)))]


@given(docs_with_trees(), st.integers(6, 30), st.integers(0, 5), st.sampled_from(SIZES))
def test_chunks_fit_and_cover_the_text(doc, limit, overlap, size):
    found = chunks(doc, limit, size=size, overlap=overlap)
    assert all(size(chunk) <= limit for chunk in found)
    assert (found[0].start, found[-1].end) == (0, len(doc))
    for left, right in pairwise(found):
        assert left.start < right.start <= left.end < right.end
        assert right.start == left.end or 0 < size(doc[right.start : left.end]) <= overlap


@given(docs_with_trees(), st.integers(1, 12), st.integers(0, 12))
def test_a_chunk_under_the_minimum_has_no_neighbour_with_room(doc, limit, minimum):
    for left, right in pairwise(chunks(doc, limit, minimum=minimum)):
        assert min(len(left), len(right)) >= minimum or len(left) + len(right) > limit


def test_blank_doc_and_bad_sizes():
    assert chunks(Doc(VOCAB), 10) == []
    with pytest.raises(RstError, match="`limit` must be a number"):
        cut(TREE, -1)
    with pytest.raises(RstError, match="`overlap` must be less than the limit"):
        cut(TREE, 2, overlap=2)


@pytest.mark.parametrize("limit", [10, 3000])
def test_size_reads_the_text_only_a_few_times(limit):
    measured = []
    doc = deep_doc(5001)
    found = chunks(doc, limit, size=lambda span: measured.append(len(span)) or len(span))
    assert sum(map(len, found)) == len(doc)
    assert sum(measured) < 6 * len(doc)


def test_a_formula_that_fits_is_not_cut():
    formula = "$$\na = b\n+ c, d\n- e\n$$"
    assert formula in split(f"{PROSE}\n\n{formula}\n\n{PROSE}", len(formula))


LIST = "**We stop if:**\n\n- rain falls on the yard\n- wind blows off the sea\n- snow lies deep"


@pytest.mark.parametrize("limit", range(len(LIST), len(LIST) + 70, 7))
def test_a_list_that_fits_stays_whole_with_its_lead_in(limit):
    assert any(LIST in chunk for chunk in split(f"{PROSE} {LIST}\n\nThat is all for now.", limit))


@pytest.mark.parametrize("limit", range(45, len(LIST), 9))
def test_a_longer_list_starts_with_its_lead_in(limit):
    assert any("if:**\n\n- rain" in chunk for chunk in split(f"{PROSE} {LIST}", limit))


def test_a_chunk_can_be_exactly_full_when_some_tokens_have_no_size():
    sections = ["We start here at the top.", "# The way back down\n\nGo."]
    found = chunks(
        flat_doc("\n\n".join(sections), "markdown"), 6, size=lambda s: len(s.text.split())
    )
    assert [chunk.text for chunk in found] == sections

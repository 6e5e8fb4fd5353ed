import pytest
import spacy
from spacy.tokens import DocBin, Span

import spacy_rst
from spacy_rst import RstError
from spacy_rst.doc.blocks import lists_with_lead_ins, mark_paragraphs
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


def led(doc):
    return [(lead.text, [b.text for b in blocks]) for lead, blocks in lists_with_lead_ins(doc)]


@pytest.mark.parametrize("paragraphs", ["auto", "markdown"])
def test_a_lead_in_has_its_whole_list_and_no_more(paragraphs):
    doc = ENGLISH("Pay unless\n\n- ill, as:\n  - a\n  - b\n- old\n\n2. Next\n\nDone.\n\n- c\n- d")
    mark_paragraphs(doc, paragraphs)
    assert led(doc) == [
        ("Pay unless", ["- ill, as:", "- a", "- b", "- old"]),
        ("- ill, as:", ["- a", "- b"]),
    ]


def test_a_lead_in_may_end_in_markup():
    mark_paragraphs(doc := ENGLISH("**Do:** <!-- x -->\n\n- a"), "markdown")
    assert led(doc) == [("**Do:** <!-- x -->", ["- a"])]


@pytest.mark.parametrize("label", ["paragraph", "item_1"])
def test_a_list_that_was_typed_into_a_converted_document_has_its_lead_in(label):
    doc = ENGLISH("7.1 Pay if:\n\n(a) ill\n\n(b) old\n\n7.2 Go")
    doc._.blocks = [Span(doc, block.start, block.end, label) for block in doc._.blocks]
    assert led(doc) == [("7.1 Pay if:", ["(a) ill", "(b) old"])]

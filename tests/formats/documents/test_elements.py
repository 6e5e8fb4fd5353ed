"""Typed elements become text, blocks and pages, which `read` gives as a Doc."""

import gzip
import json

import pytest
from pdf_writer import line, pdf
from spacy.tokens import DocBin

import spacy_rst
from spacy_rst.formats.documents.elements import Element, record_of, subscript, superscript


def blocks(doc):
    return [(block.label_, block.text.strip()) for block in doc._.blocks]


def doc_of(*elements):
    [doc] = spacy_rst.loads(json.dumps(record_of(elements)), "json")
    return doc


def test_notes_come_last_and_blank_elements_are_left_out():
    doc = doc_of(
        Element("heading", " Tides ", 9),
        Element("note", "See the chart."),
        Element("paragraph", "\u200b \n"),
        Element("item", "1. Wait  for\xa0the ebb."),
    )
    assert blocks(doc) == [
        ("heading_6", "Tides"),
        ("item_1", "1. Wait for the ebb."),
        ("note", "See the chart."),
    ]


def test_a_table_keeps_an_empty_first_cell():
    record = record_of([Element("table", "\tHigh\tLow\nMonday\t4\t1\n")])
    assert record["text"] == "\tHigh\tLow\nMonday\t4\t1"
    assert [label for label, _ in blocks(doc_of(Element("table", record["text"])))] == ["table"]


def test_pages_follow_a_paragraph_across_a_break_and_survive_storage():
    doc = doc_of(
        Element("paragraph", "The tide turned and", page=1),
        Element("paragraph", " we sailed.", page=2, continues=True),
        Element("paragraph", "It was late.", page=4),
    )
    assert blocks(doc)[0] == ("paragraph", "The tide turned and we sailed.")
    [stored] = (
        DocBin().from_bytes(DocBin(docs=[doc], store_user_data=True).to_bytes()).get_docs(doc.vocab)
    )
    [loaded] = spacy_rst.loads(spacy_rst.dumps(doc, "json"), "json")
    for copy in (doc, stored, loaded):
        pages = [span._.pages for span in (copy[:3], copy[2:6], copy[-2:])]
        assert pages == [(1,), (1, 2), (4,)]


def test_a_version_2_record_keeps_a_users_own_field_named_pages():
    record = {"format": "spacy-rst", "version": 2, "text": "Hello.", "pages": 12}
    [doc] = spacy_rst.loads(json.dumps(record), "json")
    assert json.loads(spacy_rst.dumps(doc, "json"))["meta"] == {"pages": 12}


def test_an_exponent_stays_one_and_an_ordinal_does_not_become_one():
    assert [superscript(text) for text in ("6", "-3", "x+1", "th")] == ["⁶", "⁻³", "^(x+1)", "th"]
    assert [subscript(text) for text in ("2", "max")] == ["₂", "_max"]


def test_read_gives_the_documents_and_texts_of_a_folder(tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf(line("The tide turned.")))
    (tmp_path / "b.md").write_text("# Tides <!-- private -->\n\nWe sailed.")
    (tmp_path / "~$c.docx").write_bytes(b"\x03lock")
    first, second = spacy_rst.read(tmp_path)
    assert (blocks(first), first[:]._.pages) == ([("paragraph", "The tide turned.")], (1,))
    assert blocks(second) == [("heading_1", "# Tides"), ("paragraph", "We sailed.")]


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.txt", "We sailed."), ("a.csv", "text\nWe sailed."), ("a.jsonl", '{"text": "We sailed."}')],
)
def test_read_unpacks_gzip(tmp_path, name, content):
    (path := tmp_path / f"{name}.gz").write_bytes(gzip.compress(content.encode()))
    [doc] = spacy_rst.read(path)
    assert (doc.text, json.loads(spacy_rst.dumps(doc, "json"))["id"]) == ("We sailed.", "a")

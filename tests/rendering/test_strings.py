"""`dumps` and `loads`."""

import json
import warnings
from pathlib import Path

import pytest
import spacy
import toy
from strategies import doc_from

import spacy_rst
from spacy_rst import RstError, dumps, loads, read, write
from spacy_rst.doc.annotations import get_meta
from spacy_rst.formats.table import FORMATS, OUTPUT_FORMATS

pytestmark = pytest.mark.filterwarnings("ignore:Dropped")

TREE = "[S:cause Es nieselte ,] [N:span [N:list Jürgen blieb] [N:list und las .]]"
READABLE = sorted(FORMATS.keys() - {"spacy"})


@pytest.mark.parametrize("format", sorted(OUTPUT_FORMATS.keys() - {"spacy"}))
def test_dumps_gives_the_file_and_its_warnings(tmp_path, format):
    doc, path = toy.gold_docs()[1], tmp_path / f"a.{format}"
    with warnings.catch_warnings(record=True, action="always") as of_file:
        write(doc, path)
    with warnings.catch_warnings(record=True, action="always") as of_string:
        assert dumps(doc, f".{format.upper()}").encode() == path.read_bytes()
    assert [(str(w.message), w.filename) for w in of_string] == [
        (str(w.message), __file__) for w in of_file
    ]


@pytest.mark.parametrize("format", READABLE)
def test_loads_gives_the_docs_of_the_file(tmp_path, format):
    write(doc_from(TREE), path := tmp_path / f"a.{format}")
    german, text = spacy.blank("de"), path.read_text("utf-8")
    [expected] = read(path, nlp=german)
    for saved in (text, "\ufeff" + text.replace("\n", "\r\n")):
        [doc] = loads(saved, format.upper(), nlp=german)
        assert (doc.text, doc._.rst_tree) == (expected.text, expected._.rst_tree)
        assert (len(doc._.edus), doc.vocab) == (3, german.vocab)
        assert dumps(doc, format) == text


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "UTF-16", "klingon"])
def test_a_declared_encoding_does_no_harm(encoding):
    text = dumps(doc_from(TREE), "rs3").replace("UTF-8", encoding)
    assert loads(text, "rs3")[0]._.rst_tree == doc_from(TREE)._.rst_tree


def test_loads_touches_no_file_and_invents_no_id(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("string.merge").write_text("This would be refused.")
    [doc] = loads(dumps(doc_from(TREE), "dis"), "dis")
    assert get_meta(doc) == {}
    assert "id" not in get_meta(loads("1\ta" + "\t_" * 8, "tok")[0])


def test_several_documents():
    docs = loads(dumps(iter(toy.gold_docs()), "jsonl"), "jsonl")
    assert [doc.text for doc in docs] == toy.TEXTS
    assert dumps(docs, "html").count('class="document"') == 3
    assert (json.loads(dumps([], "json")), loads("", "jsonl")) == ([], [])
    for format in ("rs3", "prompt", "svg", "tree"):
        with pytest.raises(RstError, match="holds one document, and there are 3"):
            dumps(docs, format)


def test_pictures():
    doc = doc_from("[N:span a] [S:cause b]")
    assert dumps(doc, "SVG") == spacy_rst.render(doc)
    assert dumps(doc, ".tex") == dumps(doc, "latex") == spacy_rst.render(doc, format="latex")
    assert dumps([doc], "tree") == "[1-2]\n├─ N [1] a\n└─ S cause [2] b\n"
    assert dumps(doc, "html").startswith("<!DOCTYPE html>")


@pytest.mark.parametrize("format", ["html", "svg", "tree", "prompt", "rs3"])
def test_a_doc_must_be_parsed_or_blank(format):
    assert isinstance(dumps(toy.ENGLISH(" "), format), str)
    with pytest.raises(RstError, match="first"):
        dumps(toy.ENGLISH("Not parsed."), format)
    with pytest.raises(RstError, match="as_doc"):
        dumps(toy.gold_docs()[0][:3].as_doc(), format)


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("rs3", "<rst>\r\n<body></rst>"),
        ("dis", "( Root\n oops"),
        ("rsd", "\n1\ta"),
        ("json", '{"text":\n oops}'),
        ("jsonl", '{"text": "a"}\n[]'),
        ("conllu", "# newdoc\n1\ta"),
        ("edus", "a\n\ud83d"),
    ],
)
def test_malformed_text_names_its_line(format, text):
    with pytest.raises(RstError, match=f"^The {format} string, line 2"):
        loads(text, format)


def test_wrong_arguments():
    doc = doc_from(TREE)
    for function, arguments, message in [
        (dumps, (doc, "xml"), "Unknown format 'xml'. Choose from: rs3, .*prompt.*rels, html"),
        (loads, ("a", "html"), "Unknown format 'html'. Choose from: rs3, .*jsonl.$"),
        (dumps, (doc, Path("a.rs3")), r"Unknown format \(\w+Path\)"),
        (loads, ("a", None), "Unknown format"),
        (dumps, (doc, "spacy"), "not text"),
        (loads, ("a", ".spacy"), "not text"),
        (dumps, ("json", doc), "The Doc comes first"),
        (loads, ("json", dumps(doc, "json")), "The text comes first"),
        (dumps, (doc[:2], "json"), "not Span"),
        (dumps, ("", "json"), "not str"),
        (loads, (Path("a.rs3"), "rs3"), r"Use read\(\)"),
        (loads, (b"{}", "json"), "not bytes"),
    ]:
        with pytest.raises(RstError, match=message):
            function(*arguments)

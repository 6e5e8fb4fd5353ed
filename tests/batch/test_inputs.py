import gzip
import io
import json
import os
import re
import sys
from math import nan
from pathlib import Path

import pytest
from batch.stand_in import logged, records, write_corpus
from strategies import brackets_of, doc_from

from spacy_rst import read, write
from spacy_rst.formats import jsonl

TEXT = "We left because it rained.\n\nCafé later."
EDUS = ["We left", "because it rained.", "Café later."]
LINES = "".join(json.dumps({"id": n, "text": TEXT}, ensure_ascii=False) + "\n" for n in "ab")


def parsed(result):
    return [json.loads(line) for line in result.out.splitlines()]


def edus(record):
    return [edu["text"] for edu in record["edus"]]


@pytest.fixture
def feed(monkeypatch):
    return lambda text: monkeypatch.setattr(
        sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode()))
    )


def test_standard_input_gives_a_readable_tree(command, feed):
    feed("We left because it rained.")
    result = command("-")
    assert (result.status, result.err) == (0, "")
    assert result.out.splitlines()[1:] == [
        "├─ N [1] We left",
        "└─ S causal-cause [2] because it rained.",
    ]


def test_jsonl_on_standard_input_is_never_taken_for_prose(command, feed):
    feed(LINES)
    result = command("-")
    assert (result.status, result.out) == (1, "")
    assert "standard input, line 1: this looks like JSONL. Add --jsonl" in result.err
    feed(LINES)
    assert [record["id"] for record in parsed(command("-", "--jsonl", "-f", "jsonl"))] == ["a", "b"]


@pytest.mark.parametrize("text", ["", " \n"])
def test_a_blank_text_has_no_tree(command, feed, text):
    feed(text)
    result = command("-")
    assert (result.status, result.out, result.err) == (0, "", "")


@pytest.mark.parametrize(("name", "clean"), [("a.TXT", TEXT), ("a.JSONL", LINES)])
@pytest.mark.parametrize(
    ("suffix", "save", "options"),
    [
        ("", lambda text: text.encode("utf-8-sig"), []),
        ("", lambda text: text.replace("\n", "\r\n").encode(), []),
        ("", lambda text: text.replace("\n", "\r").encode(), []),
        ("", lambda text: text.encode("cp1252"), ["--encoding", "cp1252"]),
        ("", lambda text: text.encode("utf-16"), ["--encoding", "utf-16"]),
        ("", lambda text: text.encode("utf-16"), []),
        ("", lambda text: text.encode("utf-16-be"), ["--encoding", "utf-16-be"]),
        (".gz", lambda text: gzip.compress(text.encode()), []),
    ],
)
def test_files_as_they_are_saved(command, name, clean, suffix, save, options):
    Path(name + suffix).write_bytes(save(clean))
    result = command(name + suffix, "-f", "jsonl", *options)
    assert (result.status, result.err) == (0, "")
    first = parsed(result)[0]
    assert (first["id"], first["text"], edus(first)) == ("a", TEXT, EDUS)


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.txt", TEXT.encode("cp1252"), [], "line 3: the text is not valid UTF-8"),
        ("a.txt", "Мы ушли, и он ушёл".encode("utf-16-le"), [], "--encoding utf-16-le"),
        ("a.jsonl", LINES.encode("utf-16-le"), [], "--encoding utf-16-le"),
        ("a.txt", TEXT.encode("utf-16")[:-1], [], "not valid"),
        ("a.txt", TEXT.encode("utf-8-sig"), ["--encoding", "cp1252"], "marked as UTF-8"),
        ("a.jsonl", LINES.encode("utf-16"), ["--encoding", "cp1252"], "marked as UTF-16"),
        ("a.txt", b"%PDF-1.4\n1 0 obj", [], "a PDF file"),
        ("a", b"{\\rtf1 We left.}", [], "an RTF file"),
        ("a.zip", b"PK\x03\x04\xe9", ["--encoding", "cp1252"], "a ZIP archive"),
        ("a.jsonl", gzip.compress(LINES.encode(), mtime=0), [], "add .gz"),
        ("a.json", LINES.encode(), [], "--jsonl"),
        ("a.csv", b"id,body\n1,Hi\n", [], "they are id, body.*--text-field"),
        ("a.csv", b"text,text\nA,B\n", [], "several columns"),
        ("a.csv", b'id,text\n1,"We left\n', [], "row 2: the quotes do not pair up"),
        ("a.csv", b"id,text\n1,Well, we left\n", [], "row 2: it has 3 cells"),
    ],
)
def test_what_would_be_misread_is_told_once(command, name, content, options, message):
    Path(name).write_bytes(content)
    result = command(name, *options)
    assert (result.status, result.out, result.err.count("\n")) == (1, "", 1)
    assert re.match(f"Error: {name}, .*{message}", result.err)


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        ('[{"text": "We left."}]', "as .json"),
        ('{\n  "text": "We left."\n}', "as .json"),
        ('{"body": "We left."}\n{"body": "Hi."}', "--jsonl, and --text-field"),
        ('<?xml version="1.0"?>\n<rst><body/></rst>', ".rs3"),
        ("<!DOCTYPE html><p>We left.", ".html"),
        ("( Root (span 1 2)", ".dis"),
        ("[1] We left. <b>{sic}</b>", None),
    ],
)
def test_markup_of_an_unknown_kind_is_refused(command, feed, text, remedy):
    feed(text)
    result = command("-")
    assert (result.status, bool(result.out)) == ((1, False) if remedy else (0, True))
    assert remedy in result.err if remedy else not result.err


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", json.dumps({"key": "k", "body": 'So, "we"\nleft', "text": "x"})),
        ("a.json", json.dumps([{"key": "k", "body": 'So, "we"\nleft', "text": "x"}])),
        ("a.csv", 'key,body,text\r\nk,"So, ""we""\r\nleft",x\r\n'),
        ("a.csv", '\ufeffKey; Body ;text;\n;;;\n\nk ; "So, ""we""\nleft";x;\n'),
        ("a.tsv", 'text\tkey\tbody\nx\tk\t"So, ""we""\nleft"'),
    ],
)
def test_options_name_the_fields(command, name, content):
    Path(name).write_bytes(content.encode())
    [record] = parsed(command(name, "--text-field", "body", "--id-field", "key", "-f", "jsonl"))
    assert (record["id"], record["text"]) == ("k", 'So, "we"\nleft')
    assert record["meta"] == {"original_text": "x"}


def test_any_field_is_kept_and_the_output_is_valid_json(command):
    meta = {"tree": "oak", "edus": 2, "hash": 2**70}
    listed = [{"text": "A", **meta}, {"text": None}, {"id": nan, "text": "B", "x": nan}]
    Path("in.json").write_text(json.dumps(listed))
    result = command("in.json", "-f", "jsonl")
    assert (result.status, result.err.count("\n")) == (1, 1)
    assert "in.json, document 2: " in result.err
    found = [(record["id"], record["meta"]) for record in parsed(result)]
    assert found == [("in-1", meta), ("in-3", {"x": None})]


def test_ids_other_fields_and_order_are_kept(command):
    lines = [{"id": 9, "text": "A.", "year": 1999}, {"text": "B\u2028C."}, {"id": "x", "text": ""}]
    Path("in.ndjson").write_text(
        "\n\n".join(json.dumps(x, ensure_ascii=False) for x in lines), "utf-8"
    )
    found = parsed(command("in.ndjson", "-f", "jsonl"))
    assert [(r["id"], r["text"]) for r in found] == [(9, "A."), ("in-3", "B\u2028C."), ("x", "")]
    assert (found[0]["meta"], found[2]["tree"]) == ({"year": 1999}, None)


def test_bad_lines_and_failing_documents_are_named_and_the_rest_go_on(command):
    faults = {
        b'{"id": "cut", "te': "line 2: this is not JSON",
        b'{"id": "n", "body": "x"}': 'line 3 (id n): expected an object with a "text"',
        b"[1]": 'line 4: expected an object with a "text"',
        b'{"text": "caf\xe9"}': "line 5: the text is not valid UTF-8",
        b'{"id": "r", "text": "RAISE"}': "line 6 (id r): ZeroDivisionError: as told",
        b'{"id": "\\ud83d", "text": "x"}': "line 7 (id ?): a string holds half of a surrogate",
        b"[" * 100_000: "line 8: a value is too deep",
    }
    first, last = LINES.encode().splitlines()
    Path("in.jsonl").write_bytes(b"\n".join([first, *faults, last]))
    result = command("in.jsonl", "-o", "out.jsonl")
    assert result.status == 1
    for told, expected in zip(result.err.splitlines(), faults.values(), strict=True):
        assert told.startswith(f"Error: in.jsonl, {expected}")
    assert [record["id"] for record in records(Path("out.jsonl"))] == ["a", "b"]


def test_a_text_past_the_limit_is_refused_without_being_parsed(command):
    Path("long.txt").write_text(text := "a" * 1_000_001)
    write_corpus(Path("long.jsonl"), 1, {0: text})
    result = command("long.txt", "long.jsonl", "-o", "out.jsonl")
    assert result.status == 1
    assert result.err.count("longer than the limit of 1,000,000 characters") == 2
    assert not logged("parsed")
    assert not list(Path().glob("out*"))


def test_an_endless_line_is_skipped(command, monkeypatch):
    monkeypatch.setattr(jsonl, "MAX_LINE", 100)
    result = command(write_corpus(Path("in.jsonl"), 3, {1: "a" * 500}), "-f", "jsonl")
    assert "line 2: the line is longer than 100 characters" in result.err
    assert [record["id"] for record in parsed(result)] == [0, 2]


def test_a_folder_of_mixed_files(command):
    write(doc_from("[N:list a] [N:list b]"), "in/b.dis")
    Path("in/b.edus").write_text("a\nb\n")
    Path("in/sub").mkdir()
    for name in ("a.txt", "sub/a.txt", ".hidden.txt", "notes.tex", "broken.rs3", "c.jsonl.gz"):
        Path("in", name).write_text("Some text.")
    Path("in/cut.jsonl.gz").write_bytes(gzip.compress(LINES.encode())[:-20])
    result = command("in", "-f", "jsonl", "-o", "out.jsonl")
    assert "Skipped for an unknown extension: in/notes.tex." in result.err
    assert result.status == 1
    assert [record["id"] for record in records(Path("out.jsonl"))][:2] == ["a", "b"]
    assert records(Path("out.jsonl"))[-1]["id"] == "sub/a"
    assert all(name in result.err for name in ("broken.rs3", "c.jsonl.gz", "cut.jsonl.gz"))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
def test_a_file_name_that_is_not_utf8(command):
    Path(name := os.fsdecode(b"caf\xe9.txt")).write_text("Text.")
    assert parsed(command(name, "-f", "jsonl"))[0]["id"] == "caf\ufffd"


def test_a_treebank_keeps_its_edus_and_loses_its_tree_and_signals(command):
    Path("gold.rs4").write_text("""<rst><header><relations><rel name="old" type="rst"/></relations>
        </header><body><segment id="1" parent="2" relname="old">We</segment>
        <segment id="2">left because it rained.</segment>
        <signals><signal source="1" type="dm" subtype="dm" tokens="3"/></signals></body></rst>""")
    result = command("gold.rs4", "-o", "new.rs4")
    assert result.status == 0
    assert result.err.splitlines() == [
        "Warning: Dropped in this conversion: signals.",
        "Note: the input's own labels are kept: EDUs, connectives. To predict them afresh, add "
        "--overwrite.",
    ]
    tree = "[N:span We] [S:causal-cause left because it rained.]"
    assert brackets_of(read("new.rs4")[0]._.rst_tree) == tree
    assert not any(word in Path("new.rs4").read_text() for word in ("signal", '"old"'))


def test_the_paragraphs_option(command):
    Path("wrapped.txt").write_text("We left\nearly")
    assert edus(parsed(command("wrapped.txt", "-f", "json"))[0]) == ["We left", "early"]
    result = command("wrapped.txt", "-f", "json", "--paragraphs", "blank_lines")
    assert edus(parsed(result)[0]) == ["We left\nearly"]


@pytest.mark.parametrize(
    ("name", "content"), [("a.jsonl", '{"text": "We left."}'), ("a.csv", "text\nWe left.")]
)
def test_an_id_field_that_is_not_there_gets_a_warning(command, name, content):
    Path(name).write_text(content)
    assert "are numbered" in command(name, "--id-field", "key").err
    assert not command(name).err


def test_latex_is_not_taken_for_prose(command):
    Path("a.tex").write_text("% draft\n\\documentclass{article}\nWe left.")
    result = command("a.tex")
    assert (result.status, result.out, "this is LaTeX" in result.err) == (1, "", True)

"""Markdown, Word, PDF and HTML as the commands' input."""

import json
import socket
from pathlib import Path

import pytest
from pdf_writer import PICTURE, line, pdf

from spacy_rst.formats.documents import kinds

SENTENCE = "We left because it rained."


def record(command, *arguments):
    result = command(*arguments, "-f", "json")
    assert (result.status, result.err) == (0, "")
    return json.loads(result.out)


def test_markdown_is_found_in_folders_and_the_option_wins(command):
    Path("in").mkdir()
    Path("in/a.MD").write_text(f"# Rain\n{SENTENCE}")
    assert [block["label"] for block in record(command, "in")["blocks"]] == [
        "heading_1",
        "paragraph",
    ]
    assert "blocks" not in record(command, "in", "--paragraphs", "auto")


@pytest.mark.parametrize("name", ["a.md", "a.txt", "a.jsonl"])
def test_no_comment_of_markdown_comes_out(command, name):
    text = f"{SENTENCE} <!-- private -->\n\nThen it cleared."
    Path(name).write_text(json.dumps({"text": text}) if name == "a.jsonl" else text)
    found = record(command, name, "--paragraphs", "markdown")
    assert found["text"].split() == f"{SENTENCE} Then it cleared.".split()
    assert found["text"].index("Then") == text.index("Then")


def test_a_documents_text_is_never_read_as_markdown(command):
    Path("a.html").write_text("<p># 2*3*4 &lt;!-- is shown --&gt;</p>")
    found = record(command, "a.html", "--paragraphs", "markdown")
    assert found["text"] == "# 2*3*4 <!-- is shown -->"
    assert [block["label"] for block in found["blocks"]] == ["paragraph"]


@pytest.mark.parametrize(
    ("charset", "saved"),
    [("utf-8", "utf-8"), ("ISO-8859-1", "cp1252"), ("latin1", "cp1252"), ("utf-16", "utf-8")],
)
def test_html_gives_its_text_and_fetches_nothing(command, charset, saved):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/"
        head = f'<meta charset="{charset}"><title>T</title><link rel="stylesheet" href="{url}">'
        body = f'<h1>“Café”</h1><script src="{url}">x()</script><p>{SENTENCE}<img src="{url}"></p>'
        Path("a.html").write_text(f"<html><head>{head}</head><body>{body}</body></html>", saved)
        assert record(command, "a.html")["text"] == f"“Café”\n\n{SENTENCE}"
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize("tags", ["<form><button>Go</button>", "<div>" * 200, "<mark>"], ids=len)
def test_no_element_around_the_text_hides_or_marks_it(command, tags):
    Path("a.html").write_text(f"<html><body>{tags}{SENTENCE}</body></html>")
    assert record(command, "a.html")["text"] == SENTENCE


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("<script>x()</script>", "no text was found"),
        ("<table><tr><th>Day<th>Rain<tr><td>Monday<td>4</table>", "the text is in tables"),
    ],
)
def test_a_page_without_prose_to_read_gets_a_warning(command, body, cause):
    Path("a.html").write_text(f"<html><body>{body}</body></html>")
    assert cause in command("a.html").err


def test_a_folder_gives_neither_a_texts_original_nor_a_lock_file_nor_an_old_page(command):
    Path("a.txt").write_text(SENTENCE)
    Path("a.pdf").write_bytes(pdf(line("Another text.")))
    Path("~$b.docx").write_bytes(b"\x03Ann")
    Path("c.html").write_text('<!DOCTYPE html><meta name="generator" content="spacy-rst"><p>Old')
    result = command(".", "-f", "json")
    assert (result.status, json.loads(result.out)["text"]) == (0, SENTENCE)
    assert "no conversion: a.pdf" in result.err


def test_a_sentence_runs_across_the_pages_of_a_pdf(command):
    first = line("We left the harbour before the evening and") + line("1", 100)
    Path("a.pdf").write_bytes(pdf(first, line("walked home because it rained.") + line("2", 100)))
    assert [edu["text"].split() for edu in record(command, "a.pdf")["edus"]] == [
        ["We", "left", "the", "harbour", "before", "the", "evening", "and", "walked", "home"],
        ["because", "it", "rained."],
    ]


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'1' * 64}>/U<{'2' * 64}>>>/ID[<00><00>]"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", pdf(PICTURE), "scanned"),
        ("a.pdf", pdf(line(SENTENCE), trailer=LOCK), "it is encrypted"),
        ("a.pdf", pdf(line(SENTENCE))[:40], "cut short"),
        ("a.docx", SENTENCE.encode(), "this is plain text. Name it .txt"),
        ("a.ipynb", b"{}", "a Jupyter notebook"),
    ],
    ids=["scanned", "locked", "cut", "misnamed", "notebook"],
)
def test_the_cause_is_named_and_other_files_go_on(command, name, content, cause):
    Path(name).write_bytes(content)
    Path("b.txt").write_text(SENTENCE)
    result = command(name, "b.txt", "-f", "jsonl")
    assert (result.status, json.loads(result.out)["text"]) == (1, SENTENCE)
    assert result.err.startswith(f"Error: {name}") and cause in result.err


def test_a_readers_crash_is_not_blamed_on_the_file(command, monkeypatch):
    monkeypatch.setattr(kinds, "record_of", lambda elements: 1 / 0)
    Path("a.html").write_text(SENTENCE)
    assert "a fault of spacy-rst or of a library" in command("a.html").err


def test_without_the_libraries_the_extra_is_named(command, monkeypatch):
    monkeypatch.setattr(kinds, "_reader", lambda suffix: None)
    Path("a.txt").write_text(SENTENCE)
    Path("b.pdf").write_bytes(pdf(line(SENTENCE)))
    results = command("b.pdf"), command(".")
    assert [result.status for result in results] == [1, 0]
    assert all("spacy-rst[documents]" in result.err for result in results)

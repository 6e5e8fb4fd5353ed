"""Markdown, Word, PDF and HTML as input."""

import json
import socket
from pathlib import Path
from zipfile import ZipFile

import pytest

from spacy_rst.formats.documents import converter

pytest.importorskip("xberg")

SENTENCE = "We left because it rained."


def pdf(*pages, trailer=""):
    """Each page is its content stream."""
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for page in pages:
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources{font}"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(page)}>>\nstream\n{page}\nendstream",
        ]
    text, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    ending = f"<</Size {len(objects) + 1}/Root 1 0 R{trailer}>>\nstartxref\n{len(text)}\n%%EOF\n"
    return f"{text}{table}trailer\n{ending}".encode()


def line(text, height=500):
    return f"BT /F 12 Tf 70 {height} Td ({text}) Tj ET "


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


def test_word_gives_its_text_without_comments(command):
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    remark = "<w:p><w:r><w:t>Say more.</w:t></w:r></w:p>"
    with ZipFile("a.docx", "w") as archive:
        archive.writestr(
            "word/document.xml",
            f"<w:document {space}>"
            '<w:body><w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr><w:r><w:t>Rain</w:t></w:r>'
            f"</w:p><w:p><w:r><w:t>{SENTENCE}</w:t></w:r>"
            '<w:r><w:commentReference w:id="0"/></w:r></w:p></w:body></w:document>',
        )
        comment = f'<w:comment w:id="0">{remark * 2}</w:comment>'
        archive.writestr("word/comments.xml", f"<w:comments {space}>{comment}</w:comments>")
    found = record(command, "a.docx")
    assert (found["text"], found["paragraphs"]) == (f"# Rain\n\n{SENTENCE}\n", "markdown")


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
        assert record(command, "a.html")["text"] == f"# “Café”\n\n{SENTENCE}\n"
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize("tags", ["<form><button>Go</button>", "<div>" * 200, "<mark>"], ids=len)
def test_no_element_around_the_text_hides_or_marks_it(command, tags):
    Path("a.html").write_text(f"<html><body>{tags}{SENTENCE}</body></html>")
    assert record(command, "a.html")["text"] == f"{SENTENCE}\n"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("<script>x()</script>", "no text was found"),
        (f"<table><tr><td><p>{SENTENCE}</p></td></tr></table>", "the text is in tables"),
    ],
)
def test_a_page_without_prose_to_read_gets_a_warning(command, body, cause):
    Path("a.html").write_text(f"<html><body>{body}</body></html>")
    assert cause in command("a.html").err


def test_a_folder_gives_neither_a_texts_original_nor_a_lock_file_nor_an_old_page(command):
    Path("a.txt").write_text(SENTENCE)
    Path("a.pdf").write_bytes(pdf(line("Another text.")))
    Path("~$b.docx").write_bytes(b"\x03Ann")
    Path("c.html").write_text('<span class="key nucleus"><span class="bar"></span>nucleus</span>')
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
        ("a.pdf", pdf("0 0 600 800 re f"), "PDF file holds no text. If it is scanned"),
        ("a.pdf", pdf(line(SENTENCE), trailer=LOCK), "PDF file is encrypted"),
        ("a.pdf", pdf(line(SENTENCE))[:40], "PDF file is broken"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + converter.ENCRYPTED_OFFICE, "Word file is encrypted"),
        ("a.docx", SENTENCE.encode(), "Word file is broken"),
    ],
    ids=["scanned", "locked", "cut", "locked-word", "misnamed"],
)
def test_the_cause_is_named(command, name, content, cause):
    Path(name).write_bytes(content)
    result = command(name)
    assert (result.status, result.out) == (1, "")
    assert result.err.startswith(f"Error: {name}: this {cause}")


def test_without_the_converter_the_extra_is_named(command, monkeypatch):
    monkeypatch.setattr(converter, "find_spec", lambda name: None)
    Path("a.txt").write_text(SENTENCE)
    Path("b.pdf").write_bytes(pdf(line(SENTENCE)))
    results = command("b.pdf"), command(".")
    assert [result.status for result in results] == [1, 0]
    assert all("spacy-rst[documents]" in result.err for result in results)

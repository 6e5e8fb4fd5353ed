import json
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest
from strategies import brackets_of, doc_from

import spacy_rst
from spacy_rst.batch import job
from spacy_rst.cli import view
from spacy_rst.cli.steps import run_step
from spacy_rst.doc.blocks import PARAGRAPHS

TREE = "[N:span we left] [S:cause it rained]"
TEXT = "We stayed in because it rained."


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs the command in a folder that holds a.rs3, and gives its status and messages."""
    monkeypatch.chdir(tmp_path)
    spacy_rst.write(doc_from(TREE), "a.rs3")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["view", *arguments])
        with pytest.raises(SystemExit) as exit:
            run_step(view.view)
        return exit.value.code, capsys.readouterr().err

    return run


@pytest.fixture
def page(monkeypatch):
    monkeypatch.setattr(view, "render_page", spy := Mock(wraps=view.render_page))
    return spy


def shown(page):
    return dict(page.call_args.args[0])


def test_treebank_files_are_shown_as_they_are_without_a_model(run, page, monkeypatch):
    monkeypatch.setattr(job, "load_pipeline", None)
    Path("b.edus").write_text("one\ntwo\n")
    spacy_rst.write([doc_from(TREE)] * 2, "c.jsonl")
    assert run(".", "all.html") == (0, "")
    assert list(shown(page)) == ["a", "b", "c/c-1", "c/c-2"]
    assert brackets_of(shown(page)["a"]._.rst_tree) == TREE
    assert shown(page)["b"]._.rst_tree is None
    assert "it rained" in Path("all.html").read_text("utf-8")
    assert run(".", "all.html") == (0, "")  # its own page is no input


def test_texts_are_parsed_and_namesakes_told_apart(run, page):
    for name in ("a.TXT", "train/doc.md", "test/doc.txt"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(f"{TEXT}\r\n".encode("utf-8-sig"))
    Path("raw.jsonl").write_text(json.dumps({"id": 7, "text": TEXT}))
    assert run(".", "all.html") == (0, "")
    docs = shown(page)
    assert list(docs) == ["a.TXT", "a.rs3", "raw/7", "test/doc", "train/doc"]
    assert all(len(doc._.edus) == 2 and doc._.rst_tree for doc in docs.values())
    assert docs["a.TXT"].text == f"{TEXT}\n"
    assert [name for name in docs if PARAGRAPHS.get(docs[name]) == "markdown"] == ["train/doc"]
    parsed = docs.keys() - {"a.rs3"}
    assert page.call_args.kwargs["parsed_by"] == dict.fromkeys(parsed, "en_rst_small")


def test_broken_file_in_a_folder_leaves_the_others(run, page, tmp_path):
    Path("0.dis").write_text("( Root (span 1 2)")
    status, message = run(str(tmp_path), "all.html")
    assert (status, list(shown(page))) == (1, ["a"])
    assert "0.dis" in message
    [(name, cause)] = page.call_args.kwargs["unreadable"]
    assert name == "0.dis"
    assert cause.startswith("line 1: unbalanced brackets")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["first.html", "first.html", "--force"], "never overwritten"),
        (["a.rs3", "broken.dis"], "ends in .html"),
        (["first.html", "second.html"], "add --force"),
        (["broken.dis", "new.html"], "broken.dis"),
        (["missing.txt", "new.html"], "missing.txt"),
    ],
)
def test_refusal_changes_no_file(run, tmp_path, arguments, cause):
    Path("broken.dis").write_text("( Root (span 1 2)")
    for name in ("first.html", "second.html"):
        Path(name).write_text("<p>Mine.")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, message = run(*arguments)
    assert status == 1
    assert cause in message
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before

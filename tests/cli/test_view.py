import re
import sys
from unittest.mock import Mock

import pytest
from strategies import doc_from

import spacy_rst
from spacy_rst.cli.reporting import run_step
from spacy_rst.cli.view import view

TREE = "[N:span we left] [S:cause it rained]"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs the command in a folder that holds a.rs3, and gives its status and messages."""
    monkeypatch.chdir(tmp_path)

    spacy_rst.write(doc_from(TREE), "a.rs3")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["view", *arguments])
        with pytest.raises(SystemExit) as exit:
            run_step(view)
        return exit.value.code, capsys.readouterr().err

    return run


def shown(page):
    """The headings and EDUs."""
    return re.findall(r"<(?:h2|p><bdi)[^>]*>([^<]*)", page.read_text("utf-8"))


def test_treebank_file(run, tmp_path):
    assert run("a.rs3", "a.html") == (0, "")
    assert shown(tmp_path / "a.html") == ["a", "we left", "it rained"]


def test_edus_without_a_tree_are_shown_as_they_are(run, tmp_path):
    (tmp_path / "b.edus").write_text("one\ntwo\n")
    assert run("b.edus", "b.html") == (0, "")
    assert shown(tmp_path / "b.html") == ["b", "one", "two"]
    assert "have no tree" in (tmp_path / "b.html").read_text("utf-8")


def test_text_is_parsed_with_the_chosen_model(run, tmp_path, monkeypatch):
    nlp = Mock(return_value=doc_from(TREE), max_length=10)
    load = Mock(return_value=nlp)
    monkeypatch.setitem(vars(spacy_rst), "load", load)
    (tmp_path / "b.TXT").write_bytes("café\r\n".encode("utf-8-sig"))
    assert run("b.TXT", "b.html", "--model", "mine") == (0, "")
    load.assert_called_once_with("mine")
    nlp.assert_called_once_with("café\n")
    assert shown(tmp_path / "b.html") == ["b", "we left", "it rained"]
    (tmp_path / "long.txt").write_text("eleven long")
    status, message = run("long.txt", "long.html")
    assert status == 1
    assert "long.txt: longer than 10 characters" in message


def test_broken_file_in_a_folder_leaves_the_others(run, tmp_path):
    (tmp_path / "0.dis").write_text("( Root (span 1 2)")
    status, message = run(".", "all.html")
    assert status == 1
    assert "0.dis" in message
    assert shown(tmp_path / "all.html") == ["a", "we left", "it rained"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["a.rs3", "a.rs3"], "never overwritten"),
        (["a.rs3", "broken.dis"], "ends in .html"),
        (["broken.dis", "old.html"], "broken.dis"),
        (["missing.txt", "old.html"], "missing.txt"),
        (["old.html", "new.html"], "extension must be .txt"),
    ],
)
def test_refusal_changes_no_file(run, tmp_path, arguments, cause):
    (tmp_path / "broken.dis").write_text("( Root (span 1 2)")
    (tmp_path / "old.html").write_text("kept")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, message = run(*arguments)
    assert status == 1
    assert cause in message
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before

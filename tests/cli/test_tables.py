import csv
import io
import json
import sys
import warnings
from pathlib import Path

import pytest
from strategies import doc_from

import spacy_rst
from spacy_rst.cli.main import main

TREE = "[N:span [N:span We left ,] [S:cause =it rained .]] [S:result We missed it .]"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command in a folder that holds a.rs3, and gives its status, output and messages."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(warnings, "showwarning", warnings.showwarning)
    spacy_rst.write(doc_from(TREE), "a.rs3")

    def run(command):
        monkeypatch.setattr(sys, "argv", ["spacy-rst", *command.split()])
        with pytest.raises(SystemExit) as exit:
            main()
        return exit.value.code, *capsys.readouterr()

    return run


def records(lines):
    return [json.loads(line) for line in lines.splitlines()]


def test_relations_of_a_treebank_stay_text_in_a_spreadsheet(run):
    for _ in range(2):
        assert run("relations a.rs3 --relation CAUS -o out.csv") == (0, "", "")
    [row] = csv.DictReader(io.StringIO(Path("out.csv").read_text("utf-8-sig")))
    assert (row["document"], row["name"], row["nuclearity"]) == ("a", "cause", "NS")
    assert (row["first"], row["second"]) == ("We left ,", "'=it rained .")
    assert (row["second_start"], row["same_sentence"], row["score"]) == ("10", "True", "")


def test_jsonl_holds_the_text_as_it_is(run):
    assert records(run("relations a.rs3 -f jsonl")[1])[0]["second"] == "=it rained ."


def test_a_pattern_that_matches_nothing_shows_the_names(run):
    status, output, messages = run("relations a.rs3 --relation causal")
    assert (status, len(output.splitlines())) == (0, 1)
    assert "There are: cause, result." in messages


def test_a_broken_file_does_not_stop_the_others(run):
    Path("b.rs3").write_text("<rst>")
    status, output, messages = run("relations b.rs3 a.rs3")
    assert (status, len(output.splitlines())) == (1, 3)
    assert "b.rs3" in messages


def test_chunks_of_markdown(run):
    text = f"# Tea\n\nWarm the pot first.\n\n## Shops\n\nSee https://example.org/{'a' * 50} today."
    Path("tea.md").write_text(text)
    status, output, _ = run("chunks tea.md --limit 60")
    found = records(output)
    assert (status, found[0]["text"]) == (0, "# Tea\n\nWarm the pot first.")
    assert [chunk["headings"] for chunk in found] == ["Tea", "Tea > Shops", "Tea > Shops"]
    assert all(text[c["start"] : c["end"]] == c["text"] and len(c["text"]) <= 60 for c in found)


def test_summaries_as_lines_and_as_a_table(run):
    assert run("summarize a.rs3") == (
        0,
        "a: We left , =it rained . We missed it .\n",
        "",
    )
    assert run("summarize a.rs3 --budget 9 --unit characters --clauses -o s.jsonl")[0] == 0
    assert records(Path("s.jsonl").read_text()) == [{"document": "a", "summary": "We left ,"}]
    assert "a: no prose fits in 2 tokens" in run("summarize a.rs3 --budget 2")[2]


def test_a_terminal_gets_no_control_characters(run, monkeypatch):
    spacy_rst.write(doc_from("[N:span a \x1b(0] [S:cause b]"), "b.json")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "a \ufffd(0" in run("relations b.json")[1]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("relations a.rs3 --relation *cause", "takes a regular expression"),
        ("relations a.rs3 -f xlsx", "Unknown format 'xlsx'"),
        ("relations a.rs3 -f csv -o out.jsonl", "ends in .csv,"),
        ("summarize a.rs3 -o essay.txt", "ends in .csv or .jsonl"),
        ("chunks a.rs3 -o texts.csv", "is kept"),
        ("chunks a.rs3 --unit miles", "Unknown unit"),
        ("chunks a.rs3 --limit 5 --overlap 5", "--overlap must be less"),
    ],
)
def test_bad_options_lose_nothing(run, command, message):
    kept = [Path("essay.txt"), Path("texts.csv")]
    for path in kept:
        path.write_text("id,text\n")
    status, output, messages = run(command)
    assert (status, output) == (1, "")
    assert message in messages
    assert [path.read_text() for path in kept] == ["id,text\n"] * 2

import csv
import io
import json
from pathlib import Path

import pytest
from strategies import doc_from

import spacy_rst
from spacy_rst.doc.annotations import update_meta
from spacy_rst.doc.pages import PAGES

TREE = "[N:span [N:span We left ,] [S:cause =it rained .]] [S:result We missed it .]"


@pytest.fixture(autouse=True)
def treebank_file(run):
    spacy_rst.write(doc_from(TREE), "a.rs3")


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


def test_rows_keep_the_other_fields_of_their_records(run):
    first, second = doc_from(TREE), doc_from(TREE)
    update_meta(first, id="r1", stars="-1", name="Ann", original_name="A", pages=9)
    update_meta(second, id="r2", **{"=tags": ["a", "b"], "note": "=1\u2028two"})
    spacy_rst.write([first, second], "in.jsonl")
    fields = {"stars": "-1", "original_original_name": "Ann", "original_name": "A"}
    found = records(run("relations in.jsonl --relation cause -f jsonl")[1])
    assert found[0].items() >= {"name": "cause", "original_pages": 9, **fields}.items()
    assert (found[1]["document"], found[1]["note"]) == ("r2", "=1\u2028two")
    assert run("summarize in.jsonl -o s.csv")[0] == 0
    header, *rows = csv.reader(io.StringIO(Path("s.csv").read_text("utf-8-sig")))
    assert header[2:] == ["stars", "name", "original_name", "original_pages", "'=tags", "note"]
    assert [row[2:] for row in rows] == [
        ["-1", "Ann", "A", "9", "", ""],
        ["", "", "", "", '["a", "b"]', "'=1\u2028two"],
    ]


def test_chunks_keep_the_columns_of_a_csv_file(run):
    Path("in.csv").write_text("id,stars,text\nr1,1,I returned it because it broke.\n")
    [row] = records(run("chunks in.csv")[1])
    assert (row["document"], row["stars"]) == ("r1", "1")


@pytest.mark.parametrize("command", ["chunks", "summarize", "relations --relation result"])
def test_rows_have_pages_where_the_source_has_them(run, command):
    PAGES.set(doc := doc_from(TREE), [[0, 3], [doc.text.index("We missed"), 4]])
    spacy_rst.write(doc, "b.json")
    without, paged = records(run(f"{command} a.rs3 b.json -f jsonl")[1])
    assert ("pages" in without, paged["pages"]) == (False, [3, 4])
    table = csv.DictReader(io.StringIO(run(f"{command} a.rs3 b.json -f csv")[1]))
    assert [row["pages"] for row in table] == ["", "[3, 4]"]


def test_a_summary_holds_no_markup(run):
    Path("a.md").write_text("Close the **main** [valve](https://example.org) now.")
    assert run("summarize a.md")[1] == "a: Close the main valve now.\n"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("relations a.rs3 --relation *cause", "takes a regular expression"),
        ("relations a.rs3 -f xlsx", "Unknown format 'xlsx'"),
        ("relations a.rs3 -f csv -o out.jsonl", "ends in .csv,"),
        ("summarize a.rs3 -o essay.txt", "ends in .csv or .jsonl"),
        ("chunks a.rs3 -o texts.csv", "add --force"),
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

"""`evaluate` with a baseline, and the tables of all reports as CSV and LaTeX."""

import csv
import json
import shutil
import subprocess
from pathlib import Path

import pytest
import spacy
from strategies import doc_from

import spacy_rst
from spacy_rst.evaluation import comparison_tables, count_tables, score_tables

TREE = "[N:span we left] [S:{} [N:list it rained] [N:list and blew]]"
NAMES = ["[a]", "*b", "=c&d", "e_50%", "f#$", "g{~^}--", "h"]


@pytest.fixture(autouse=True)
def folders(run):
    for folder, relation in (("gold", "cause"), ("new", "cause"), ("old", r"=\input{x}&y")):
        for name in NAMES:
            spacy_rst.write(doc_from(TREE.format(relation)), f"{folder}/{name}.json")


def rows(path):
    return list(csv.DictReader(Path(path).read_text("utf-8-sig").splitlines()))


def test_the_scores_as_csv(run):
    assert run("evaluate gold old -o out.csv")[0] == 0
    assert rows("out.csv")[4] == {
        **{"Score": "Parseval", "measure": "full", "gold": "14"},
        **dict.fromkeys(["P", "R", "F1", "95% low", "95% high"], "50.0"),
    }
    run("evaluate gold old -o out.csv --table relations")
    assert rows("out.csv")[-1]["By relation"] == r"'=\input{x}&y"


def test_systems_that_cover_different_documents(run):
    Path("new/h.json").unlink()
    Path("old/f#$.json").unlink()
    Path("gold/broken.rs3").write_text("<rst>")
    status, out, err = run("evaluate gold old --baseline new -o out.csv")
    assert (status, err.count("broken.rs3")) == (1, 1)
    assert out.startswith("Documents: 5 (3 skipped)")
    assert "on the documents that both have: 5." in out
    full = list(rows("out.csv")[4].values())
    assert full == ["Parseval", "full", "50.0", "100.0", *["-50.0"] * 3, "0.0625"]


@pytest.mark.filterwarnings("ignore:The model builds no tree")
def test_a_model_against_files_takes_its_options(run, monkeypatch):
    monkeypatch.setitem(vars(spacy_rst), "load", lambda name: spacy.blank("xx"))
    test = json.loads(run("evaluate gold new --baseline a_model --gold-edus --json")[1])
    assert [test["paired_test"]["edus"]["p_value"], test["baseline"]["edus"]["f1"]] == [1, 1]
    assert "needs a model" in run("evaluate gold new --baseline old --gold-edus")[2]
    assert "--baseline" in run("evaluate gold new -o out.csv --table test")[2]


@pytest.mark.parametrize("output", ["out.json", "out.csv", "out.tex"])
def test_only_evaluates_untouched_file_is_replaced(run, output):
    assert [run(f"evaluate gold {side} -o {output}")[0] for side in ("old", "new")] == [0, 0]
    assert run(f"compare gold new -o {output}")[0] == 1
    Path(output).write_bytes(edited := Path(output).read_bytes() + b"% mine\n")
    assert (run(f"evaluate gold new -o {output}")[0], Path(output).read_bytes()) == (1, edited)
    assert "is an input" in run("evaluate gold new --baseline old -o old/h.json --force")[2]


@pytest.mark.skipif(
    not all(map(shutil.which, ["pdflatex", "pdftotext"])), reason="needs pdflatex and pdftotext"
)
def test_every_table_compiles_and_names_stay_text(run):
    commands = [
        f"{command} --table {table}"
        for command, tables in (
            ("evaluate gold old --baseline new", ["test"]),
            ("evaluate gold old", score_tables.TABLES),
            ("compare gold old", comparison_tables.TABLES.keys() - score_tables.TABLES),
            ("stats old --by-folder", count_tables.TABLES),
        )
        for table in tables
    ]
    assert {run(f"{command} -o {n}.tex")[0] for n, command in enumerate(commands)} == {0}
    Path("paper.tex").write_text(
        r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{lmodern,booktabs}"
        r"\begin{document}"
        + "".join(rf"\input{{{n}.tex}}\newpage" for n in range(len(commands)))
        + r"\end{document}"
    )
    subprocess.run(["pdflatex", "-halt-on-error", "paper.tex"], check=True, capture_output=True)
    text = subprocess.check_output(["pdftotext", "-layout", "paper.pdf", "-"], encoding="utf-8")
    assert {*NAMES, r"=\input{x}&y", "−50.0"} <= set(text.split())


def test_a_name_that_pdflatex_cannot_show_is_told(run):
    Path("gold/h.json").rename("gold/雨.json")
    assert "such as 雨" in run("stats gold -o out.tex --table documents")[2]

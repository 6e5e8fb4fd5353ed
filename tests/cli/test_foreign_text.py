"""The default English model refuses foreign text, unless a language or a model is named."""

import json
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest

from spacy_rst.batch.job import Job
from spacy_rst.cli.main import build_app
from spacy_rst.cli.reporting import run

ENGLISH = "We stayed in because it rained."
GERMAN = "Wir bleiben zu Hause, weil es seit dem Morgen regnet und der Bus nicht fährt."
REFUSAL = "the text is not English. Name its language with --lang"

pytestmark = pytest.mark.filterwarnings("ignore:An English model")


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("de.txt").write_text(GERMAN, "utf-8")
    Path("en.txt").write_text(ENGLISH)
    write_records("mixed.jsonl", [ENGLISH, GERMAN, ENGLISH])

    def invoke(line):
        with pytest.raises(SystemExit) as stopped:
            run(partial(build_app(line.split()[:1]), line.split()))
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stopped.value.code, out=out, err=err)

    return invoke


def write_records(name, texts):
    Path(name).write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))


def ids_in(name):
    return [json.loads(line)["id"] for line in Path(name).read_text("utf-8").splitlines()]


@pytest.mark.parametrize("name", ["parse", "chunks", "summarize", "relations", "view"])
def test_a_foreign_file_fails_and_the_others_go_on(command, name):
    result = command(f"{name} de.txt en.txt {'page.html' * (name == 'view')}")
    assert result.status == 1
    assert f"Error: de.txt: {REFUSAL}" in result.err
    shown = Path("page.html").read_text("utf-8") if name == "view" else result.out
    assert "rained" in shown
    assert "regnet" not in shown


def test_no_figure_is_drawn_of_it(command):
    result = command("render de.txt tree.svg")
    assert (result.status, Path("tree.svg").exists()) == (1, False)
    assert REFUSAL in result.err


@pytest.mark.parametrize("workers", [1, 2])
def test_a_foreign_record_fails_and_a_rerun_with_a_language_parses_it(command, workers):
    result = command(f"parse mixed.jsonl -o out.jsonl --workers {workers}")
    assert (result.status, ids_in("out.jsonl")) == (1, ["mixed-1", "mixed-3"])
    assert f"mixed.jsonl, line 2: {REFUSAL}" in result.err
    assert command("parse mixed.jsonl -o out.jsonl --lang en").status == 0
    assert ids_in("out.jsonl") == ["mixed-1", "mixed-2", "mixed-3"]


def test_a_foreign_tree_is_read_and_is_not_parsed_again(command):
    assert command("parse de.txt -o de.rs3 --model en_rst_small").status == 0
    assert command("relations de.rs3").status == 0
    result = command("parse de.rs3")
    assert result.status == 1
    assert REFUSAL in result.err


@pytest.fixture
def stop_early(command, monkeypatch):
    """Stops a run over these texts in the batch that holds a last, English one."""

    def stop(texts, options=""):
        write_records("in.jsonl", [*texts, "Stop."])
        usual = Job.run

        def stopping(job, batch):
            if b"Stop." in batch[-1].content:
                raise KeyboardInterrupt
            return usual(job, batch)

        with monkeypatch.context() as patch:
            patch.setattr(Job, "run", stopping)
            assert command(f"parse in.jsonl -o out.jsonl {options}").status != 0

    return stop


def test_a_resumed_run_reports_it_again(command, stop_early):
    stop_early([GERMAN, *[ENGLISH] * 31])
    result = command("parse in.jsonl -o out.jsonl")
    assert "resuming" in result.err
    assert f"line 1: {REFUSAL}" in result.err
    assert (result.status, len(ids_in("out.jsonl"))) == (1, 32)


def test_a_stopped_run_of_refusals_does_not_block_one_with_a_language(command, stop_early):
    stop_early([GERMAN] * 32)
    assert command("parse in.jsonl -o out.jsonl --lang en").status == 0
    assert len(ids_in("out.jsonl")) == 33


def test_foreign_trees_of_a_named_model_are_not_taken_over(command, stop_early):
    stop_early([GERMAN, *[ENGLISH] * 31], "--model en_rst_small")
    result = command("parse in.jsonl -o out.jsonl")
    assert result.status == 1
    assert "differs in: whether a language or a model is named" in result.err

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from batch.stand_in import control, logged, records, write_corpus

from spacy_rst.batch.journal import open_journal

COUNT = 100  # in batches of 32


@pytest.fixture
def interrupted(command):
    """Stops a run in its third batch."""

    def run(*arguments, special=None):
        write_corpus(Path("in.jsonl"), COUNT, {70: "INTERRUPT", **(special or {})})
        (control() / "interrupt").touch()
        assert command("in.jsonl", *arguments).status != 0
        (control() / "interrupt").unlink()
        (control() / "log").unlink()

    return run


@pytest.mark.parametrize("format", ["jsonl", "spacy", "txt"])
def test_only_the_rest_is_parsed(command, interrupted, format):
    command(write_corpus(Path("older.jsonl"), 1), "-o", output := Path(f"out.{format}"))
    older = output.read_bytes()
    interrupted("-o", output)
    assert output.read_bytes() == older
    result = command("in.jsonl", "-o", output)
    assert (result.status, len(logged("parsed"))) == (0, COUNT - 64)
    assert "resuming" in result.err
    command("in.jsonl", "-o", f"straight.{format}")
    assert output.read_bytes() == Path(f"straight.{format}").read_bytes()
    assert list(Path().glob("out*")) == [output]


def test_a_folder_resumes(command, interrupted):
    interrupted("-o", "out", "-f", "dis")
    assert command("in.jsonl", "-o", "out", "-f", "dis").status == 0
    assert len(logged("parsed")) == COUNT - 64
    assert {path.name for path in Path("out").iterdir()} == {f"{n}.dis" for n in range(COUNT)}


def test_an_earlier_failure_still_counts(command, interrupted):
    interrupted("-o", "out.jsonl", special={3: "RAISE"})
    result = command("in.jsonl", "-o", "out.jsonl")
    assert result.status == 1
    assert "line 4 (id 3)" in result.err
    assert len(records(Path("out.jsonl"))) == COUNT - 1


def test_a_passing_failure_is_tried_again(command, interrupted):
    interrupted("-o", "out.jsonl", special={3: "SHORTAGE"})
    assert command("in.jsonl", "-o", "out.jsonl").status == 0
    assert len(logged("parsed")) == COUNT - 64 + 1
    assert Path("out.jsonl").read_text() == command("in.jsonl", "-f", "jsonl").out


@pytest.mark.parametrize(("count", "special"), [(COUNT, {40: "Changed."}), (32, {}), (35, {})])
def test_changed_input_is_parsed_again_from_the_change(command, interrupted, count, special):
    interrupted("-o", "out.jsonl")
    write_corpus(Path("in.jsonl"), count, special)
    assert "The input has changed" in command("in.jsonl", "-o", "out.jsonl").err
    assert len(logged("parsed")) == count - 32
    assert Path("out.jsonl").read_text() == command("in.jsonl", "-f", "jsonl").out


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["in.jsonl"], "the inputs"),
        (["--paragraphs", "none"], "--paragraphs"),
        (["--encoding", "cp1252"], "--encoding"),
        (["--precise"], "--precise"),
        (["--model", "retrained"], "the model"),
    ],
)
def test_other_settings_are_refused_and_lose_nothing(command, interrupted, model, arguments, named):
    interrupted("-o", "out.jsonl")
    shutil.copytree(model, "retrained")
    Path("retrained/weights").write_text("new")
    result = command("in.jsonl", "-o", "out.jsonl", *arguments)
    assert result.status == 1
    assert f"out.jsonl.resume holds an unfinished run that differs in: {named}" in result.err
    assert command("in.jsonl", "-o", "out.jsonl").status == 0
    assert len(logged("parsed")) == COUNT - 64


def test_two_runs_never_share_an_output(command):
    with open_journal(Path("out.jsonl.resume"), {}):
        result = command(write_corpus(Path("in.jsonl"), 1), "-o", "out.jsonl")
        assert Path("out.jsonl.resume").exists()
    assert result.status == 1
    assert "Another run is using" in result.err


def test_a_foreign_file_in_the_journals_place_is_left_alone(command):
    Path("out.jsonl.resume").write_text(text := "My curriculum vitae. " * 9)
    result = command(write_corpus(Path("in.jsonl"), 1), "-o", "out.jsonl")
    assert (result.status, Path("out.jsonl.resume").read_text()) == (1, text)
    assert "Delete it to start over" in result.err


@pytest.mark.parametrize(
    "damage",
    ["UPDATE batches SET results = x'00' WHERE number = 1", "UPDATE run SET settings = '{'"],
)
def test_a_damaged_journal_is_named_before_any_work(command, interrupted, damage):
    interrupted("-o", "out.jsonl")
    with closing(sqlite3.connect("out.jsonl.resume", isolation_level=None)) as database:
        database.execute(damage)
    result = command("in.jsonl", "-o", "out.jsonl")
    assert (result.status, logged("parsed")) == (1, [])
    assert "out.jsonl.resume" in result.err
    assert "damaged. Delete it" in result.err

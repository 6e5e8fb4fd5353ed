"""The one rule for what a command may replace, and what a failed or stopped run leaves."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from strategies import doc_from

import spacy_rst
from spacy_rst import RstError
from spacy_rst.batch.output_file import OutputFile
from spacy_rst.batch.own_output import SEAL_SPAN
from spacy_rst.cli import chunks
from spacy_rst.formats.table import OUTPUT_FORMATS

pytestmark = pytest.mark.filterwarnings("ignore:Dropped")

TREE = "[N:span We left] [S:cause it rained .]"
SELF_EVIDENT = [
    "convert in out.jsonl",
    "convert in out.json.gz",
    "view in out.html",
    "render in/a.rs3 out.svg",
    "render in/a.rs3 out.tex",
    *(
        f"{command} in -o out.{extension}"
        for command in ("chunks", "relations", "summarize", "stats", "compare in")
        for extension in ("csv", "json" if command in ("stats", "compare in") else "jsonl")
    ),
    "compare in in -o out.html",
    *(f"stats in --table {table} -o out.csv" for table in ("folders", "documents", "problems")),
    *(f"compare in in --table {t} -o out.csv" for t in ("documents", "agreement", "confusions")),
]
TREEBANKS = [f"convert in/a.rs3 out.{name}" for name in OUTPUT_FORMATS if "json" not in name]


@pytest.fixture(autouse=True)
def treebank(run):
    for name in "ab":
        spacy_rst.write(doc_from(TREE), f"in/{name}.rs3")


def output_of(command):
    return Path(command.split()[-1])


def files():
    return sorted(path.name for path in Path().iterdir())


def save_again(path, content=None):
    """Write a file as another program would, at a time that is no seal."""
    path.write_bytes(content or path.read_bytes())
    os.utime(path, ns=(0, SEAL_SPAN + 1))


@pytest.mark.parametrize("command", SELF_EVIDENT + TREEBANKS)
def test_only_its_own_output_is_replaced_without_force(run, command):
    output = output_of(command)
    output.write_text("Mine.\n")
    status, printed, message = run(command)
    assert (status, printed, output.read_text()) == (1, "", "Mine.\n")
    assert "add --force" in message
    assert run(f"{command} --force")[0] == 0
    earlier = output.read_bytes()
    spacy_rst.write(doc_from("[N:list We] [N:list came] [N:joint back] [N:list ,]"), "in/b.rs3")
    spacy_rst.write(doc_from("[N:span We came] [S:purpose to see it all .]"), "in/a.rs3")
    assert run(command)[0] == 0
    assert output.read_bytes() != earlier or "--table" in command or "compare" in command
    save_again(output)
    assert run(command)[0] == (1 if command in TREEBANKS or "summarize" in command else 0)
    assert files() == ["in", output.name]


@pytest.mark.parametrize(
    ("command", "content"),
    [
        ("summarize in -o out.csv", "document,summary\na.txt,By hand\n"),
        ("summarize in -o out.jsonl", '{"document": "A whole text.", "summary": "By hand"}\n'),
        ("summarize in -o out.jsonl", '{"document": "a", "summary": "By hand"}\n'),
        ("chunks in -o out.jsonl", '{"document": "a", "label": 1}\n'),
        ("view in out.html", '<p>Ours have <meta name="generator" content="spacy-rst">.'),
        ("stats in -o out.json", '{"version": 1, "name": "mine"}'),
        ("convert in out.json", '{"text": "a", "tool": {"format": "spacy-rst"}}'),
    ],
)
def test_a_file_that_is_only_like_the_output_is_kept(run, command, content):
    output_of(command).write_text(content)
    assert (run(command)[0], output_of(command).read_text()) == (1, content)


def test_the_output_of_another_command_is_kept_and_an_empty_file_is_not(run):
    Path("out.csv").touch()
    assert [run(f"{name} in -o out.csv")[0] for name in ("chunks", "relations")] == [0, 1]


def test_a_corrected_draft_is_kept_and_the_others_are_written(run):
    assert run("convert in ann -f rs3")[0] == 0
    corrected = Path("ann/a.rs3").read_bytes().replace(b"cause", b"means")
    save_again(Path("ann/a.rs3"), corrected)
    spacy_rst.write(doc_from("[N:list new] [N:list text]"), "in/b.rs3")
    status, _, message = run("convert in ann -f rs3")
    assert (status, Path("ann/a.rs3").read_bytes()) == (1, corrected)
    assert "ann/a.rs3 is not this command's output" in message
    assert spacy_rst.read("ann/b.rs3")[0].text == "new text"


def test_a_copy_that_keeps_its_time_is_still_known(run):
    run("convert in drafts -f dis")
    shutil.copytree("drafts", "moved")
    assert run("convert in moved -f dis")[0] == 0


@pytest.mark.parametrize(
    "command",
    [
        "convert a.jsonl a.jsonl",
        "chunks a.jsonl -o a.jsonl",
        "stats a.json -o a.json",
        "compare in a.json -o a.json",
        "convert - --jsonl a.jsonl",
    ],
)
def test_an_input_is_kept_even_with_force(run, command, monkeypatch):
    spacy_rst.write(doc_from(TREE), output := output_of(command))
    with output.open() as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        status, _, message = run(f"{command} --force")
    assert (status, "is an input" in message) == (1, True)


@pytest.mark.parametrize(
    "command",
    [
        "convert in out.jsonl",
        "chunks in -o out.jsonl",
        "relations in -o out.csv",
        "view in out.html",
        "stats in -o out.json",
        "compare in in -o out.json",
    ],
)
def test_failed_documents_cost_no_earlier_output(run, command):
    run(command)
    output = output_of(command)
    complete = output.read_bytes()
    Path("in/b.rs3").write_text("<rst>")
    status, _, message = run(command)
    assert (status, output.read_bytes(), files()) == (1, complete, ["in", output.name])
    assert "is kept as it was" in message
    assert (run(f"{command} --force")[0], output.read_bytes() != complete) == (1, True)
    assert "is kept" not in run(command)[2]  # a lasting fault does not bar every later run
    partial = output.read_bytes()
    Path("in/a.rs3").write_text("<rst>")
    assert (run(f"{command} --force")[0], output.read_bytes()) == (1, partial)


def test_a_file_that_is_saved_during_the_run_is_kept():
    def content():
        Path("out.rs3").write_text("Mine.")
        yield b"Ours."

    with pytest.raises(RstError, match="add --force"):
        OutputFile(Path("out.rs3"), "rs3").write(content())
    assert (Path("out.rs3").read_text(), files()) == ("Mine.", ["in", "out.rs3"])


def test_a_second_run_is_refused_while_the_first_writes(run):
    def content():
        yield b"First."
        assert "Another run is writing out.jsonl" in run("chunks in -o out.jsonl")[2]

    OutputFile(Path("out.jsonl"), "chunks").write(content())
    assert (Path("out.jsonl").read_text(), files()) == ("First.", ["in", "out.jsonl"])


def test_sigterm_leaves_the_earlier_output_and_nothing_else(run, monkeypatch):
    run("chunks in -o out.jsonl")
    earlier = Path("out.jsonl").read_bytes()
    monkeypatch.setattr(chunks, "get_pages", lambda _: signal.raise_signal(signal.SIGTERM))
    assert run("chunks in -o out.jsonl")[0] == 128 + signal.SIGTERM
    assert (Path("out.jsonl").read_bytes(), files()) == (earlier, ["in", "out.jsonl"])


KILLED = """
import os
from spacy_rst.cli import chunks, main
chunks.get_pages = lambda _: os._exit(9)  # no clean-up runs, as after SIGKILL
main.main()
"""


def test_a_rerun_clears_what_a_killed_run_left(run):
    subprocess.run([sys.executable, "-c", KILLED, "chunks", "in", "-o", "out.jsonl"], check=False)
    assert any(name.endswith(".part") for name in files())
    assert (run("chunks in -o out.jsonl")[0], files()) == (0, ["in", "out.jsonl"])


def test_a_terminal_gets_no_control_characters(run, monkeypatch):
    spacy_rst.write(doc_from("[N:span a \x1b(0\x9b] [S:cause b]"), "b.json")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    formats = [f"convert b.json -f {name}" for name in OUTPUT_FORMATS if name != "spacy"]
    for command in [*formats, "relations b.json", "chunks b.json", "summarize b.json"]:
        status, printed, _ = run(command)
        assert (status, "(0\ufffd" in printed or "dis" in command) == (0, True), command
        assert printed.replace("\n", "").replace("\t", "").isprintable(), command
    assert run("convert b.json -f edus")[1] == "a \ufffd(0\ufffd\nb\n"
    assert "is not text" in run("convert b.json -f spacy")[2]

import gzip
import json
import shutil
from pathlib import Path

import pytest
import spacy
import torch
from batch.stand_in import annotate, logged, write_corpus
from strategies import doc_from

from spacy_rst import read, write
from spacy_rst.doc.annotations import update_meta
from spacy_rst.formats.table import FORMATS


def names(folder):
    files = filter(Path.is_file, Path(folder).rglob("*"))
    return sorted(path.relative_to(folder).as_posix() for path in files)


@pytest.mark.parametrize("format", FORMATS.values(), ids=FORMATS)
def test_each_format_is_written_as_the_library_writes_it(command, format):
    count = 40 if format.holds_several else 1
    assert command(write_corpus(Path("in.jsonl"), count), "-o", f"out.{format.name}").status == 0
    docs = [annotate(doc) for doc in read("in.jsonl", nlp=spacy.blank("xx"))]
    write(docs, f"expected.{format.name}")
    assert Path(f"out.{format.name}").read_bytes() == Path(f"expected.{format.name}").read_bytes()


def test_no_documents_and_gzip(command):
    Path("empty.jsonl").touch()
    assert command("empty.jsonl", "-f", "json").out == "[]\n"
    write_corpus(Path("in.jsonl"), 2)
    command("in.jsonl", "-o", "out.jsonl.gz")
    unpacked = gzip.decompress(Path("out.jsonl.gz").read_bytes()).decode()
    assert unpacked == command("in.jsonl", "-f", "jsonl").out


def test_several_trees_have_titles_that_cannot_drive_the_terminal(command):
    Path("a.txt").write_text("One")
    Path("b.jsonl").write_text(json.dumps({"id": "x\x1b[2J", "text": "Two"}))
    assert command("a.txt", "b.jsonl").out == "# a\n[1] One\n\n# x\ufffd[2J\n[1] Two\n\n"


def test_a_folder_keeps_the_layout_of_the_input(command):
    write(doc_from("[N:list a] [N:list b]"), "in/sub/a.dis")
    Path("in/b.v1.txt").write_text("Text.")
    write_corpus(Path("in/many.jsonl"), 2)
    assert command("in", "-o", "each", "-f", "rs3").status == 0
    assert names("each") == ["0.rs3", "1.rs3", "b.v1.rs3", "sub/a.rs3"]
    assert command("in", "-o", "same", "-f", "jsonl").status == 0
    assert names("same") == ["b.v1.jsonl", "many.jsonl", "sub/a.jsonl"]
    assert len(read("same/many.jsonl")) == 2


def test_an_output_folder_within_the_input_is_not_parsed(command):
    Path("in").mkdir()
    Path("in/a.txt").write_text("We left because it rained.")
    for _ in range(2):
        result = command("in", "-o", Path("in/trees").absolute(), "-f", "jsonl")
        assert (result.status, names("in")) == (0, ["a.txt", "trees/a.jsonl"])
    assert "nothing in it is read" in result.err


def test_ids_stay_in_the_folder_and_never_collide(command):
    docs = [doc_from(text) for text in ("one", "two", "three")]
    for doc, name in zip(docs, ["../up", "x", "X"], strict=True):
        update_meta(doc, id=name)
    write(docs, "in.jsonl")
    result = command("in.jsonl", "-o", "out", "-f", "dis")
    assert result.status == 1
    assert "line 3 (id X): out/X.dis is already taken by in.jsonl, line 2" in result.err
    assert names("out") == ["_._up.dis", "x.dis"]
    assert read("out/x.dis")[0].text == "two"


@pytest.mark.parametrize("output", [["in/a.txt"], ["in", "-f", "tree"]])
def test_input_is_never_overwritten(command, output):
    Path("in").mkdir()
    Path("in/a.txt").write_text("Text.")
    result = command("in", "-o", *output)
    assert result.status == 1
    assert "never overwritten" in result.err
    assert (names("in"), Path("in/a.txt").read_text()) == (["a.txt"], "Text.")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.txt"], "missing.txt: No such file"),
        ([".control"], "holds no file of a known kind"),
        (["--model", "en_rst_huge"], "There is no model 'en_rst_huge'"),
        (["--encoding", "klingon"], "Unknown encoding"),
        (["--paragraphs", "some"], "Choose from: auto"),
        (["-f", "pdf"], "Unknown format"),
        (["-o", "out"], "name a format with --format"),
        (["-o", "out.rs3", "-f", "dis"], "does not match"),
        (["-o", "out.rs3"], "holds one document"),
        (["--workers", "2", "--scheduler", ""], "either --workers or --scheduler"),
        pytest.param(
            ["--gpu-id", "0"],
            "GPU 0 cannot be used",
            marks=pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU"),
        ),
    ],
)
def test_a_wrong_command_stops_before_any_work(command, arguments, message):
    result = command(write_corpus(Path("in.jsonl"), 2), *arguments)
    assert (result.status, result.out, result.err.count("\n")) == (1, "", 1)
    assert message in result.err
    assert not logged("parsed")
    assert not list(Path().glob("out*"))


def test_a_pipeline_without_discourse_components_is_not_passed_off_as_a_parse(command):
    spacy.blank("xx").to_disk("blank")
    result = command(write_corpus(Path("in.jsonl"), 1), "--model", "blank", "-f", "jsonl")
    assert (result.status, result.out) == (1, "")
    assert "found no EDUs" in result.err


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", b"We left.\n"),
        ("a.txt", b"[1] Mann 1988\n[2] Marcu 2000\n"),
        ("a.txt", b"[1] Mann 1988\n"),
        ("a.txt", b"# To do\n"),
        ("a.txt", b"caf\xe9"),
        ("a.jsonl", b'{"text": "We left."}\n'),
        ("a.json", b'[\n {"text": "We left."}]'),
    ],
)
def test_an_output_that_holds_texts_is_refused(command, name, content):
    Path(name).write_bytes(content)
    result = command("-o", name, write_corpus(Path("b.jsonl"), 1))
    assert (result.status, Path(name).read_bytes(), logged("parsed")) == (1, content, [])
    assert f"{name} is not this command's output" in result.err


@pytest.mark.parametrize("name", ["a.md", "a.csv.gz", "a.PDF"])
@pytest.mark.parametrize("format", ["tree", "jsonl", "dis"])
def test_a_document_is_not_overwritten_in_any_format(command, name, format):
    Path(name).write_text("We left.")
    result = command("-f", format, "-o", name, write_corpus(Path("b.jsonl"), 1))
    assert (result.status, Path(name).read_text()) == (1, "We left.")


@pytest.mark.parametrize("name", ["out.txt", "out.json", "out.jsonl.gz"])
@pytest.mark.parametrize("texts", [["One"], ["A because b"], ["", "One", "A because b"]])
def test_an_earlier_output_is_replaced(command, name, texts):
    for number, text in enumerate(texts):
        Path(f"{number}.txt").write_text(text)
    inputs = sorted(Path().glob("*.txt"))
    assert [command(*inputs, "-o", name).status for _ in range(2)] == [0, 0]


def test_redirected_trees_are_known_and_force_overwrites_anything(command):
    write_corpus(Path("in.jsonl"), 3, {0: "", 1: "One"})
    Path("trees.txt").write_bytes(command("in.jsonl").out.encode())
    Path("mine.txt").write_text("Mine.")
    assert command("in.jsonl", "-o", "trees.txt").status == 0
    assert command("in.jsonl", "-o", "mine.txt", "--force").status == 0
    assert Path("mine.txt").read_bytes() == Path("trees.txt").read_bytes()


def test_a_users_file_in_the_output_folder_is_neither_parsed_for_nor_replaced(command):
    write(doc_from("[N:list a] [N:list b]"), "out/0.rs3")
    result = command(write_corpus(Path("in.jsonl"), 2), "-o", "out", "-f", "rs3")
    assert (result.status, len(logged("parsed")), names("out")) == (1, 1, ["0.rs3", "1.rs3"])
    assert read("out/0.rs3")[0].text == "a b"


@pytest.mark.parametrize(("output", "file"), [("out.jsonl", "out.jsonl"), ("out", "out/in.jsonl")])
def test_a_complete_output_gives_way_to_one_with_failures_only_by_force(command, output, file):
    arguments = write_corpus(Path("in.jsonl"), 3), "-o", output, "-f", "jsonl"
    command(*arguments)
    write_corpus(Path("in.jsonl"), 3, {1: "RAISE"})
    assert ("is kept as it was" in command(*arguments).err, len(read(file))) == (True, 3)
    parsed = len(logged("parsed"))
    assert (command(*arguments, "--force").status, len(read(file))) == (1, 2)
    assert len(logged("parsed")) == parsed or output == "out"  # a single file's work is kept
    assert not list(Path().rglob("*.resume"))


def test_a_read_only_output_is_refused(command):
    Path("out.dis").touch(0o444)
    result = command(write_corpus(Path("in.jsonl"), 1), "-o", "out.dis", "--force")
    assert (result.status, Path("out.dis").read_text(), logged("parsed")) == (1, "", [])
    assert "out.dis is read-only" in result.err


@pytest.mark.parametrize("name", ["config.cfg", "meta.json", "tokenizer", "vocab/strings.json"])
def test_a_damaged_model_file_is_named(command, model, name):
    path = shutil.copytree(model, Path("copy")) / name
    path.write_bytes(path.read_bytes()[:30])
    result = command(write_corpus(Path("in.jsonl"), 2), "--model", "copy")
    assert (result.status, result.err.count("\n")) == (1, 1)
    assert f"{path} is damaged" in result.err

import json

import pytest
import typer
from strategies import brackets_of, doc_from

from spacy_rst import RstError, read, write
from spacy_rst.cli.convert import convert
from spacy_rst.doc.annotations import update_meta

TREE = "[N:span we left] [S:cause it rained]"


@pytest.fixture(autouse=True)
def corpus(tmp_path):
    write(doc_from(TREE), tmp_path / "in/a.dis")
    write(doc_from("[N:list b] [N:list c]"), tmp_path / "in/more/b.out.dis")
    return tmp_path / "in"


def names(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def test_file_to_file_and_to_standard_output(corpus, tmp_path, capsys):
    convert(corpus / "a.dis", tmp_path / "a.rs3")
    assert brackets_of(read(tmp_path / "a.rs3")[0]._.rst_tree) == TREE
    convert(corpus, format="jsonl")
    lines = capsys.readouterr().out.splitlines()
    assert [json.loads(line)["id"] for line in lines] == ["a", "b.out"]


def test_a_folder_keeps_its_layout_and_shares_one_header(corpus, tmp_path):
    convert(corpus, tmp_path / "out", format="rs3")
    assert names(tmp_path / "out") == ["a.rs3", "more/b.out.rs3"]
    assert 'name="list"' in (tmp_path / "out/a.rs3").read_text()


@pytest.mark.parametrize("output", ["out", "out.jsonl"])
def test_a_broken_file_does_not_stop_the_others(corpus, tmp_path, capsys, output):
    (corpus / "broken.dis").write_text("( Root")
    with pytest.raises(typer.Exit) as stopped:
        convert(corpus, tmp_path / output, format="jsonl")
    assert stopped.value.exit_code == 1
    assert "broken.dis, line 1: unbalanced brackets" in capsys.readouterr().err
    assert len(read(tmp_path / output)) == 2
    with pytest.raises(typer.Exit):
        convert(corpus / "broken.dis", tmp_path / "none.jsonl")
    assert not (tmp_path / "none.jsonl").exists()


def test_losses_are_told_once(corpus, tmp_path):
    with pytest.warns(UserWarning) as told:
        convert(corpus, tmp_path / "out", format="edus")
    assert [str(warning.message) for warning in told] == ["Dropped in this conversion: trees."]


def test_a_shape_that_the_format_cannot_hold_is_told(tmp_path):
    write(doc_from("[N:list a] [N:sequence b]"), tmp_path / "mixed.dis")
    with pytest.warns(UserWarning, match="label of the first of several nuclei"):
        convert(tmp_path / "mixed.dis", tmp_path / "mixed.rsd")


def test_input_is_never_overwritten(corpus, tmp_path, capsys):
    (corpus / "a.dis").write_text(original := (corpus / "a.dis").read_text() + "\n\n")
    (tmp_path / "link.dis").symlink_to(corpus / "a.dis")
    with pytest.raises(RstError, match="never overwritten"):
        convert(corpus / "a.dis", tmp_path / "link.dis")
    with pytest.raises(typer.Exit):
        convert(corpus, corpus, format="dis")
    assert "never overwritten" in capsys.readouterr().err
    assert (corpus / "a.dis").read_text() == original


def test_ids_name_files_but_stay_in_the_folder_and_never_collide(tmp_path, capsys):
    docs = [doc_from(text) for text in ("one", "two", "three")]
    for doc, name in zip(docs, ["../up", "x", "x"], strict=True):
        update_meta(doc, id=name)
    write(docs, tmp_path / "all.jsonl")
    with pytest.raises(typer.Exit):
        convert(tmp_path / "all.jsonl", tmp_path / "out", format="dis")
    assert "already taken" in capsys.readouterr().err
    assert names(tmp_path / "out") == ["_._up.dis", "x.dis"]
    assert read(tmp_path / "out/x.dis")[0].text == "two"


@pytest.mark.parametrize(
    ("output", "format", "message"),
    [
        ("out", None, "--format"),
        ("out", "pdf", "Unknown format"),
        ("out.rs3", "dis", "does not match"),
        ("out.rs3", None, "holds one document"),
    ],
)
def test_bad_outputs(corpus, tmp_path, output, format, message):
    with pytest.raises(RstError, match=message):
        convert(corpus, tmp_path / output, format=format)
    assert not (tmp_path / output).exists()


def test_a_lone_line_of_jsonl_is_named_by_its_id(tmp_path):
    update_meta(doc := doc_from(TREE), id="rain")
    write(doc, tmp_path / "one.jsonl")
    convert(tmp_path / "one.jsonl", tmp_path / "out", format="dis")
    assert names(tmp_path / "out") == ["rain.dis"]


@pytest.mark.filterwarnings("ignore:Dropped")
def test_a_table_of_several_documents_has_one_header(corpus, tmp_path):
    convert(corpus, tmp_path / "all.rels")
    write(read(corpus), tmp_path / "expected.rels")
    assert (tmp_path / "all.rels").read_text() == (tmp_path / "expected.rels").read_text()

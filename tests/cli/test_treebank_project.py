"""The commands of docs/treebank-project.md as they stand there, with rstWeb's part in between."""

import re
import shlex
from pathlib import Path

import pytest
import toy
from rstweb import opened
from typer.testing import CliRunner

import spacy_rst
from spacy_rst.cli.main import build_app
from spacy_rst.tree.partial import is_finished

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
PAGE = (toy.ROOT / "docs" / "treebank-project.md").read_text()
TEXTS = dict(zip(("rain", "shop (old)", "late_bus"), toy.TEXTS, strict=True))
CHOICES = {"ann": "topic-solutionhood", "bob": "explanation-motivation"}


def succeed(command):
    result = CliRunner().invoke(build_app(), shlex.split(command), catch_exceptions=False)
    assert result.exit_code == 0, (command, result.output)


def correct(user):
    """Relabel a satellite of each draft, split its first EDU, and export it."""
    for draft in sorted(Path(user).glob("*.rs4")):
        session = opened(draft)
        satellites = session.xml.xpath("//*[@relname=//rel[@type='rst']/@name]")
        satellites[0].set("relname", CHOICES[user])
        session.split(session.segments[0], 1)
        session.export(draft, user)


def test_the_whole_loop_loses_no_correction(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("texts").mkdir()
    for name, text in TEXTS.items():
        Path("texts", f"{name}.txt").write_text(text)
    drafting, _, rest = PAGE.partition("## 2.")
    for command in re.findall(r"^spacy-rst (.*)", drafting, re.M):
        succeed(command)
    for user in CHOICES:
        correct(user)
    for command in re.findall(r"^spacy-rst (.*)", rest, re.M):
        succeed(command)
    assert sorted(file.stem for file in Path("treebank").iterdir()) == sorted(TEXTS)
    for name, text in TEXTS.items():
        [doc] = spacy_rst.read(f"treebank/{name}.rs4")
        assert doc.text == text
        assert is_finished(doc._.rst_tree)
        assert doc._.edus[0].text == text.split()[0]
        assert CHOICES["ann"] in [node.relation for node in doc._.rst_tree.walk()]
    for folder in ("treebank", "next"):
        [doc] = spacy_rst.read(f"{folder}/rain.rs4")
        assert "because" in [span.text for span in doc._.connectives]
    differences = Path("differences.csv").read_text("utf-8")
    assert [differences.count(name) for name in CHOICES.values()] == [len(TEXTS)] * 2
    assert "because it rained." in Path("examples.csv").read_text("utf-8")
    assert "tikzpicture" in Path("figure.tex").read_text("utf-8")


def test_doubtful_nodes_are_left_open_and_get_their_markers_when_finished(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text("We stayed in because it rained. However, the others left early.")
    succeed("parse a.txt -o whole.json")
    root = spacy_rst.read("whole.json")[0]._.rst_tree
    assert root.score < root.children[0].score
    succeed(f"parse a.txt -o draft.rs4 --min-score {root.children[0].score}")
    session = opened("draft.rs4")
    assert session.segment("However").get("parent") is None
    assert session.signalled() == ["because"]
    succeed("parse draft.rs4 -o finished.rs4 --keep-tree")
    assert opened("finished.rs4").signalled() == ["because", "However,"]
    succeed("parse a.txt -o bare.rs4 --min-score 1")
    assert "parent" not in Path("bare.rs4").read_text()

"""The commands of docs/treebank-project.md, as they stand there."""

import re
import shlex
from pathlib import Path

import pytest
import toy
from typer.testing import CliRunner

import spacy_rst
from spacy_rst.cli.main import build_app

PAGE = (toy.ROOT / "docs" / "treebank-project.md").read_text()


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_whole_loop_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("texts").mkdir()
    for name, text in zip(("rain", "shop", "bus"), toy.TEXTS, strict=True):
        Path("texts", f"{name}.txt").write_text(text)
    for command in re.findall(r"^spacy-rst (.*)", PAGE, re.M):
        result = CliRunner().invoke(build_app(), shlex.split(command), catch_exceptions=False)
        assert result.exit_code == 0, (command, result.output)
    for folder in ("treebank", "next"):
        [doc] = spacy_rst.read(f"{folder}/rain.rs4")
        assert "because" in [signal.tokens[0].text for signal in doc._.signals]
    assert "because it rained." in Path("causes.csv").read_text("utf-8")
    assert "tikzpicture" in Path("figure.tex").read_text("utf-8")

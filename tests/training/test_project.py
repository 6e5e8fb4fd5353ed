"""project.yml and the configs."""

import shlex
import tarfile

import pytest
import toy
from spacy.cli.debug_config import debug_config
from weasel.util import load_project_config

from spacy_rst.cli.steps import unquoted
from spacy_rst.cli.steps.unpack import unpack

PATHS = ("gum", "raw_text", "gold", "treebank", "languages", "disrpt", "start_from", "config")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    (folder / "project.yml").write_bytes((toy.ROOT / "project.yml").read_bytes())
    return load_project_config(folder, overrides={f"vars.{name}": "my texts" for name in PATHS})


def test_every_command_gets_the_same_arguments_on_windows(project):
    lines = [line for command in project["commands"] for line in command["script"]]
    assert len(lines) > 20
    for line in lines:
        windows = shlex.split(line, posix=False)
        is_ours = windows[2].startswith("spacy_rst.cli.steps.")
        assert (unquoted(windows) if is_ours else windows) == shlex.split(line)


def test_no_asset_moves_or_replaces_the_users_texts(project):
    for asset in project["assets"]:
        assert not asset["dest"].startswith("assets/raw")
        assert asset.get("git", {}).get("branch") not in ("master", "main")


def test_unpacking_leaves_what_is_there(tmp_path):
    with tarfile.open(tmp_path / "a.tar.gz", "w:gz") as archive:
        archive.add(__file__, "repository-123/texts/a.txt")
    target = tmp_path / "raw" / "theirs"
    unpack(tmp_path / "a.tar.gz", target, "texts")
    (target / "a.txt").rename(target / "mine.txt")
    unpack(tmp_path / "a.tar.gz", target, "texts")
    assert [path.name for path in target.iterdir()] == ["mine.txt"]


def test_spacy_finds_the_small_config_valid(capsys):
    debug_config(toy.ROOT / "configs" / "small.cfg")
    assert "Config is valid" in capsys.readouterr().out

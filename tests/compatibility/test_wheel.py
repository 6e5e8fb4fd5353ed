"""The wheel holds all that the package needs, and works away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
from zipfile import ZipFile

from toy import ROOT

MAX_BYTES = 70_000_000
DATA = ("rendering/web/*.js", "rendering/web/*.css", "configs/*.cfg", "extracts/*.json")
PARSE = """
import importlib.metadata, json, sys
import spacy

nlp = spacy.blank("en")
nlp.add_pipe("rst_parser")  # found by its entry point
doc = nlp("We stayed in because it rained.")
files = [module.__file__ for name, module in sys.modules.items() if name.startswith("spacy_rst")]
files.append(str(importlib.metadata.distribution("spacy-rst").locate_file("")))
print(json.dumps({"edus": [edu.text for edu in doc._.edus], "files": files}))
"""


def python(*arguments, cwd, **variables):
    """Run this interpreter with more environment variables, and return what it printed."""
    command, env = [sys.executable, *map(str, arguments)], os.environ | variables
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_installed_wheel_parses_a_text(tmp_path):
    # Building writes beside the sources, so it gets a copy of them.
    source, site = tmp_path / "source", tmp_path / "site"
    junk = shutil.ignore_patterns("__pycache__", ".*")
    package = shutil.copytree(ROOT / "spacy_rst", source / "spacy_rst", ignore=junk)
    for name in ("pyproject.toml", "setup.cfg", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    python("-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, source, cwd=tmp_path)

    (wheel,) = tmp_path.glob("*.whl")
    assert wheel.stat().st_size < MAX_BYTES
    with ZipFile(wheel) as archive:
        packed = set(archive.namelist())
    files = {path.relative_to(source).as_posix() for path in package.rglob("*") if path.is_file()}
    assert files - packed == set()
    assert [pattern for pattern in DATA if not any(package.glob(pattern))] == []

    offline = ["--no-deps", "--no-index", "--disable-pip-version-check"]
    python("-m", "pip", "install", *offline, "--target", site, wheel, cwd=tmp_path)
    result = json.loads(python("-c", PARSE, cwd=tmp_path, PYTHONPATH=str(site), HF_HUB_OFFLINE="1"))
    assert result["edus"] == ["We stayed in", "because it rained."]
    assert [file for file in result["files"] if not file.startswith(str(site))] == []

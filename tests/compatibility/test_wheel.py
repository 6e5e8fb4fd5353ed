"""The wheel and the models' own packages hold all they need, and work away from the checkout."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from zipfile import ZipFile

import pytest
import spacy
import srsly
from toy import ROOT

from spacy_rst.pipeline.loading import MODELS, bundled_names

MAX_BYTES = 70_000_000
PACKAGES = ("spacy_rst", "spacy_rst_plugin")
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
LOAD = """
import json
import spacy

nlp = spacy.load("en_rst_small")
doc = nlp("We stayed in because it rained.")
relations = [node.relation for node in doc._.rst_tree.children]
print(json.dumps([str(nlp.path), relations, spacy.info("en_rst_small")]))
"""


def python(*arguments, cwd, **variables):
    """Run this interpreter with more environment variables, and return what it printed."""
    command, env = [sys.executable, *map(str, arguments)], os.environ | variables
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(package, site):
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--disable-pip-version-check"]
    python("-m", "pip", "install", *offline, "--target", site, package, cwd=site.parent)


def test_the_installed_wheel_parses_a_text(tmp_path):
    # Building writes beside the sources, so it gets a copy of them.
    source, site = tmp_path / "source", tmp_path / "site"
    junk = shutil.ignore_patterns("__pycache__", ".*")
    for package in PACKAGES:
        shutil.copytree(ROOT / package, source / package, ignore=junk)
    files = {path.relative_to(source).as_posix() for path in source.rglob("*") if path.is_file()}
    for name in ("pyproject.toml", "setup.cfg", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    python("-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, source, cwd=tmp_path)

    (wheel,) = tmp_path.glob("*.whl")
    assert wheel.stat().st_size < MAX_BYTES
    with ZipFile(wheel) as archive:
        packed = set(archive.namelist())
    assert files - packed == set()
    assert {f"{package}/__init__.py" for package in PACKAGES} <= packed
    assert [pattern for pattern in DATA if not any(source.glob(f"spacy_rst/{pattern}"))] == []

    install(wheel, site)
    result = json.loads(python("-c", PARSE, cwd=tmp_path, PYTHONPATH=str(site), HF_HUB_OFFLINE="1"))
    assert result["edus"] == ["We stayed in", "because it rained."]
    assert [file for file in result["files"] if not file.startswith(str(site))] == []


def test_a_bundled_model_becomes_a_package_that_spacy_loads(tmp_path):
    steps = {step["name"]: step for step in srsly.read_yaml(ROOT / "project.yml")["commands"]}
    commands = map(shlex.split, steps["package-bundled"]["script"])
    by_model = {command[4].removeprefix("spacy_rst/models/"): command for command in commands}
    assert sorted(by_model) == sorted(bundled_names())
    arguments = [tmp_path if part == "packages" else part for part in by_model["en_rst_small"][1:]]
    # spaCy would download setuptools to build the wheel, so pip builds it.
    python(*arguments, "--build", "none", cwd=ROOT)

    (package,) = tmp_path.glob("en_rst_small-*")
    install(package, site := tmp_path / "site")
    printed = python("-c", LOAD, cwd=tmp_path, PYTHONPATH=str(site), HF_HUB_OFFLINE="1")
    path, relations, info = json.loads(printed)
    assert path.startswith(str(site))
    assert relations == ["span", "causal-cause"]
    assert "Non-commercial" in info["license"]
    assert any(requirement.startswith("spacy-rst") for requirement in info["requirements"])


@pytest.mark.parametrize("name", bundled_names())
def test_spacy_info_shows_a_bundled_models_licence_and_sources(name, capsys):
    info = spacy.info(str(MODELS / name), silent=False)
    assert "Non-commercial" in info["license"]
    assert "Non-commercial" in capsys.readouterr().out
    assert info["sources"]
    assert all(source["name"] and source["license"] for source in info["sources"])


@pytest.mark.parametrize("name", bundled_names())
def test_a_bundled_model_records_its_performance(name):
    performance = srsly.read_json(MODELS / name / "meta.json")["performance"]
    for figure in ("sentence_f", "edu_f", "connective_f", "parseval_span", "parseval_full"):
        assert 0 < performance[figure] <= 1

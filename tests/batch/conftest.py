import os
import subprocess
import sys
from functools import partial
from types import SimpleNamespace

import pytest
import typer
from batch import stand_in

from spacy_rst.cli.parse import parse
from spacy_rst.cli.reporting import run


@pytest.fixture(scope="package")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stand_in")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(stand_in.CONTROL_VARIABLE, str(folder))
        patch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
        patch.syspath_prepend(folder)
        yield stand_in.install(folder)


@pytest.fixture(autouse=True)
def own_folder(model, tmp_path, monkeypatch):
    (tmp_path / ".control").mkdir()
    monkeypatch.setenv(stand_in.CONTROL_VARIABLE, str(tmp_path / ".control"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command(model, capsys, monkeypatch):
    """Runs `spacy-rst parse` in this process."""
    app = typer.Typer(pretty_exceptions_enable=False)
    app.command()(parse)

    def invoke(*arguments):
        with pytest.raises(SystemExit) as stopped:
            run(partial(app, ["--model", str(model), *map(str, arguments)]))
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stopped.value.code, out=out, err=err)

    return invoke


@pytest.fixture
def start():
    """Starts `python -m ...`, and ends it with the test."""
    processes = []

    def popen(*arguments):
        processes.append(subprocess.Popen([sys.executable, "-m", *map(str, arguments)]))
        return processes[-1]

    yield popen
    for process in processes:
        process.kill()
        process.wait()

"""Real processes, killed at a known point: the stand-in holds a document until told to go on."""

import json
import os
import signal
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest
from batch.stand_in import control, logged, records, wait_until, write_corpus
from strategies import doc_from
from toy_layer import MOODS

from spacy_rst import write
from spacy_rst.formats.documents import kinds
from spacy_rst.formats.documents.elements import Element

pytest.importorskip("distributed")
psutil = pytest.importorskip("psutil")

COUNT = 500


@pytest.fixture
def expected(command):
    write_corpus(Path("in.jsonl"), COUNT, {400: "HOLD"})
    single = command("in.jsonl", "-f", "jsonl").out
    (control() / "log").unlink()
    (control() / "hold").touch()
    return single


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_killed_run_leaves_no_worker_and_resumes(command, start, model, expected):
    run = start("spacy_rst", "parse", "in.jsonl", "-o", "out.jsonl", "-m", model, "--workers", 2)
    wait_until(lambda: logged("held") or run.poll() is not None)
    workers = [child.pid for child in psutil.Process(run.pid).children()]
    run.kill()
    run.wait()
    (control() / "hold").unlink()
    wait_until(lambda: all(map(has_ended, workers)))
    assert sorted(logged("loaded")) == sorted(set(logged("parsed")))
    assert len(logged("loaded")) == 2
    assert not Path("out.jsonl").exists()

    assert command("in.jsonl", "-o", "out.jsonl").status == 0
    assert 0 < logged("parsed").count(os.getpid()) < COUNT
    assert Path("out.jsonl").read_text() == expected
    assert list(Path().glob("out*")) == [Path("out.jsonl")]


def test_workers_pass_on_layers_and_warnings_and_a_fatal_document_costs_only_itself(
    command, monkeypatch
):
    def elements(source):
        source.warn("page 2", "it is a scan.")
        yield Element("paragraph", "We left.", page=1)

    monkeypatch.setattr(kinds, "_reader", lambda suffix: SimpleNamespace(elements=elements))
    Path("scan.pdf").touch()
    write_corpus(Path("in.jsonl"), 40, {1: "WARN", 35: "DIE", 39: "WARN"})
    MOODS.set(doc := doc_from("[N:list a] [N:list b]"), {"calm"})
    write(doc, "moody.spacy")
    result = command("in.jsonl", "scan.pdf", "moody.spacy", "-o", "out.jsonl", "--workers", 2)
    assert "scan.pdf, page 2: it is a scan." in result.err
    told = [result.err.count(start) for start in ("Warning: As told.", "Error: ")]
    assert (result.status, told) == (1, [1, 1])
    assert "line 36 (id 35): its worker died" in result.err
    *others, moody = records(Path("out.jsonl"))
    assert [record["id"] for record in others] == [*range(35), *range(36, 40), "scan"]
    assert moody["moods"] == ["calm"]


def test_a_cluster_that_loses_a_worker_gives_the_same_output(command, start, expected):
    on_loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    start("dask", "scheduler", *on_loopback, "--port", 0, "--scheduler-file", "scheduler.json")
    wait_until(
        lambda: Path("scheduler.json").exists() and "}" in Path("scheduler.json").read_text()
    )
    address = json.loads(Path("scheduler.json").read_text())["address"]
    for _ in range(2):
        start("dask", "worker", address, *on_loopback, "--no-nanny", "--nthreads", 1)

    def kill_the_held_worker():
        try:
            os.kill(wait_until(lambda: logged("held"))[0], signal.SIGKILL)
        finally:
            (control() / "hold").unlink()

    with ThreadPoolExecutor() as background:
        killing = background.submit(kill_the_held_worker)
        result = command("in.jsonl", "-o", "out.jsonl", "--scheduler", address)
    killing.result()
    assert result.status == 0
    assert Path("out.jsonl").read_text() == expected
    assert len(set(logged("parsed"))) == 2
    assert sorted(logged("loaded")) == sorted(set(logged("parsed")))


@pytest.mark.parametrize("is_open", [False, True], ids=["closed", "silent"])
def test_a_scheduler_that_cannot_be_reached(command, monkeypatch, is_open):
    monkeypatch.setattr("spacy_rst.batch.cluster.CONNECT_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as port:
        address = f"127.0.0.1:{port.getsockname()[1]}"
        if not is_open:
            port.close()
        arguments = write_corpus(Path("in.jsonl"), 1), "-o", "out.jsonl", "--scheduler", address
        result = command(*arguments)
    assert (result.status, result.err.count("\n")) == (1, 1)
    assert f"No Dask scheduler answers at {address}" in result.err
    assert not list(Path().glob("out*"))
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "spacy-rst[cluster]" in command(*arguments).err

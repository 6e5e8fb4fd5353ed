"""Downloads from a stand-in for the hub, and what a user is told when they fail."""

import hashlib
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy
import pytest
import spacy
import toy
from huggingface_hub import constants
from huggingface_hub.utils import disable_progress_bars, enable_progress_bars
from transformers import AutoModel

from spacy_rst import RstError
from spacy_rst.ml.encoder.hugging_face import fetch_weights

NAME, COMMIT, WEIGHTS = "toy/encoder", "b" * 40, "model.safetensors"


class Handler(BaseHTTPRequestHandler):
    """Serves `server.folder`. `server.faults` gives a file an HTTP status, or "dropped"."""

    def do_GET(self):
        path = self.server.folder / self.path.rpartition("/")[2]
        fault = self.server.faults.get(path.name)
        status = fault if isinstance(fault, int) else 200 if path.is_file() else 404
        body = path.read_bytes() if status == 200 else b""
        self.send_response(status)
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("Content-Length", len(body))
        if status == 404:
            self.send_header("X-Error-Code", "EntryNotFound")
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[:100] if fault == "dropped" else body)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(toy_encoder, tmp_path, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.folder, server.faults = shutil.copytree(toy_encoder, tmp_path / "served"), {}
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr("time.sleep", lambda seconds: None)  # between the library's retries
        yield server
        server.shutdown()


def is_toy_encoder(weights, toy_encoder):
    right = fetch_weights(str(toy_encoder), None)
    return weights.keys() == right.keys() and all(weights[k].equal(right[k]) for k in right)


def downloaded(tmp_path, file):
    return next(tmp_path.glob(f"hub/*/snapshots/*/{file}"))


@pytest.mark.parametrize("refused", ["config.json", WEIGHTS])
@pytest.mark.parametrize(("status", "told"), [(429, "busy"), (503, "busy"), (403, "refuses")])
def test_a_refusal_is_named(status, told, refused, hub):
    hub.faults[refused] = status
    with pytest.raises(RstError, match=rf"{told}.*HTTP {status}"):
        fetch_weights(NAME, None)


def test_a_dropped_download_is_named_and_the_next_one_succeeds(hub, toy_encoder):
    hub.faults[WEIGHTS] = "dropped"
    with pytest.raises(RstError, match=r"the download failed.*Try again"):
        fetch_weights(NAME, COMMIT)
    hub.faults.clear()
    assert is_toy_encoder(fetch_weights(NAME, COMMIT), toy_encoder)


def test_a_folder_that_cannot_take_the_download_is_named(hub, tmp_path):
    (tmp_path / "hub").touch()
    with pytest.raises(RstError, match=r"hub.*HF_HOME"):
        fetch_weights(NAME, COMMIT)


def test_only_the_first_download_shows_its_progress_and_a_log_gets_it_too(hub, capsys):
    fetch_weights(NAME, COMMIT)
    first = capsys.readouterr()
    assert f"Downloading {NAME}: 100%" in first.err
    fetch_weights(NAME, COMMIT)
    assert (first.out, *capsys.readouterr()) == ("", "", "")


def test_the_hubs_switch_hides_the_progress(hub, capsys):
    disable_progress_bars()
    try:
        fetch_weights(NAME, COMMIT)
    finally:
        enable_progress_bars()
    assert "Downloading" not in capsys.readouterr().err


def test_shards_are_downloaded_and_then_found_offline(hub, toy_encoder, monkeypatch):
    (hub.folder / WEIGHTS).unlink()
    AutoModel.from_pretrained(toy_encoder).save_pretrained(hub.folder, max_shard_size="50KB")
    assert is_toy_encoder(fetch_weights(NAME, None), toy_encoder)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert is_toy_encoder(fetch_weights(NAME, None), toy_encoder)


@pytest.mark.parametrize("file", ["config.json", WEIGHTS])
def test_a_download_that_was_cut_short_on_disk_is_fetched_again(file, hub, toy_encoder, tmp_path):
    fetch_weights(NAME, COMMIT)
    path = downloaded(tmp_path, file)
    path.write_bytes(path.read_bytes()[:200])
    hub.faults[file] = 503
    with pytest.raises(RstError, match="files are damaged and must be fetched again, but"):
        fetch_weights(NAME, COMMIT)
    hub.faults.clear()
    assert is_toy_encoder(fetch_weights(NAME, COMMIT), toy_encoder)


def test_a_download_with_altered_weights_is_fetched_again(hub, low_rank, cache, tmp_path):
    def vectors():
        source = {"name": NAME, "revision": COMMIT}
        config = {f"components.transformer.model.{key}": value for key, value in source.items()}
        nlp = spacy.load(low_rank[1], config=config)
        return nlp(toy.TEXTS[0], disable=["doc_cleaner"])._.trf_data.rows

    right, path = vectors(), downloaded(tmp_path, WEIGHTS)
    intact = path.read_bytes()
    shutil.copyfile(toy.write_encoder(tmp_path / "other", seed=1) / WEIGHTS, path)
    assert numpy.array_equal(vectors(), right)
    assert path.read_bytes() == intact

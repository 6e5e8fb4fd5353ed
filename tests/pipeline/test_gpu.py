import os
import re
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path
from xml.etree import ElementTree

import numpy
import pytest
import spacy
import torch
import toy
from thinc.compat import has_cupy_gpu, has_torch_cuda_gpu

import spacy_rst
from spacy_rst import RstError
from spacy_rst.ml import devices
from spacy_rst.ml.encoder import network
from spacy_rst.pipeline.loading import use_gpu

SCENARIOS = Path(__file__).with_name("gpu_scenarios.py")


@pytest.fixture(scope="module", params=["stand-in", "real"])
def gpu_run(request, tmp_path_factory):
    """Runs all the scenarios in one other process, and gives pytest's report and its output."""
    if request.param == "real" and not (has_cupy_gpu and has_torch_cuda_gpu):
        pytest.skip("needs a GPU, cupy and a CUDA build of torch")
    folder = tmp_path_factory.mktemp("gpu")
    command = [sys.executable, "-m", "pytest", SCENARIOS, "--tb=short", "-p", "no:cacheprovider"]
    command += [f"--junitxml={folder / 'report.xml'}", f"--basetemp={folder / 'temp'}"]
    if request.param == "stand-in":
        command += ["-p", "stand_in_gpu"]
    env = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    # From its own folder, Python finds the stand-in.
    done = subprocess.run(command, cwd=SCENARIOS.parent, env=env, capture_output=True, text=True)
    assert (folder / "report.xml").exists(), done.stdout + done.stderr
    return ElementTree.parse(folder / "report.xml"), done.stdout + done.stderr


@pytest.mark.parametrize("name", re.findall(r"^def test_(\w+)", SCENARIOS.read_text("utf-8"), re.M))
def test_on_a_gpu(gpu_run, name):
    report, output = gpu_run
    cases = [c for c in report.iter("testcase") if c.get("name").split("[")[0] == f"test_{name}"]
    assert cases, output
    for outcome in (outcome for case in cases for outcome in case):  # a pass has none
        pytest.fail(outcome.text, pytrace=False)


def test_a_missing_gpu_is_a_clear_error():
    with pytest.raises(RstError, match="GPU 99 cannot be used"):
        use_gpu(99)


def test_short_texts_share_one_padded_call(toy_model, monkeypatch):
    nlp = spacy.load(toy_model, config={"components.transformer.model.int8": False})
    texts = [" ".join(toy.TEXTS[0].split()[:length]) for length in range(2, 12)]
    monkeypatch.setattr(network, "fast_precision", lambda *_, **__: nullcontext())
    alone = [nlp(text, disable=["doc_cleaner"])._.trf_data.rows for text in texts]
    calls = []
    encoder = nlp.get_pipe("transformer").model.shims[0].network.transformer
    encoder.register_forward_hook(lambda *_: calls.append(None))
    monkeypatch.setattr(network, "PADDED_ON", {"cpu"})
    for doc, rows in zip(nlp.pipe(texts, disable=["doc_cleaner"]), alone, strict=True):
        numpy.testing.assert_allclose(doc._.trf_data.rows, rows, atol=1e-4)
    assert len(calls) == 1


def test_cupy_beside_a_torch_without_cuda_is_a_clear_error(monkeypatch):
    monkeypatch.setattr(devices, "get_torch_default_device", lambda: torch.device("cuda:0"))
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(RstError, match="Install a CUDA build of torch"):
        spacy_rst.load()

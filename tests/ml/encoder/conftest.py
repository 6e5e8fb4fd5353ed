import pytest
import toy
from huggingface_hub import constants

from spacy_rst.cli.steps.bundle import bundle
from spacy_rst.ml.encoder.disk_cache import cache_folder
from spacy_rst.training.runs import train_from_scratch


@pytest.fixture(scope="session")
def low_rank(tmp_path_factory, toy_encoder, toy_gold):
    """A model trained by low-rank updates, whole, and its bundle, which holds those alone."""
    folder = tmp_path_factory.mktemp("low_rank")
    settings = {"components__transformer__model__rank": 4, "training__max_steps": 15}
    whole = train_from_scratch(toy.config(toy_encoder, toy_gold, **settings), folder)
    bundle(whole, folder / "bundle")
    return whole, folder / "bundle"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """The folder of a disk cache that this test has to itself. It does not exist yet."""
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
    return cache_folder()

import os
from tempfile import TemporaryDirectory

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("OMP_NUM_THREADS", "1")  # the networks are tiny, and workers share the cores

# The disk cache of encoders. huggingface_hub reads the variable once, when it is imported, and the
# commands that tests start inherit it.
ASSETS_CACHE = TemporaryDirectory(prefix="spacy-rst-tests-", ignore_cleanup_errors=True)
os.environ["HF_ASSETS_CACHE"] = ASSETS_CACHE.name

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=50,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_configure(config):
    if getattr(config.option, "dist", None) == "load":  # a file's tests share trained fixtures
        config.option.dist = "loadfile"


def pytest_unconfigure():
    ASSETS_CACHE.cleanup()


@pytest.fixture(scope="session")
def toy_encoder(tmp_path_factory):
    import toy

    return toy.write_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def toy_gold(tmp_path_factory):
    import toy

    return toy.write_gold(tmp_path_factory.mktemp("gold"))


@pytest.fixture(scope="session")
def toy_model(tmp_path_factory, toy_encoder, toy_gold):
    """The folder of a pipeline with all four heads, trained on the toy treebank."""
    import toy

    from spacy_rst.training.runs import train_from_scratch

    return train_from_scratch(toy.config(toy_encoder, toy_gold), tmp_path_factory.mktemp("run"))


@pytest.fixture(scope="session")
def bundled():
    """Loads a bundled model. CI fetches its encoder; elsewhere the test waits for a first use."""
    import spacy
    from huggingface_hub import try_to_load_from_cache

    import spacy_rst
    from spacy_rst.pipeline.loading import locate

    def load(name, lang=None):
        config = spacy.util.load_config(locate(name) / "config.cfg")
        encoder = config["components"]["transformer"]["model"]
        cached = try_to_load_from_cache(
            encoder["name"], "model.safetensors", revision=encoder["revision"]
        )
        if encoder["rank"] and not isinstance(cached, str) and not os.environ.get("CI"):
            pytest.skip(f"load {name} once to fetch its encoder")
        return spacy_rst.load(name, lang=lang)

    return load

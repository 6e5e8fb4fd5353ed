"""Keeping, and tuning, only some of the encoder's layers. The toy encoder has two."""

import pytest
import spacy
import toy

from spacy_rst import RstError
from spacy_rst.cli.steps.bundle import bundle
from spacy_rst.ml.encoder.hugging_face import fetch_weights
from spacy_rst.training.runs import train_from_scratch


@pytest.fixture
def train(toy_encoder, toy_gold, tmp_path):
    def run(**settings):
        named = {f"components__transformer__model__{key}": value for key, value in settings.items()}
        config = toy.config(toy_encoder, toy_gold, training__max_steps=3, **named)
        return train_from_scratch(config, tmp_path / "run")

    return run


def encoder_weights(model):
    return spacy.load(model).get_pipe("transformer").model.shims[0].network.transformer.state_dict()


def parts(keys):
    return {key.split(".")[2] if key.startswith("encoder") else "embeddings" for key in keys}


@pytest.mark.parametrize("rank", [None, 2])
@pytest.mark.parametrize(
    ("layers", "tuned_layers", "kept", "tuned"),
    [(None, 1, "01", "1"), (1, 1, "0", "0"), (9, 6, "01", "01")],
)
def test_only_the_highest_of_the_kept_layers_learn(
    train, toy_encoder, tmp_path, rank, layers, tuned_layers, kept, tuned
):
    bundle(train(rank=rank, layers=layers, tuned_layers=tuned_layers), tmp_path / "bundle")
    weights, original = encoder_weights(tmp_path / "bundle"), fetch_weights(str(toy_encoder), None)
    assert parts(weights) == {"embeddings", *kept}
    changed = [key for key, weight in weights.items() if not weight.equal(original[key])]
    assert parts(changed) == set(tuned)


@pytest.mark.parametrize("setting", ["layers", "tuned_layers"])
def test_a_count_below_one_is_refused(train, setting):
    with pytest.raises(RstError, match=f"`{setting}` must be null or at least 1, not 0"):
        train(**{setting: 0})

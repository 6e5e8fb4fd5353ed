from copy import deepcopy

import pytest
import spacy
import torch

from spacy_rst.ml.encoder.centring import centred_weights, probe_ids
from spacy_rst.ml.encoder.hugging_face import fetch_description
from spacy_rst.ml.encoder.int8 import Int8Backend, write_model

IDS = torch.arange(40).view(2, 20) % 15 + 5


@pytest.fixture
def network(toy_model):
    """The toy encoder with a channel that is large for every token, as RoBERTa has."""
    network = spacy.load(toy_model).get_pipe("transformer").model.shims[0].network.eval()
    network.requires_grad_(False)
    network.transformer.embeddings.LayerNorm.bias[3] = 300
    for linear in network.transformer.modules():
        if isinstance(linear, torch.nn.Linear):
            # A trained row has few weights near its largest. Many would overflow the 16-bit sums
            # of an Intel CPU without VNNI, and that error would hide the one under test.
            linear.weight[:, 0] = 2 * linear.weight.abs().amax(1)
    layer = network.transformer.encoder.layer[0]
    for reader in (
        layer.attention.self.query,
        layer.attention.self.key,
        layer.attention.self.value,
    ):
        reader.weight[:, 3] /= 100  # as in a trained network, or the channel would swamp attention
    layer.attention.output.dense.bias[3] = -300
    layer.attention.output.LayerNorm.bias[5] = 4
    layer.output.LayerNorm.bias[7] = -4
    return network


@pytest.fixture
def config(toy_encoder):
    return fetch_description(str(toy_encoder), None)["config"]


def centred(network, config):
    return centred_weights(config, network.transformer.state_dict(), probe_ids(network))


def test_torch_gives_the_same_vectors(network, config):
    twin = deepcopy(network.transformer)
    twin.load_state_dict(centred(network, config))
    assert twin.embeddings.LayerNorm.bias.abs().max() < 3
    torch.testing.assert_close(twin(IDS)[0], network.transformer(IDS)[0], atol=2e-3, rtol=0)


def test_int8_loses_less(network, config, tmp_path):
    def error(weights):
        write_model(config, weights, tmp_path)
        return (Int8Backend(config, tmp_path)(IDS.numpy()) - network.transformer(IDS)[0]).norm()

    assert error(centred(network, config)) < error(network.transformer.state_dict()) / 3

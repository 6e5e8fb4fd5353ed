import pytest
import torch
from transformers import AutoConfig, AutoModelForMaskedLM

from spacy_rst.encoder.bert import Bert
from spacy_rst.encoder.hugging_face import fetch_weights

SIZES = {"vocab_size": 30, "hidden_size": 16, "intermediate_size": 24, "num_attention_heads": 2}


@pytest.mark.parametrize("kind", ["bert", "roberta", "xlm-roberta"])
@pytest.mark.parametrize("learns", [False, True])
def test_it_computes_what_transformers_does(kind, learns, tmp_path):
    config = AutoConfig.for_model(kind, num_hidden_layers=2, initializer_range=0.3, **SIZES)
    theirs = AutoModelForMaskedLM.from_config(config).eval()
    theirs.save_pretrained(tmp_path)
    ours = Bert(config.to_dict()).eval().requires_grad_(learns)
    ours.load_state_dict(fetch_weights(str(tmp_path), None))
    ids = torch.arange(5, 25).view(2, 10)
    torch.testing.assert_close(ours(ids)[0], theirs.base_model(ids)[0], atol=1e-4, rtol=0)

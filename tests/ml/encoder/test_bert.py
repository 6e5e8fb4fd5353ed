import pytest
import srsly
import torch
import toy
from transformers import AutoConfig, AutoModelForMaskedLM

from spacy_rst import RstError
from spacy_rst.doc.words import Words
from spacy_rst.ml.encoder.bert import Bert
from spacy_rst.ml.encoder.hugging_face import fetch_weights
from spacy_rst.ml.encoder.precision import fast_precision
from spacy_rst_plugin.architectures import build_encoder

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


def write_checkpoint(folder, kind, shard_size="1GB", **settings):
    """Save a random masked language model beside the toy tokenizer, and return its encoder."""
    sizes = SIZES | {"vocab_size": AutoConfig.from_pretrained(toy.write_encoder(folder)).vocab_size}
    (folder / "model.safetensors").unlink()
    config = AutoConfig.for_model(
        kind, **{"num_hidden_layers": 2, "initializer_range": 0.3, **sizes, **settings}
    )
    model = AutoModelForMaskedLM.from_config(config).eval()
    model.save_pretrained(folder, max_shard_size=shard_size)
    return model.base_model


def started(folder, **settings):
    model = build_encoder(str(folder), **settings)
    model.initialize()
    return model.shims[0]


def restored(data, folder, **settings):
    return build_encoder(str(folder), **settings).shims[0].from_bytes(data)


IDS = torch.arange(8, 28).view(2, 10)
MODERN = {"pad_token_id": 0, "bos_token_id": 2, "eos_token_id": 3, "cls_token_id": 2}


@pytest.mark.parametrize("padding", [0, 1, 4])
def test_robertas_positions_start_after_its_padding_id(padding, tmp_path):
    theirs = write_checkpoint(tmp_path, "roberta", pad_token_id=padding, initializer_range=0.02)
    exact = theirs(IDS)[0]
    shim = restored(started(tmp_path).to_bytes(), tmp_path)
    torch.testing.assert_close(shim.network.transformer.eval()(IDS)[0], exact, atol=1e-4, rtol=0)
    assert (shim.backend()(IDS.numpy()) - exact).norm() < 0.1 * exact.norm()


def test_a_window_must_fit_the_positions_after_the_offset(tmp_path):
    write_checkpoint(tmp_path, "roberta", pad_token_id=4, max_position_embeddings=64)
    with pytest.raises(RstError, match="window <= 57"):
        started(tmp_path, window=58)


def test_a_model_stored_without_its_offset_keeps_the_one_it_was_trained_with(tmp_path):
    write_checkpoint(tmp_path, "roberta", pad_token_id=4)
    stored = srsly.msgpack_loads(started(tmp_path).to_bytes())
    assert stored["settings"]["config"].pop("position_offset") == 5
    assert restored(srsly.msgpack_dumps(stored), tmp_path).network.transformer.offset == 2


@pytest.mark.parametrize("learns", [False, True])
def test_padding_changes_no_vector(learns, tmp_path):
    write_checkpoint(tmp_path, "bert")
    ours = started(tmp_path).network.transformer.eval().requires_grad_(learns)
    mask = (torch.arange(10) < 6).expand(2, -1)
    torch.testing.assert_close(ours(IDS, mask)[0][:, :6], ours(IDS[:, :6])[0], atol=1e-4, rtol=0)


@pytest.mark.parametrize(("kind", "settings"), [("bert", {}), ("modernbert", MODERN)])
def test_a_checkpoint_in_shards_is_read(kind, settings, tmp_path):
    theirs = write_checkpoint(tmp_path, kind, shard_size="4KB", **settings)
    assert len(list(tmp_path.glob("*.safetensors"))) > 1
    ours = started(tmp_path).network.transformer.eval()
    torch.testing.assert_close(ours(IDS)[0], theirs(IDS)[0], atol=1e-4, rtol=0)


def test_a_checkpoint_in_another_format_is_refused_with_a_remedy(tmp_path):
    (toy.write_encoder(tmp_path) / "model.safetensors").rename(tmp_path / "pytorch_model.bin")
    with pytest.raises(RstError, match=r"neither model\.safetensors.*save_pretrained"):
        fetch_weights(str(tmp_path), None)


@pytest.mark.parametrize("layers", [1, 2])
def test_modernbert_can_be_cut_trained_and_stored(layers, tmp_path):
    theirs = write_checkpoint(tmp_path, "modernbert", num_hidden_layers=4, **MODERN)
    exact = theirs.final_norm(theirs(IDS, output_hidden_states=True).hidden_states[layers])
    settings = {"layers": layers, "tuned_layers": 1, "rank": 2}
    shim = restored(started(tmp_path, **settings).to_bytes(), tmp_path, **settings)
    torch.testing.assert_close(shim.network.transformer.eval()(IDS)[0], exact, atol=1e-4, rtol=0)
    [vectors] = shim.encode([Words.of(toy.ENGLISH(toy.TEXTS[0]))], is_train=True)
    shim.backward([vectors], [torch.randn_like(vectors)])
    assert any(w.grad is not None and w.grad.any() for w in shim.network.parameters())
    assert not shim.network.fits_float16


@pytest.mark.filterwarnings("ignore:.*CUDA is not available")
@pytest.mark.parametrize(("fits", "dtype"), [(True, torch.float16), (False, torch.bfloat16)])
def test_a_gpu_predicts_in_float16_only_where_that_cannot_overflow(fits, dtype, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: True)
    context = fast_precision(torch.device("cuda"), training=False, fits_float16=fits)
    assert context.fast_dtype == dtype

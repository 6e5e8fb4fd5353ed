import pytest
import spacy
import torch
import toy

import spacy_rst
from spacy_rst import RstError
from spacy_rst.cli.steps.bundle import bundle
from spacy_rst.cli.steps.prune import prune
from spacy_rst.ml.encoder.pruning import Moments, without_inputs
from spacy_rst.training.runs import fine_tune, train_from_scratch


def encoder_of(nlp):
    return nlp.get_pipe("transformer").model.shims[0]


def vectors(nlp):
    doc = nlp.get_pipe("transformer")(nlp.make_doc(toy.TEXTS[0]))
    return torch.as_tensor(doc._.trf_data.rows)


@pytest.mark.parametrize("group", [1, 2])
def test_inputs_that_are_idle_or_repeat_others_go_at_almost_no_cost(group):
    torch.manual_seed(0)
    inputs = torch.randn(1, 500, 8) + 3
    inputs[..., :2] = 5.0
    inputs[..., 6:] = 2 * inputs[..., 2:4]
    layer, moments = torch.nn.Linear(8, 5).requires_grad_(False), Moments()
    moments.add(inputs)
    kept, weight, bias = without_inputs(
        layer.weight, layer.bias, moments, group=group, keep=4 // group
    )
    assert kept.sum() == 4 and not kept[:2].any() and kept[4:6].all()
    assert torch.allclose(inputs[..., kept] @ weight.T + bias, layer(inputs), atol=0.05)


def test_keeping_everything_changes_no_vector(toy_model, toy_gold, tmp_path):
    prune(str(toy_model), toy_gold / "train.spacy", tmp_path / "same", units=64, heads=2)
    before, after = (spacy_rst.load(m, precise=True) for m in (toy_model, tmp_path / "same"))
    assert torch.allclose(vectors(before), vectors(after), atol=1e-4)


@pytest.mark.parametrize("rank", [None, 2])
def test_a_pruned_model_is_fine_tuned_bundled_and_run_like_any_other(
    toy_encoder, toy_gold, tmp_path, rank
):
    first = {"components__transformer__model__rank": rank, "training__max_steps": 2}
    model = train_from_scratch(toy.config(toy_encoder, toy_gold, **first), tmp_path / "whole")
    prune(str(model), toy_gold / "train.spacy", tmp_path / "pruned", units=24, heads=1)
    config = toy.config(toy_encoder, toy_gold)
    bundle(fine_tune(spacy.load(tmp_path / "pruned"), config, tmp_path / "run"), tmp_path / "thin")
    fast, precise = (spacy_rst.load(tmp_path / "thin", precise=p) for p in (False, True))
    layer = encoder_of(precise).network.transformer.encoder.layer[1]
    assert layer.intermediate.dense.weight.shape == (24, 32)
    assert layer.attention["self"].query.weight.shape == (16, 32)
    assert encoder_of(fast).backend() and not encoder_of(precise).backend()
    assert torch.cosine_similarity(vectors(fast), vectors(precise)).min() > 0.99
    assert toy.outline(precise(toy.TEXTS[0])) == toy.outline(toy.gold_docs()[0])


@pytest.mark.parametrize(
    ("sizes", "message"),
    [({}, "how much"), ({"units": 65}, "from 1 to 64"), ({"heads": 0}, "from 1 to 2")],
)
def test_impossible_sizes_are_refused(toy_model, toy_gold, tmp_path, sizes, message):
    with pytest.raises(RstError, match=message):
        prune(str(toy_model), toy_gold / "train.spacy", tmp_path / "pruned", **sizes)
    assert not any(tmp_path.iterdir())

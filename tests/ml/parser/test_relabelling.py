import torch

from spacy_rst.ml.parser.relabelling import reorder_outputs


def logits_after(old, new):
    """Output `i` of the old layer gives the logit `i`."""
    size = sum(map(len, old.values()))
    known = {
        "relations.weight": torch.arange(float(size))[:, None],
        "relations.bias": torch.zeros(size),
    }
    weights = reorder_outputs(known, old, new)
    return (weights["relations.weight"][:, 0] + weights["relations.bias"]).tolist()


def test_a_new_label_starts_below_the_mean_of_its_nuclearity():
    old = ["NN:a", "NS:b", "NS:c"]
    assert logits_after({"": old}, {"": [*old, "NS:new"]}) == [0, 1, 2, 0.5]


def test_a_first_label_has_finite_weights():
    assert logits_after({"": []}, {"": ["NS:new"]}) == [-1]


def test_an_inventory_that_grows_like_another_keeps_its_own_weights():
    both = ["NS:a", "NS:b"]
    assert logits_after({"": both[:1], "p": both}, {"": both, "p": both}) == [0, -1, 1, 2]

"""The senses of connectives: which ones a tagger knows, and how it learns and chooses them.

A sense is a path in the PDTB's hierarchy, such as "contingency.cause.reason". The tagger's network
scores every sense at every word, and a connective's scores are the mean over its words.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

import torch
from spacy.tokens import Doc
from torch import Tensor
from torch.nn.functional import cross_entropy

from ..doc.annotations import SENSES, get_connectives, second_level, set_senses
from ..doc.words import Indices, Words
from ..ml.shim import TorchShim
from .gold import gold_connectives


def adopt_senses(shim: TorchShim, references: Iterable[Doc]) -> None:
    """Give a word tagger's network an output for each sense that the Docs have.

    The network keeps its own senses, with their weights, unless the Docs' senses are all foreign to
    it. Those then belong to another scheme, and replace its own.
    """
    found = {sense for doc in references for sense in SENSES.get(doc) or () if sense}
    known, weights = shim.cfg.get("senses", []), shim.network.state_dict()
    if found.issubset(known):
        return
    kept = known if found.intersection(known) else []
    shim.create(**{**shim.cfg, "senses": [*kept, *sorted(found.difference(kept))]})
    for name, weight in shim.network.state_dict().items():
        if not name.startswith("sense_output"):
            weight.copy_(weights[name])
        elif kept:  # a new sense starts at zero, below any that the tagger is sure of
            weight.zero_()[: len(kept)] = weights[name]


def sense_loss(words: Words, logits: Tensor, reference: Doc, senses: Sequence[str]) -> Tensor:
    """Return the summed cross-entropy of the senses of the reference's connectives.

    A connective without a sense, or with one that is not among `senses`, adds nothing.
    logits: of shape (words, senses).
    """
    extents, labels = gold_connectives(words, reference), get_connectives(reference)
    known = [index for index, span in enumerate(labels) if span.label_ in senses]
    if extents is None or not known:
        return logits.new_zeros(())
    targets = [senses.index(labels[index].label_) for index in known]
    means = span_means(logits, extents[known])
    return cross_entropy(means, torch.tensor(targets, device=logits.device), reduction="sum")


def annotate_senses(words: Words, logits: Tensor, senses: Sequence[str]) -> None:
    """Give a sense to each of the connectives that the tagger has just set on the Doc.

    The likeliest second level is chosen first, and then the likeliest sense below it.
    logits: of shape (words, senses).
    """
    if not (connectives := get_connectives(words.doc)):
        return
    levels = list(map(second_level, senses))
    rows = span_means(logits, words.extents(connectives)).softmax(dim=1).tolist()
    chosen = []
    for probabilities in rows:
        totals: Counter[str] = Counter()
        for level, probability in zip(levels, probabilities, strict=True):
            totals[level] += probability
        ranks = zip(map(totals.get, levels), probabilities, senses, strict=True)
        chosen.append(max(ranks)[-1])
    set_senses(words.doc, chosen)


def span_means(rows: Tensor, extents: Indices) -> Tensor:
    """Average `rows`, of shape (words, width), over each extent. Returns shape (extents, width)."""
    return torch.stack([rows[first:end].mean(0) for first, end in extents.tolist()])

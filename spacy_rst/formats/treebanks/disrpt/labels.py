"""DISRPT's labels for EDUs and connectives, which stand among the values of the last column."""

from spacy.tokens import Doc

from ....doc.annotations import CONNECTIVES, get_connectives, get_edus
from ....doc.words import Words

OUTSIDE, BEGIN, INSIDE = range(3)
# Each layer's labels in that order. 2019 leaves the outside unmarked.
LABELS: dict[str, dict[str, tuple[str, ...]]] = {
    "edus": {"2019": ("", "BeginSeg=Yes"), "current": ("Seg=O", "Seg=B-seg")},
    "connectives": {
        "2019": ("", "Seg=B-Conn", "Seg=I-Conn"),
        "current": ("Conn=O", "Conn=B-conn", "Conn=I-conn"),
    },
}
MEANINGS = {
    label.lower(): (layer, value, spelling)
    for layer, spellings in LABELS.items()
    for spelling, labels in spellings.items()
    for value, label in enumerate(labels)
    if label
}
LABEL_KEYS = ("beginseg=", "seg=", "conn=")


def labels_of(doc: Doc) -> dict[str, dict[int, int]]:
    """Return, for each labelled layer that the Doc has, each word's label by its token's index."""
    words, layers = Words.of(doc), {}
    tokens = words.tokens.tolist()
    if edus := get_edus(doc):
        layers["edus"] = words.flags_at([edu.start for edu in edus]).astype(int).tolist()
    if CONNECTIVES.get(doc) is not None:
        layers["connectives"] = [OUTSIDE] * len(words)
        for first, end in words.extents(get_connectives(doc)).tolist():
            layers["connectives"][first:end] = [BEGIN] + [INSIDE] * (end - first - 1)
    return {layer: dict(zip(tokens, labels, strict=True)) for layer, labels in layers.items()}


def continued(layer: str, label: int) -> int:
    """Return the label for the later rows of a token whose first row has `label`."""
    return INSIDE if label and layer == "connectives" else OUTSIDE


def with_label(misc: list[str], layer: str, label: int | None, spelling: str) -> list[str]:
    """Return MISC values with `label` in place of the layer's old one. None only removes that."""
    others = [value for value in misc if MEANINGS.get(value.lower(), "?")[0] != layer]
    written = "" if label is None else LABELS[layer][spelling][label]
    return [written, *others] if written else others

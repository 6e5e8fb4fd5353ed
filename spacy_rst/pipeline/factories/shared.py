"""The default settings that all four discourse components have."""

from typing import Any

SHARED_DEFAULTS: dict[str, Any] = {
    "pretrained": "en_rst_small",  # the model to run, or null for a component to train
    "encoder": None,  # a folder with the pretrained model's encoder, in place of the hub
    "precise": False,  # the pretrained model's encoder runs in 32-bit floats
    "overwrite": False,  # replace the sentences, EDUs and connectives that a Doc has
    "paragraphs": "auto",  # what ends a paragraph
    "inventory": None,  # one of the treebanks that a multilingual model has learnt
}

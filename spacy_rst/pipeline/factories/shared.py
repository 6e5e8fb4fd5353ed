"""The settings that all four components have."""

from typing import Any

SHARED_DEFAULTS: dict[str, Any] = {
    "pretrained": "en_rst_small",  # null in a config that trains the component
    "encoder": None,  # a folder with the pretrained model's encoder, in place of the hub
    "precise": False,  # the pretrained model's encoder runs in 32-bit floats
    "overwrite": False,
    "paragraphs": "auto",
    "inventory": None,  # one of the treebanks that a multilingual model has learnt
}

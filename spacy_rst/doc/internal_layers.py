"""Layers that one part of the package leaves on a Doc for another. Users do not read them."""

from typing import TypedDict

from .record import Layer

# Asks the parser to finish this Doc's tree, whatever its own setting.
KEEP_TREE: Layer[bool] = Layer("keep_tree")

# What the UDPipe components leave for the stacks.
UDPIPE_STARTS: Layer[list[int]] = Layer("udpipe_starts")
UDPIPE_PARSED: Layer[bool] = Layer("udpipe_parsed")
UDPIPE_TAGGED: Layer[bool] = Layer("udpipe_tagged")  # the tags are a first guess, not the user's


class Lines(TypedDict):
    text: str
    extension: str
    spellings: dict[str, str]
    holds_more: bool  # than the Doc


LINES: Layer[Lines] = Layer(
    "conllu",
    title="CoNLL-U's comments, multiword tokens, empty nodes, DEPS and MISC",
    formats=("conll", "conllu"),
    is_notable=lambda lines: lines["holds_more"],
)

"""Layers that one part of the package leaves on a Doc for another. Users do not read them."""

from typing import TypedDict

from .record import Layer

# Asks the parser to complete this Doc's tree instead of replacing it, whatever its `keep_tree`.
KEEP_TREE: Layer[bool] = Layer("keep_tree")

# What the UDPipe components leave for the stacked ensembles. A sentence start is stored as the
# number of non-space characters before it.
UDPIPE_STARTS: Layer[list[int]] = Layer("udpipe_starts")
UDPIPE_PARSED: Layer[bool] = Layer("udpipe_parsed")
UDPIPE_TAGGED: Layer[bool] = Layer("udpipe_tagged")  # the tags are a first guess, not the user's


class Lines(TypedDict):
    """The lines of the CoNLL-U or DISRPT file that a Doc was read from, kept for the writer.

    text: the document's lines.
    extension: the file's extension, without the dot.
    spellings: for each layer that the file labels, whether it uses the "2019" or the "current"
        labels.
    holds_more: whether the lines hold anything that the Doc does not.
    """

    text: str
    extension: str
    spellings: dict[str, str]
    holds_more: bool


LINES: Layer[Lines] = Layer(
    "conllu",
    title="CoNLL-U's comments, multiword tokens, empty nodes, DEPS and MISC",
    formats=("conll", "conllu"),
    is_notable=lambda lines: lines["holds_more"],
)

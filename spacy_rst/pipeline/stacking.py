"""The data that a tagger's stacked ensemble learns from, after GumDrop (Yu et al. 2019)."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from ..doc.annotations import META
from ..doc.blocks import BLOCKS, PARAGRAPHS, mark_paragraphs
from ..doc.internal_layers import UDPIPE_PARSED, UDPIPE_STARTS
from ..doc.words import Indices, Words
from ..ml.gumdrop.features import Features

TAGS = ("POS", "TAG", "MORPH", "LEMMA")


def labelled_features(
    examples: Iterable[Example],
    gold_of: Callable[[Example], Indices | None],
    *,
    earlier: Sequence[Any],
    finds_sentences: bool,
    paragraphs: str,
) -> tuple[list[Features], list[Indices]]:
    """Return the features and the gold labels of each reference Doc that has labels.

    gold_of: gives an example's labels.
    earlier: the components before the tagger. Those of UDPipe fill in the tags and the syntax that
        a reference lacks.
    finds_sentences: whether the tagger is a sentencer, which must see no sentences and no syntax.
    paragraphs: the tagger's setting.
    """
    fillers = [component for component in earlier if getattr(component, "fills_in_syntax", False)]
    docs, labels = [], []
    for reference in (example.reference for example in examples):
        doc = unlabelled(reference, TAGS) if finds_sentences else with_syntax(reference)
        gold = gold_of(Example(doc, reference))
        if gold is not None and len(gold):
            for filler in fillers:
                doc = filler(doc)
            mark_paragraphs(doc, paragraphs)
            docs.append(Features(Words.of(doc)))
            labels.append(gold)
    return docs, labels


def unlabelled(doc: Doc, attributes: Sequence[str] = ()) -> Doc:
    """Return a copy of the Doc without its discourse annotations, which a model must not see.

    The copy has the tokens, the metadata and the layout.
    attributes: the token attributes to keep too, such as "POS". With any, the notes that the UDPipe
        components left are also kept.
    """
    spaces = [bool(token.whitespace_) for token in doc]
    copy = Doc(doc.vocab, words=[token.text for token in doc], spaces=spaces)
    if attributes and len(doc):
        values: Any = doc.to_array(list(attributes))
        copy.from_array(list(attributes), values)
    layers: list[Any] = [META, PARAGRAPHS, BLOCKS]
    for layer in layers + [UDPIPE_STARTS, UDPIPE_PARSED] * bool(attributes):
        layer.copy(doc, copy)
    return copy


def with_syntax(doc: Doc) -> Doc:
    """Return an `unlabelled` copy that keeps the tags, sentences and dependencies."""
    structure = ["HEAD", "DEP"] if doc.has_annotation("DEP") else ["SENT_START"]
    return unlabelled(doc, [*TAGS, *structure])

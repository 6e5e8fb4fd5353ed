"""Training the transformer member of the stacks: the encoder and the heads that listen to it."""

import random
from collections.abc import Iterator, Sequence
from itertools import count, islice

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from thinc.api import fix_random_seed

from ...doc.annotations import (
    CONNECTIVES,
    EDUS,
    get_connectives,
    get_edus,
    set_connectives,
    set_edus,
)
from ..checkpoints import Progress
from ..loop import train_steps, training_settings
from .stacks import stacked_taggers

PASSAGE = 120  # tokens; a step mixes passages from several documents
BATCH_PASSAGES = 3
SHARE_AS_TYPED = 0.3  # of the passages, whose punctuation touches its word as in raw text
WARMUP = 0.1  # of the steps


def train_heads(nlp: Language, docs: Sequence[Doc], *, epochs: float, least_tokens: int) -> None:
    """Train the encoder and all heads jointly, on short passages of the training documents.

    The learning rate warms up to the config's, and then falls linearly to zero.

    epochs: the number of passes over `docs`.
    least_tokens: train on at least so many tokens, since a small corpus needs more passes.
    """
    fix_random_seed(nlp.config["system"]["seed"] or 0)
    steps = round(max(epochs * sum(map(len, docs)), least_tokens) / (PASSAGE * BATCH_PASSAGES))
    sample = list(_epoch(docs))
    nlp.get_pipe("transformer").initialize(lambda: sample, nlp=nlp)  # type: ignore[attr-defined]
    for tagger in stacked_taggers(nlp).values():
        tagger.initialize_network(lambda: sample)
    settings = training_settings(nlp)
    settings["max_steps"] = steps
    optimizer, peak = settings["optimizer"], settings["optimizer"].learn_rate
    examples = (example for _ in count() for example in _epoch(docs))
    batches = islice(minibatch(examples, BATCH_PASSAGES), steps)
    optimizer.learn_rate = peak / max(WARMUP * steps, 1)
    for step, _ in enumerate(train_steps(nlp, batches, settings, Progress(""), {}), 1):
        optimizer.learn_rate = peak * min((step + 1) / (WARMUP * steps), 1) * (1 - step / steps)


def _epoch(docs: Sequence[Doc]) -> Iterator[Example]:
    """Cut the documents into passages anew, and return them as examples in a random order."""
    passages = [(doc, *extent) for doc in docs for extent in _extents(doc)]
    random.shuffle(passages)
    return (_example(*passage) for passage in passages)


def _extents(doc: Doc) -> Iterator[tuple[int, int]]:
    """Yield each passage's first token, and the token after its last.

    A passage starts where a document could: where both a sentence and an EDU start.
    """
    edus = {edu.start for edu in get_edus(doc)}
    start, length = 0, PASSAGE * random.uniform(0.5, 1.1)
    for sentence in doc.sents:
        if sentence.start - start >= length and (not edus or sentence.start in edus):
            yield start, sentence.start
            start, length = sentence.start, PASSAGE * random.uniform(0.7, 1.1)
    if start < len(doc):
        yield start, len(doc)


def _example(doc: Doc, start: int, end: int) -> Example:
    """Make an example of a passage, with a space after each token or else spaced as typed."""
    tokens = doc[start:end]
    words = [token.text for token in tokens]
    spaces = [True] * len(words)
    if random.random() < SHARE_AS_TYPED:
        spaces[:-1] = [
            bool(token.whitespace_) and following not in set(".,;:!?)")
            for token, following in zip(tokens, words[1:], strict=False)
        ]
    starts = [bool(token.is_sent_start) for token in tokens]
    reference = Doc(doc.vocab, words=words, spaces=spaces, sent_starts=list(starts))
    for layer, spans, set_spans in (
        (EDUS, get_edus(doc), set_edus),
        (CONNECTIVES, get_connectives(doc), set_connectives),
    ):
        if layer.get(doc) is not None:
            inside = [span for span in spans if start <= span.start < end]
            moved = [reference[span.start - start : span.end - start] for span in inside]
            set_spans(reference, moved)
    return Example(Doc(doc.vocab, words=words, spaces=spaces), reference)

"""A tagger with `members`: a stack, in which the transformer's head may be one more member."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy
import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, noop

from ..doc.annotations import META
from ..doc.blocks import BLOCKS, PARAGRAPHS
from ..doc.internal_layers import UDPIPE_PARSED, UDPIPE_STARTS
from ..doc.words import Indices, Words
from ..errors import RstError
from ..ml.gumdrop import tasks as stack_tasks
from ..ml.gumdrop.features import Features
from ..ml.gumdrop.protocols import Floats, Member, WordLabels
from ..ml.gumdrop.stack import HEAD, STACK, Stack
from .tagger import Tagger
from .tasks import TASKS, Edus

STACK_FILE = "stack"
TAGS = ("POS", "TAG", "MORPH", "LEMMA")
STACK_TASKS = {
    "ensemble_sentencer": stack_tasks.SENTENCES,
    "edu_segmenter": stack_tasks.EDUS,
    "connective_tagger": stack_tasks.CONNECTIVES,
}


class StackedTagger(Tagger):
    """The members are fitted in `initialize`. Only the head learns in `update`."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model | None,
        name: str,
        *,
        factory: str,
        members: dict[str, Member],
        metalearners: list[str] | None,
        folds: int,
        **settings: Any,
    ) -> None:
        # The members see the sentence starts, and learn where the corpus lets an EDU cross one.
        task = Edus(split_sentences=False) if factory == "edu_segmenter" else TASKS[factory]
        super().__init__(vocab, noop() if model is None else model, name, task=task, **settings)
        self.has_head = model is not None
        self.stack = Stack(STACK_TASKS[factory], members, metalearners=metalearners, folds=folds)

    def predict(self, docs: Iterable[Doc]) -> list[tuple[Words, Indices]]:
        return [
            (Words.of(doc), self.opinions(doc)[STACK].argmax(1))
            for doc in docs
            if self.has_work(doc)
        ]

    def opinions(self, doc: Doc) -> dict[str, Floats]:
        """Each member's probabilities by name, and the final ones under "stack": a row a word."""
        words = self._words(doc)
        return self.stack.opinions(Features(words), self._head(words))

    def has_work(self, doc: Doc) -> bool:
        return self.overwrite or not self.task.is_preset(doc)

    def update(
        self, examples: Iterable[Example], *, losses: dict[str, float] | None = None, **rest: Any
    ) -> dict[str, float]:
        if self.has_head:
            return super().update(examples, losses=losses, **rest)
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)  # spaCy's logger expects one
        return losses

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        dev: Callable[[Language], Iterable[Example]] | None = None,
    ) -> None:
        """The members learn from the reference Docs' own tokens, tags and syntax.

        `dev` chooses the metalearner and the members' settings. Without it, one fold does.
        """
        validate_get_examples(get_examples, "StackedTagger.initialize")
        docs, labels = self._labelled(get_examples(), nlp)
        if not docs:
            raise RstError(
                f"The training data has no positive label: no document has gold {self.task.name} "
                f"for {self.name!r}. Annotate some, or take the component out of the pipeline."
            )
        held_out = self._labelled(dev(nlp), nlp) if dev and nlp else ([], [])
        self.stack.fit(docs, labels, held_out if held_out[0] else None)
        if self.has_head:
            self.initialize_head(get_examples)

    def initialize_head(self, get_examples: Callable[[], Iterable[Example]]) -> None:
        super().initialize(get_examples)

    def weigh_head(self, examples: Iterable[Example]) -> None:
        """Fit the head's weight against the other members. Until then the two count the same.

        Nothing may have been trained on these examples, and the earlier components must have run.
        """
        pairs = [(self._words(example.predicted), self.gold(example)) for example in examples]
        known = [(words, gold) for words, gold in pairs if gold is not None and len(words)]
        if not known:
            raise RstError(f"No example has gold {self.task.name} to weigh the head on.")
        heads = [head for words, _ in known if (head := self._head(words)) is not None]
        if not heads:
            raise RstError(f"{self.name!r} has no head to weigh: its `model` is null.")
        docs, labels = [Features(words) for words, _ in known], [gold for _, gold in known]
        self.stack.fit_head(docs, labels, heads)

    def to_bytes(self, *, exclude: Sequence[str] = ()) -> bytes:
        parts = {HEAD: super().to_bytes(exclude=exclude), STACK: self.stack.to_bytes()}
        return srsly.msgpack_dumps(parts)

    def from_bytes(self, bytes_data: bytes, *, exclude: Sequence[str] = ()) -> Self:
        parts = srsly.msgpack_loads(bytes_data)
        super().from_bytes(parts[HEAD], exclude=exclude)
        self.stack.from_bytes(parts[STACK])
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        super().to_disk(path, exclude=exclude)
        (Path(path) / STACK_FILE).write_bytes(self.stack.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        super().from_disk(path, exclude=exclude)
        self.stack.from_bytes((Path(path) / STACK_FILE).read_bytes())
        return self

    def _head(self, words: Words) -> Floats | None:
        if not (self.has_head and len(words)):
            return None
        (logits,) = self.model.predict([words])
        return numpy.asarray(logits.softmax(dim=1).cpu())

    def _labelled(
        self, examples: Iterable[Example], nlp: Language | None
    ) -> tuple[list[Features], list[WordLabels]]:
        """What the reference lacks is filled in by the UDPipe components before this one."""
        earlier = nlp.pipeline[: nlp.pipe_names.index(self.name)] if nlp else []
        fillers = [pipe for _, pipe in earlier if getattr(pipe, "fills_in_syntax", False)]
        finds_sentences = self.stack.task is stack_tasks.SENTENCES
        docs, labels = [], []
        for reference in (example.reference for example in examples):
            doc = unlabelled(reference, TAGS) if finds_sentences else with_syntax(reference)
            gold = self.gold(Example(doc, reference))
            if gold is not None and len(gold):
                for filler in fillers:
                    doc = filler(doc)
                docs.append(Features(self._words(doc)))
                labels.append(gold)
        return docs, labels


def unlabelled(doc: Doc, attributes: Sequence[str] = ()) -> Doc:
    """A copy with the tokens and these attributes, and no discourse annotation to peek at."""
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
    """An unlabelled copy that keeps the tags, sentences and dependencies."""
    structure = ["HEAD", "DEP"] if doc.has_annotation("DEP") else ["SENT_START"]
    return unlabelled(doc, [*TAGS, *structure])

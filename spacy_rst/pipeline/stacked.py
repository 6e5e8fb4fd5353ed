"""The tagger that has `members`: a stacked ensemble, after GumDrop (Yu et al. 2019)."""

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
from .head import GetExamples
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
    """A tagger that combines several members' predictions with a metalearner.

    The members and the metalearner are fitted in `initialize`. Only the head learns in `update`.
    model: a head on the transformer, which is one more member, or None for no head.
    factory: the component's factory, which decides what is tagged.
    members: the ensemble's members, by name.
    metalearners: the names of the metalearners to choose among, or None for the task's default.
    folds: the number of folds for the members' out-of-fold predictions.
    settings: those of `Tagger`.
    """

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
        """Return the words and their labels for each Doc that `will_annotate` accepts."""
        return [
            (Words.of(doc), self.opinions(doc)[STACK].argmax(1))
            for doc in docs
            if self.will_annotate(doc)
        ]

    def update(self, examples: Iterable[Example], **options: Any) -> dict[str, float]:
        """Train the head. Without one, only record a loss of 0, which spaCy's logger expects."""
        return super().update(examples if self.has_head else [], **options)

    def initialize(
        self,
        get_examples: GetExamples,
        *,
        nlp: Language | None = None,
        dev: Callable[[Language], Iterable[Example]] | None = None,
    ) -> None:
        """Fit the stack, and initialise the head if there is one.

        The members learn from the reference Docs' own tokens, tags and syntax.
        dev: the corpus that chooses the metalearner and the members' settings. Without it, one fold
            does.
        Raises RstError if no example has gold annotations for the task.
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

    def initialize_head(self, get_examples: GetExamples) -> None:
        """Initialise only the head, and leave the stack as it is."""
        super().initialize(get_examples)

    def opinions(self, doc: Doc) -> dict[str, Floats]:
        """Return each member's probabilities by its name, and the final ones under "stack".

        Each array has a row for each of the Doc's non-space tokens.
        """
        words = self._words(doc)
        head = self._head_probabilities(words) if self.has_head and len(words) else None
        return self.stack.opinions(Features(words), head)

    def will_annotate(self, doc: Doc) -> bool:
        """Tell whether the component would annotate the Doc, and not keep what it has."""
        return self.overwrite or not self.task.is_preset(doc)

    def weigh_head(self, examples: Iterable[Example]) -> None:
        """Fit the head's weight against the other members. Until then, the two count the same.

        examples: data that nothing was trained on, and on which the earlier components have run.
        Raises RstError if there is no head, or no example has gold annotations for the task.
        """
        pairs = [(self._words(example.predicted), self.gold(example)) for example in examples]
        known = [(words, gold) for words, gold in pairs if gold is not None and len(words)]
        if not known:
            raise RstError(f"No example has gold {self.task.name} to weigh the head on.")
        if not self.has_head:
            raise RstError(f"{self.name!r} has no head to weigh: its `model` is null.")
        docs, labels = [Features(words) for words, _ in known], [gold for _, gold in known]
        self.stack.fit_head(docs, labels, [self._head_probabilities(words) for words, _ in known])

    def to_bytes(self, *, exclude: Sequence[str] = ()) -> bytes:
        """Serialise the head and the stack."""
        parts = {HEAD: super().to_bytes(exclude=exclude), STACK: self.stack.to_bytes()}
        return srsly.msgpack_dumps(parts)

    def from_bytes(self, bytes_data: bytes, *, exclude: Sequence[str] = ()) -> Self:
        """Load the head and the stack from what `to_bytes` gave."""
        parts = srsly.msgpack_loads(bytes_data)
        super().from_bytes(parts[HEAD], exclude=exclude)
        self.stack.from_bytes(parts[STACK])
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Write the head and the stack to the folder `path`."""
        super().to_disk(path, exclude=exclude)
        (Path(path) / STACK_FILE).write_bytes(self.stack.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        """Load the head and the stack from the folder `path`."""
        super().from_disk(path, exclude=exclude)
        self.stack.from_bytes((Path(path) / STACK_FILE).read_bytes())
        return self

    def _head_probabilities(self, words: Words) -> Floats:
        """Return the head's probabilities, of shape (words, labels)."""
        (logits,) = self.model.predict([words])
        return numpy.asarray(logits.softmax(dim=1).cpu())

    def _labelled(
        self, examples: Iterable[Example], nlp: Language | None
    ) -> tuple[list[Features], list[WordLabels]]:
        """Return the features and the gold labels of each reference Doc that has labels.

        The UDPipe components before this one fill in the tags and syntax that a reference lacks.
        """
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

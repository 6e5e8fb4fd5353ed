"""The `rst_parser` component."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer
from torch import Tensor

from ..annotations import RELATIONS, TREE, get_edus, set_flat_tree
from ..errors import RstError
from ..neural.head import shim_of
from ..parser.classifier import Classifier
from ..parser.decoding import decode
from ..parser.labels import Labels, labels_for, reorder_outputs
from ..parser.layout import Units
from ..parser.learning import gather_lessons, loss_of
from ..parser.oracle import Oracle
from ..parser.transitions import tree_of
from ..training.gold import gold_sentence_starts, gold_tree
from ..tree.flat import FlatTree
from ..tree.node import leaves
from ..words import Words, mark_paragraphs


class RstParser(TrainablePipe):
    """Builds a binary RST tree over `doc._.edus` by shift and reduce."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        weighted_loss: bool,
        exploration: float,
        paragraphs: str,
        scorer: Callable[..., dict[str, Any]] | None,
    ) -> None:
        self.vocab = vocab
        self.model = model
        self.name = name
        self.weighted_loss = weighted_loss
        self.exploration = exploration
        self.paragraphs = paragraphs
        self.scorer = scorer
        self.cfg: dict[str, Any] = {"labels": []}

    @property
    def labels(self) -> tuple[str, ...]:
        """Nuclearity and relation, such as "NS:causal-cause"."""
        return tuple(self.cfg["labels"])

    def predict(self, docs: Iterable[Doc]) -> list[FlatTree | None]:
        """A blank Doc gets None."""
        documents = [self._units(doc) for doc in docs]
        wanted = [units for units in documents if units]
        if not wanted:
            return [None] * len(documents)
        classifier = self.model.predict(wanted)
        parses = iter(decode(classifier, Labels(self.labels), pool_reduces=not self.weighted_loss))
        return [tree_of(next(parses)) if units else None for units in documents]

    def set_annotations(self, docs: Iterable[Doc], trees: Sequence[FlatTree | None]) -> None:
        inventory = Labels(self.labels).inventory  # annotation tools offer what a file declares
        for doc, tree in zip(docs, trees, strict=True):
            if tree is not None:
                set_flat_tree(doc, tree)
                RELATIONS.set(doc, inventory)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples, losses = list(examples), {} if losses is None else losses
        validate_examples(examples, "RstParser.update")
        losses.setdefault(self.name, 0.0)
        if not any(len(example.predicted) for example in examples):
            return losses
        documents, oracles = zip(*map(self._gold, examples), strict=True)
        classifier, backprop = self.model.begin_update(documents)
        value, loss = self.get_loss(oracles, classifier)
        backprop(loss)
        if sgd:
            self.finish_update(sgd)
        losses[self.name] += value
        return losses

    def get_loss(
        self, oracles: Sequence[Oracle | None], classifier: Classifier
    ) -> tuple[float, Tensor]:
        """The loss as a number, and as the tensor that the model's backprop takes."""
        lessons = gather_lessons(classifier, oracles, exploration=self.exploration)
        loss = loss_of(classifier, lessons, Labels(self.labels), weighted=self.weighted_loss)
        return loss.item(), loss

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        validate_get_examples(get_examples, "RstParser.initialize")
        self.cfg["labels"] = self._labels_in(get_examples())
        self.model.set_dim("nO", len(self.labels), force=True)
        self.model.initialize(X=[self._gold(next(filter(self.has_gold, get_examples())))[0]])

    def adopt_labels(self, examples: Iterable[Example]) -> None:
        """Change a trained parser to a corpus's relations; what it knows of them stays."""
        labels = self._labels_in(examples)
        shim = shim_of(self.model)
        known = shim.network.state_dict()
        shim.create(**{**shim.cfg, "labels": len(labels)})
        fresh = shim.network.state_dict()
        shim.network.load_state_dict(reorder_outputs(known, self.labels, fresh, labels))
        self.model.set_dim("nO", len(labels), force=True)
        self.cfg["labels"] = labels

    def has_gold(self, example: Example) -> bool:
        tree = TREE.get(example.reference)
        return tree is not None and len(tree["arities"]) > 1

    def _labels_in(self, examples: Iterable[Example]) -> list[str]:
        oracles = (self._gold(example)[1] for example in examples)
        transitions = {step for oracle in oracles if oracle for step in oracle.labels.values()}
        if not transitions:
            raise RstError(
                f"No training document has a gold tree for {self.name!r}. Convert a treebank with "
                "`spacy-rst convert`, or set doc._.rst_tree on the reference Docs."
            )
        return labels_for(transitions)

    def _units(self, doc: Doc) -> Units | None:
        mark_paragraphs(doc, self.paragraphs)
        words, edus = Words.of(doc), get_edus(doc)
        if not len(words):
            return None
        if not edus:
            raise RstError(
                f"{self.name!r} needs EDUs, and this Doc has none. Put an `edu_segmenter` before "
                "it, or set doc._.edus."
            )
        return Units.of(words, words.extents(edus)[:, 0], words.sentence_starts())

    def _gold(self, example: Example) -> tuple[Units, Oracle | None]:
        mark_paragraphs(example.predicted, self.paragraphs)
        words = Words.of(example.predicted)
        tree = gold_tree(words, example.reference)
        sentences = gold_sentence_starts(words, example.reference)
        sentences = words.sentence_starts() if sentences is None else sentences
        if tree is None:
            return Units.of(words, numpy.arange(min(1, len(words))), sentences), None
        starts = words.extents([leaf.span for leaf in leaves(tree)])[:, 0]
        return Units.of(words, starts, sentences), Oracle(tree)

"""The `rst_parser` component."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model
from torch import Tensor

from ..doc.annotations import INVENTORY, RELATIONS, TREE, get_edus, get_tree, set_flat_tree
from ..doc.blocks import mark_paragraphs
from ..doc.erst import keeping_annotations
from ..doc.internal_layers import KEEP_TREE
from ..doc.teacher_layers import TEACHER_PROBABILITIES
from ..doc.words import Words
from ..errors import RstError
from ..ml.head import shim_of
from ..ml.inventories import GUM_NAME, check_inventory, using_inventory
from ..ml.parser.calibration import calibrated
from ..ml.parser.classifier import Classifier, Narrowed
from ..ml.parser.constraints import Constraints, finished_subtrees
from ..ml.parser.decoding import decode
from ..ml.parser.distillation import (
    distillation_loss,
    edu_offsets,
    record_probabilities,
    teacher_probabilities_in,
)
from ..ml.parser.labels import DEFAULT, Labels, LabelSets, checked_label, labels_for
from ..ml.parser.layout import Units
from ..ml.parser.loss import gather_targets, loss_of
from ..ml.parser.oracle import Oracle
from ..ml.parser.outputs import Outputs
from ..ml.parser.relabelling import adopted, changes, likest
from ..ml.parser.sections import section_brackets
from ..ml.parser.transitions import Bracket, Transition, tree_of
from ..tree.flat import FlatTree
from ..tree.inventory import GUM
from ..tree.node import leaves
from .gold import aliases_in, gold_sentence_starts, gold_tree, one_of_each
from .head import Head


class RstParser(Head):
    """Builds a binary RST tree over `doc._.edus` by shift and reduce."""

    requires = ("token.is_sent_start", "doc._.edus")

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        weighted_loss: bool,
        exploration: float,
        paragraphs: str,
        inventory: str | None,
        keep_tree: bool,
        scorer: Callable[..., dict[str, Any]] | None,
    ) -> None:
        self.vocab = vocab
        self.model = model
        self.name = name
        self.weighted_loss = weighted_loss
        self.exploration = exploration
        self.paragraphs = paragraphs
        self.inventory = inventory
        self.keep_tree = keep_tree
        self.scorer = scorer
        self.cfg: dict[str, Any] = {"labels": []}

    @property
    def labels(self) -> tuple[str, ...]:
        """Nuclearity and relation, such as "NS:causal-cause"."""
        return tuple(self._outputs.sets[self._outputs.known(self.inventory)])

    @property
    def label_data(self) -> list[str] | LabelSets:
        """The labels or, where there are several inventories, those of each."""
        return self._outputs.sets if self.cfg.get("inventories") else list(self.cfg["labels"])

    @property
    def calibration(self) -> dict[str, list[float]]:
        """By inventory. Without weights, a score is the probability of the node's transition."""
        return self.cfg.setdefault("calibration", {})

    @property
    def inventories(self) -> list[str]:
        is_gums = Labels(self.cfg["labels"]).inventory <= GUM
        defaults = [GUM_NAME, *self.cfg.get("aliases", ())] if is_gums else []
        return [*defaults, *self.cfg.get("inventories", ())]

    def predict(self, docs: Iterable[Doc]) -> list[FlatTree | None]:
        """A blank Doc gets None."""
        docs = list(docs)
        trees: dict[Doc, FlatTree] = {}
        for own, labels, classifier in self._read(docs):
            constraints = [self._constraints(doc) for doc in own]
            found = self._trees(own, labels, classifier, [given.brackets for given in constraints])
            trees.update(zip(own, map(Constraints.with_kept, constraints, found), strict=True))
        return [trees.get(doc) for doc in docs]

    def teach(self, docs: list[Doc]) -> None:
        """Parse within the text's sections, and leave the probabilities on each Doc."""
        for own, labels, classifier in self._read(docs):
            brackets = [self._constraints(doc).brackets or section_brackets(doc) for doc in own]
            self.set_annotations(own, self._trees(own, labels, classifier, brackets))
            offsets = [edu_offsets(doc) for doc in own]
            for doc, teacher in zip(
                own, record_probabilities(classifier, labels, brackets, offsets), strict=True
            ):
                TEACHER_PROBABILITIES.set(doc, teacher)

    def set_annotations(self, docs: Iterable[Doc], trees: Sequence[FlatTree | None]) -> None:
        declared = {name: labels.inventory for name, labels, _ in self._outputs}
        for doc, tree in zip(docs, trees, strict=True):
            inventory = declared[self._inventory_of(doc)]
            if tree is not None and self._keeps_tree(doc):
                with keeping_annotations(doc):
                    set_flat_tree(doc, tree)
                RELATIONS.set(doc, inventory | (RELATIONS.get(doc) or inventory))
            elif tree is not None:
                set_flat_tree(doc, tree)
                RELATIONS.set(doc, inventory)
            KEEP_TREE.set(doc, None)

    def training_input(self, example: Example) -> Units:
        return self._gold(example)[0]

    def get_loss(self, examples: Sequence[Example], classifier: Classifier) -> tuple[float, Tensor]:
        """The loss as a number, and as the tensor that the model's backprop takes."""
        loss = torch.zeros(())
        for name, labels, columns in self._outputs:
            own = [self._inventory_of(example.predicted) == name for example in examples]
            oracles = [
                self._gold(e)[1] if is_own else None
                for e, is_own in zip(examples, own, strict=True)
            ]
            targets = gather_targets(classifier, oracles, exploration=self.exploration)
            narrowed = Narrowed(classifier, columns)
            for teacher in teacher_probabilities_in(
                [e.reference for e in examples], oracles, classifier.layout
            ):
                loss = loss + distillation_loss(narrowed, teacher, labels)
                for focus in teacher.foci.tolist():
                    targets.pop(tuple(focus), None)
            loss = loss + loss_of(narrowed, targets, labels, weighted=self.weighted_loss)
        return loss.item(), loss

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[str] | LabelSets | None = None,
    ) -> None:
        """`labels` takes what `label_data` gives, and spares a pass over the corpus."""
        validate_get_examples(get_examples, "RstParser.initialize")
        if labels is None:
            labels = self._labels_in(get_examples())
        sets = dict(labels) if isinstance(labels, dict) else {DEFAULT: labels}
        added = [] if shim_of(self.model).is_built else self.cfg["labels"]
        sets[DEFAULT] = list(dict.fromkeys(map(checked_label, [*sets[DEFAULT], *added])))
        self._outputs.store(sets)
        self.cfg["aliases"] = aliases_in(get_examples())
        self.calibration.clear()
        self.model.initialize(X=[self._gold(e)[0] for e in one_of_each(get_examples())])

    def add_label(self, label: str) -> int:
        """Returns 1 if it is new. A trained parser keeps what it knows."""
        sets, name = self._outputs.sets, self._outputs.known(self.inventory)
        if checked_label(label) in sets[name]:
            return 0
        sets[name] = [*sets[name], label]
        if shim_of(self.model).is_built:
            self._outputs.resize(sets)
        else:
            self.cfg["labels"] = sets[DEFAULT]
        return 1

    def adopt_labels(self, examples: Iterable[Example]) -> None:
        """Take the relations that a corpus uses or declares, and keep what is known of them."""
        examples, known = list(examples), self._outputs.sets
        sets = self._labels_in(examples)
        for name, used in sets.items():
            own = (e.reference for e in examples if (INVENTORY.get(e.predicted) or DEFAULT) == name)
            old = known[likest(known, name, used)]
            sets[name] = adopted(old, used, [found for doc in own if (found := RELATIONS.get(doc))])
            if told := changes(old, sets[name]):
                warnings.warn(told, stacklevel=2)
        if lost := known.keys() - sets.keys():
            warnings.warn(f"Inventories dropped: {', '.join(sorted(lost))}.", stacklevel=2)
        self._outputs.resize(sets)
        self.calibration.clear()

    def has_gold(self, example: Example) -> bool:
        tree = TREE.get(example.reference)
        return tree is not None and len(tree["arities"]) > 1

    def _read(self, docs: list[Doc]) -> Iterator[tuple[list[Doc], Labels, Classifier]]:
        """For each inventory, the Docs that are in it and not blank."""
        check_inventory(self.inventory, self.inventories)
        documents = [units for doc in docs if (units := self._units(doc))]
        for name, labels, columns in self._outputs:
            if own := [units for units in documents if self._inventory_of(units.doc) == name]:
                with using_inventory(self.inventory, own_docs := [units.doc for units in own]):
                    classifier = Narrowed(self.model.predict(own), columns)
                yield own_docs, labels, classifier

    def _trees(
        self, docs: list[Doc], labels: Labels, classifier: Classifier, brackets: list[list[Bracket]]
    ) -> list[FlatTree]:
        parses = decode(classifier, labels, pool_reduces=not self.weighted_loss, brackets=brackets)
        weights = self.calibration.get(self._inventory_of(docs[0]))
        return [calibrated(tree, weights) if weights else tree for tree in map(tree_of, parses)]

    @property
    def _outputs(self) -> Outputs:
        return Outputs(self.cfg, self.model)

    def _inventory_of(self, doc: Doc) -> str:
        return self._outputs.known(self.inventory or INVENTORY.get(doc))

    def _labels_in(self, examples: Iterable[Example]) -> LabelSets:
        transitions: dict[str, set[Transition]] = defaultdict(set)
        for example in examples:
            if self.has_gold(example) and (oracle := self._gold(example)[1]):
                name = INVENTORY.get(example.predicted) or DEFAULT
                transitions[name].update(oracle.labels.values())
        if not transitions[DEFAULT]:
            raise RstError(
                f"No training document has a gold tree for {self.name!r}. Convert a treebank with "
                "`spacy-rst convert`, or set doc._.rst_tree on the reference Docs."
            )
        return {name: labels_for(own) for name, own in transitions.items()}

    def _keeps_tree(self, doc: Doc) -> bool:
        return self.keep_tree or bool(KEEP_TREE.get(doc))

    def _constraints(self, doc: Doc) -> Constraints:
        return Constraints(doc, finished_subtrees(get_tree(doc) if self._keeps_tree(doc) else None))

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

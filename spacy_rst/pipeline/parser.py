"""The `rst_parser` component."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_get_examples
from thinc.api import Model
from torch import Tensor

from ..doc.annotations import INVENTORY, RELATIONS, TREE, get_edus, get_tree, set_flat_tree
from ..doc.blocks import BLOCKS
from ..doc.erst import keeping_annotations
from ..doc.internal_layers import KEEP_TREE
from ..doc.teacher_layers import TEACHER_PROBABILITIES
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
from ..ml.parser.loss import gather_targets, transition_loss
from ..ml.parser.oracle import Oracle
from ..ml.parser.outputs import Outputs
from ..ml.parser.relabelling import adopted_labels, closest_inventory, describe_changes
from ..ml.parser.sections import section_brackets
from ..ml.parser.transitions import Bracket, Transition, tree_of
from ..tree.flat import FlatTree
from ..tree.inventory import GUM, Inventory
from ..tree.partial import is_finished
from .component import Component, GetExamples
from .gold import gold_sentence_starts, gold_tree
from .kept_inventory import kept_inventory


class RstParser(Component):
    """A shift-reduce parser that builds a binary RST tree over `doc._.edus`.

    The transition system follows Guz, Huber and Carenini (2020). One parser may know several
    inventories, that is the relation sets of several treebanks, each with its own output columns.
    weighted_loss: train with the paper's weights for the actions.
        Without it, the parser reduces whenever the three reduces together outweigh a shift.
    exploration: the temperature of the derivation that training samples, or 0 for none.
    keep_tree: keep the subtrees that a Doc already has, and build only the rest.
    settings: those of `Component`.
    """

    def __init__(
        self,
        nlp: Language,
        model: Model,
        name: str,
        *,
        weighted_loss: bool,
        exploration: float,
        keep_tree: bool,
        **settings: Any,
    ) -> None:
        super().__init__(nlp, model, name, factory="rst_parser", **settings)
        self.weighted_loss = weighted_loss
        self.exploration = exploration
        self.keep_tree = keep_tree
        self.cfg["labels"] = []
        if self.pretrained:
            self.pretrained.settings["keep_tree"] = keep_tree

    @property
    def labels(self) -> tuple[str, ...]:
        """The labels of the chosen inventory: nuclearity and relation, as in "NS:causal-cause"."""
        if self.pretrained:
            return self.pretrained.labels
        return tuple(self._outputs.sets[self._outputs.known(self.inventory)])

    @property
    def label_data(self) -> list[str] | LabelSets:
        """The labels as `initialize` takes them: a list, or one for each of several inventories."""
        return self._outputs.sets if self.cfg.get("inventories") else list(self.cfg["labels"])

    @property
    def calibration(self) -> dict[str, list[float]]:
        """The weights that calibrate the scores of nodes, by inventory.

        Without weights, a node's score is the probability of the transition that built it.
        """
        return self.cfg.setdefault("calibration", {})

    @property
    def inventories(self) -> list[str]:
        """The names that the `inventory` setting accepts."""
        is_gums = Labels(self.cfg["labels"]).inventory <= GUM
        defaults = [GUM_NAME, *self.cfg.get("aliases", ())] if is_gums else []
        return [*defaults, *self.cfg.get("inventories", ())]

    def predict(self, docs: Iterable[Doc]) -> list[FlatTree | None]:
        """Return a tree for each Doc, or None for a Doc without words.

        Raises RstError if a Doc has words and no EDUs, if the inventory is unknown, or if a tree
        that is to be finished has relations of another inventory.
        """
        self._require_trainable("predict")
        docs = list(docs)
        trees: dict[Doc, FlatTree] = {}
        for group, name, labels, classifier in self._classifiers(docs):
            constraints = [self._constraints(doc) for doc in group]
            decoded = self._trees(name, labels, classifier, [c.brackets for c in constraints])
            trees.update(zip(group, map(Constraints.with_kept, constraints, decoded), strict=True))
        return [trees.get(doc) for doc in docs]

    def set_annotations(self, docs: Iterable[Doc], trees: Sequence[FlatTree | None]) -> None:
        """Store each tree on its Doc, together with the inventory of its relations.

        Where a Doc's subtrees were kept, so are their signals, secondary edges and inventory.
        """
        offered = self._offered()
        for doc, tree in zip(docs, trees, strict=True):
            if tree is not None and self._keeps_tree(doc):
                if RELATIONS.get(doc) is None and not is_finished(get_tree(doc)):
                    RELATIONS.set(doc, offered[self._choice(doc, offered)[0]])
                with keeping_annotations(doc):
                    set_flat_tree(doc, tree)
            elif tree is not None:
                set_flat_tree(doc, tree)
                RELATIONS.set(doc, offered[self._inventory_of(doc)])
            KEEP_TREE.set(doc, None)

    def training_input(self, example: Example) -> Units:
        """Return the model's input for an example: the predicted words, cut into the gold EDUs."""
        return self._gold(example)[0]

    def get_loss(self, examples: Sequence[Example], classifier: Classifier) -> tuple[float, Tensor]:
        """Return the loss as a number, and as the tensor that the model's backprop takes.

        The targets come from the oracle of each gold tree. In the parser states for which a
        reference holds a teacher's probabilities, the distillation loss replaces them.
        classifier: the model's output for these examples.
        """
        loss, references = torch.zeros(()), [example.reference for example in examples]
        for name, labels, columns in self._outputs:
            oracles = [
                self._gold(example)[1] if self._inventory_of(example.predicted) == name else None
                for example in examples
            ]
            targets = gather_targets(classifier, oracles, exploration=self.exploration)
            narrowed = Narrowed(classifier, columns)
            for teacher in teacher_probabilities_in(references, oracles, classifier.layout):
                loss = loss + distillation_loss(narrowed, teacher, labels)
                for focus in teacher.foci.tolist():
                    targets.pop(tuple(focus), None)
            loss = loss + transition_loss(narrowed, targets, labels, weighted=self.weighted_loss)
        return loss.item(), loss

    def initialize(
        self,
        get_examples: GetExamples,
        *,
        nlp: Language | None = None,
        labels: list[str] | LabelSets | None = None,
    ) -> None:
        """Set the labels and build the network. Any calibration is dropped.

        labels: what `label_data` gives, which spares a pass over the corpus. By default, the labels
            are read from the gold trees. Those from `add_label` are kept if the parser is new.
        Raises RstError if the labels must be read and no example has a gold tree.
        """
        if self.pretrained:
            return
        validate_get_examples(get_examples, "RstParser.initialize")
        if labels is None:
            labels = self._labels_in(get_examples())
        sets = dict(labels) if isinstance(labels, dict) else {DEFAULT: labels}
        added = [] if shim_of(self.model).is_built else self.cfg["labels"]
        sets[DEFAULT] = list(dict.fromkeys(map(checked_label, [*sets[DEFAULT], *added])))
        self._outputs.store(sets)
        self._initialize_model(get_examples)
        self.calibration.clear()

    def add_label(self, label: str) -> int:
        """Add a label, such as "NS:cause". Returns 1 if it is new, and otherwise 0.

        A trained parser keeps its weights for the other labels.
        """
        self._require_trainable("add_label")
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
        """Change a trained parser's labels to those that a corpus uses or declares.

        The weights of the labels that it already knows are kept, and the calibration is dropped.
        Warnings list the labels and inventories that change.
        """
        examples, known = list(examples), self._outputs.sets
        sets = self._labels_in(examples)
        for name, used in sets.items():
            group = [e for e in examples if (INVENTORY.get(e.predicted) or DEFAULT) == name]
            headers = [header for e in group if (header := RELATIONS.get(e.reference))]
            old = known[closest_inventory(known, name, used)]
            sets[name] = adopted_labels(old, used, headers)
            if message := describe_changes(old, sets[name]):
                warnings.warn(message, stacklevel=2)
        if lost := known.keys() - sets.keys():
            warnings.warn(f"Inventories dropped: {', '.join(sorted(lost))}.", stacklevel=2)
        self._outputs.resize(sets)
        self.calibration.clear()

    def annotate_as_teacher(self, docs: list[Doc]) -> None:
        """Parse the Docs as a teacher, and store the probabilities that a student distils from.

        Each tree respects the Doc's blocks or, in plain text, the sections that its headings
        suggest.
        """
        for group, name, labels, classifier in self._classifiers(docs):
            brackets = [
                self._constraints(doc).brackets if BLOCKS.get(doc) else section_brackets(doc)
                for doc in group
            ]
            self.set_annotations(group, self._trees(name, labels, classifier, brackets))
            offsets = [edu_offsets(doc) for doc in group]
            recorded = record_probabilities(classifier, labels, brackets, offsets)
            for doc, probabilities in zip(group, recorded, strict=True):
                TEACHER_PROBABILITIES.set(doc, probabilities)

    def has_gold(self, example: Example) -> bool:
        """Tell whether the example has a gold tree of more than one EDU."""
        tree = TREE.get(example.reference)
        return tree is not None and len(tree["arities"]) > 1

    def _classifiers(self, docs: list[Doc]) -> Iterator[tuple[list[Doc], str, Labels, Classifier]]:
        """Run the model, and yield each inventory's non-blank Docs, name, labels and classifier."""
        check_inventory(self.inventory, self.inventories)
        offered, groups = self._offered(), defaultdict(list)
        for units in filter(None, map(self._units, docs)):
            groups[self._choice(units.doc, offered)].append(units)
        outputs = {name: (labels, columns) for name, labels, columns in self._outputs}
        for (name, within), inputs in groups.items():
            labels, columns = outputs[name]
            with using_inventory(self.inventory or name, group := [units.doc for units in inputs]):
                classifier = Narrowed(self.model.predict(inputs), columns)
            yield group, name, Labels(labels.index, within) if within else labels, classifier

    def _offered(self) -> dict[str, Inventory]:
        return {name: labels.inventory for name, labels, _ in self._outputs}

    def _choice(self, doc: Doc, offered: dict[str, Inventory]) -> tuple[str, Inventory | None]:
        """Return the name of the inventory to parse a Doc in, and any relations to keep to.

        A partial tree chooses among the `offered` inventories, unless the user has named one.
        """
        name = self._inventory_of(doc)
        if not self._keeps_tree(doc) or is_finished(get_tree(doc)):
            return name, None
        is_named = self.inventory or INVENTORY.get(doc)
        return kept_inventory(doc, {name: offered[name]} if is_named else offered)

    def _trees(
        self, name: str, labels: Labels, classifier: Classifier, brackets: list[list[Bracket]]
    ) -> list[FlatTree]:
        """Decode a tree for each Doc of one inventory, within its brackets, and calibrate it."""
        parses = decode(classifier, labels, brackets=brackets)
        weights = self.calibration.get(name)
        return [calibrated(tree, weights) if weights else tree for tree in map(tree_of, parses)]

    @property
    def _outputs(self) -> Outputs:
        return Outputs(self.cfg, self.model)

    def _inventory_of(self, doc: Doc) -> str:
        return self._outputs.known(self.inventory or INVENTORY.get(doc))

    def _labels_in(self, examples: Iterable[Example]) -> LabelSets:
        """Return the labels that the gold trees use, by inventory."""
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
        return {name: labels_for(used) for name, used in transitions.items()}

    def _keeps_tree(self, doc: Doc) -> bool:
        return self.keep_tree or bool(KEEP_TREE.get(doc))

    def _constraints(self, doc: Doc) -> Constraints:
        return Constraints(doc, finished_subtrees(get_tree(doc) if self._keeps_tree(doc) else None))

    def _units(self, doc: Doc) -> Units | None:
        """Return the model's input for a Doc, or None if the Doc has no words."""
        words, edus = self._words(doc), get_edus(doc)
        if not len(words):
            return None
        if not edus:
            raise RstError(
                f"{self.name!r} needs EDUs, and this Doc has none. Put an `edu_segmenter` before "
                "it, or set doc._.edus."
            )
        return Units.of(words, words.extents(edus)[:, 0], words.sentence_starts())

    def _gold(self, example: Example) -> tuple[Units, Oracle | None]:
        """Return the model's input and the oracle: one EDU and None without a gold tree."""
        words = self._words(example.predicted)
        tree = gold_tree(words, example.reference)
        sentences = gold_sentence_starts(words, example.reference)
        sentences = words.sentence_starts() if sentences is None else sentences
        if tree is None:
            return Units.of(words, numpy.arange(min(1, len(words))), sentences), None
        starts = words.extents(tree.edus)[:, 0]
        return Units.of(words, starts, sentences), Oracle(tree)

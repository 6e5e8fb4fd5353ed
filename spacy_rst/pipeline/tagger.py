"""The component behind `ensemble_sentencer`, `edu_segmenter` and `connective_tagger`."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy
import srsly
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_get_examples
from thinc.api import Model
from torch import Tensor
from torch.nn.functional import cross_entropy

from ..doc.annotations import get_meta
from ..doc.reading import Reading
from ..doc.words import Indices, Words
from ..errors import RstError
from ..ml.gumdrop.features import Features
from ..ml.gumdrop.protocols import HEAD, STACK, Floats, Member
from ..ml.head import shim_of
from ..ml.inventories import GUM_NAME, check_inventory, using_inventory
from ..text.english import warn_unless_english
from .component import Component, GetExamples, trainable
from .senses import adopt_senses, annotate_senses, sense_loss
from .stacking import labelled_features
from .tasks import TASKS, Connectives, Edus, Sentences

# Scales a tagger's gradient, which the parser's far larger one would drown in the shared encoder.
LOSS_WEIGHT = 2.0
STACK_FILE = "stack"


class Tagged(NamedTuple):
    """What a `Tagger` predicts for one Doc.

    labels: one for each word.
    sense_logits: of shape (words, senses), or None if the tagger knows no senses.
    """

    words: Words
    labels: Indices
    sense_logits: Tensor | None = None


class Tagger(Component):
    """A component that gives each word a label, and turns the labels into annotations.

    The labels come from its network or, if it has `members`, from a stacked ensemble in which the
    network is one more member. The stack is fitted in `initialize`; only the network learns in
    `update`.

    factory: the component's factory, which decides what is tagged.
    members: the ensemble's members, by name.
    metalearners: the names of the metalearners to choose among, or None for the task's default.
    folds: the number of folds for the members' out-of-fold predictions.
    settings: those of `Component`.
    Raises RstError if it is ready-made and has members, or has nothing at all to predict with.
    """

    def __init__(
        self,
        nlp: Language,
        model: Model | None,
        name: str,
        *,
        factory: str,
        members: dict[str, Member],
        metalearners: list[str] | None,
        folds: int,
        **settings: Any,
    ) -> None:
        super().__init__(nlp, model, name, factory=factory, **settings)
        if members and self.pretrained:
            raise RstError(f"{name!r} has `members` to train, so set `pretrained` to null.")
        if not (members or self.pretrained or self.has_network):
            raise RstError(f"{name!r} needs a `model`, `members` or a `pretrained` model.")
        self.task = TASKS[factory]
        self.stack: Any = None
        if members:
            from ..ml.gumdrop.stack import Stack  # scikit-learn is slow to import
            from ..ml.gumdrop.tasks import STACK_TASKS

            self.stack = Stack(
                STACK_TASKS[factory], members, metalearners=metalearners, folds=folds
            )
            if isinstance(self.task, Edus):  # members learn where an EDU may cross a sentence
                self.task = Edus(split_sentences=False)

    @property
    def can_learn_senses(self) -> bool:
        """Whether this is a connective tagger with a network of its own."""
        return self.has_network and isinstance(self.task, Connectives)

    @property
    def senses(self) -> list[str]:
        """The senses that the network gives to connectives. The list is empty if it learnt none."""
        return list(shim_of(self.model).cfg.get("senses", ())) if self.has_network else []

    def adopt_senses(self, examples: Iterable[Example]) -> None:
        """Prepare a connective tagger's network to learn the senses that a corpus has."""
        if self.can_learn_senses:
            adopt_senses(shim_of(self.model), (example.reference for example in examples))

    def predict(self, docs: Iterable[Doc]) -> list[Tagged]:
        """Return each Doc's words and a label for each. A stack skips Docs that keep their own.

        The network does not read markup, whose words get the label 0. An English model warns of
        foreign text. Raises RstError if the inventory is unknown.
        """
        self._require_trainable("predict")
        if self.stack:
            return list(map(self._tagged_by_stack, filter(self.will_annotate, docs)))
        documents = [self._words(doc) for doc in docs]
        others = shim_of(self.model).cfg.get("inventories", ())
        check_inventory(self.inventory, [GUM_NAME, *others, *self.cfg.get("aliases", ())])
        readings = [Reading.of(words) for words in documents]
        if self.vocab.lang == "en" and not others:
            for reading in readings:
                warn_unless_english(reading.words.texts)
        with using_inventory(self.inventory, [words.doc for words in documents]):
            logits = self.model.predict([reading.words for reading in readings])
        predictions = []
        for words, reading, scores in zip(documents, readings, logits, strict=True):
            labels = self.task.decode(reading.words, self._label_probabilities(scores))
            senses = self._sense_logits(words, reading, scores)
            predictions.append(Tagged(words, reading.scatter(labels), senses))
        return predictions

    def set_annotations(self, docs: Iterable[Doc], predictions: Sequence[Tagged]) -> None:
        """Write the predicted labels to their Docs, as sentences, EDUs or connectives."""
        for words, labels, sense_logits in predictions:
            is_predicted = self.will_annotate(words.doc)
            self.task.annotate(words, labels, overwrite=self.overwrite)
            if is_predicted and sense_logits is not None:
                annotate_senses(words, sense_logits, self.senses)

    def training_input(self, example: Example) -> Words:
        """Return the words that the model reads of the example's predicted Doc."""
        return Reading.of(self._words(example.predicted)).words

    def get_loss(
        self, examples: Iterable[Example], logits: Sequence[Tensor]
    ) -> tuple[float, Tensor]:
        """Return the summed cross-entropy, and the weighted tensor that the model's backprop takes.

        logits: for each example, a tensor of shape (words read, labels + senses). An example
            without gold adds nothing.
        """
        loss = torch.zeros(())
        for example, scores in zip(examples, logits, strict=True):
            if (gold := self.gold(example)) is not None:
                reading = Reading.of(words := Words.of(example.predicted))
                targets = torch.as_tensor(reading.gather(gold), device=scores.device)
                of_labels = scores[:, : self.task.label_count]
                loss = loss + cross_entropy(of_labels, targets, reduction="sum")
                if (of_senses := self._sense_logits(words, reading, scores)) is not None:
                    loss = loss + sense_loss(words, of_senses, example.reference, self.senses)
        return loss.item(), LOSS_WEIGHT * loss

    def initialize(
        self,
        get_examples: GetExamples,
        *,
        nlp: Language | None = None,
        dev: Callable[[Language], Iterable[Example]] | None = None,
    ) -> None:
        """Fit the stack and build the network, as far as the component has these.

        A stack's members learn from the reference Docs' own tokens, tags and syntax.
        dev: the corpus that chooses a stack's metalearner and its members' settings. Without it,
            one fold does.
        Raises RstError if no example has gold annotations for the task.
        """
        if self.stack:
            self._fit_stack(get_examples, nlp, dev(nlp) if dev and nlp else [])
        if self.has_network:
            self.initialize_network(get_examples)

    def initialize_network(self, get_examples: GetExamples) -> None:
        """Build the network, and leave any stack as it is."""
        validate_get_examples(get_examples, "Tagger.initialize")
        if not any(map(self.has_gold, get_examples())):
            raise RstError(
                f"No training document has gold {self.task.name} for {self.name!r}. Annotate "
                "some, or take the component out of the pipeline."
            )
        self.model.set_dim("nO", self.task.label_count)
        self._initialize_model(get_examples)
        self.adopt_senses(get_examples())

    def gold(self, example: Example) -> Indices | None:
        """Return the gold label of each predicted word, or None if there is nothing to learn from.

        A reference that is marked "trees_only" gives None. MEGA-DT is marked so, because its
        sentences and EDUs come from older tools, and its text is lower-cased.
        """
        if get_meta(example.reference).get("trees_only"):
            return None
        return self.task.gold(Words.of(example.predicted), example.reference)

    def has_gold(self, example: Example) -> bool:
        """Tell whether the example has at least one positive gold label."""
        gold = self.gold(example)
        return gold is not None and bool(gold.any())

    def will_annotate(self, doc: Doc) -> bool:
        """Tell whether the component would annotate the Doc, and not keep what it has."""
        return self.overwrite or not self.task.is_preset(doc)

    def opinions(self, doc: Doc) -> dict[str, Floats]:
        """Return each member's probabilities by its name, and the final ones under "stack".

        Each array has a row for each of the Doc's non-space tokens.
        Raises RstError if the component has no members.
        """
        if not self.stack:
            raise RstError(f"{self.name!r} has no `members`, so there are no opinions to give.")
        words = self._words(doc)
        head = self._probabilities(words) if self.has_network and len(words) else None
        return self.stack.opinions(Features(words), head)

    def weigh_head(self, examples: Iterable[Example]) -> None:
        """Fit the head's weight against the other members. Until then, the two count the same.

        examples: data that nothing was trained on, and on which the earlier components have run.
        Raises RstError if there is no head, or no example has gold annotations for the task.
        """
        pairs = [(self._words(example.predicted), self.gold(example)) for example in examples]
        known = [(words, gold) for words, gold in pairs if gold is not None and len(words)]
        if not known:
            raise RstError(f"No example has gold {self.task.name} to weigh the head on.")
        if not (self.stack and self.has_network):
            raise RstError(
                f"{self.name!r} has no head to weigh: that needs `members` and a `model`."
            )
        docs, labels = [Features(words) for words, _ in known], [gold for _, gold in known]
        self.stack.fit_head(docs, labels, [self._probabilities(words) for words, _ in known])

    def to_bytes(self, *, exclude: Sequence[str] = ()) -> bytes:
        """Serialise the weights, and the stack if there is one."""
        weights = super().to_bytes(exclude=exclude)
        if self.stack:
            return srsly.msgpack_dumps({HEAD: weights, STACK: self.stack.to_bytes()})
        return weights

    def from_bytes(self, bytes_data: bytes, *, exclude: Sequence[str] = ()) -> Self:
        """Load what `to_bytes` gave."""
        if self.stack:
            parts = srsly.msgpack_loads(bytes_data)
            self.stack.from_bytes(parts[STACK])
            bytes_data = parts[HEAD]
        return super().from_bytes(bytes_data, exclude=exclude)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Write the weights, and the stack if there is one, to the folder `path`."""
        super().to_disk(path, exclude=exclude)
        if self.stack:
            (Path(path) / STACK_FILE).write_bytes(self.stack.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        """Load what `to_disk` wrote."""
        if self.stack:
            self.stack.from_bytes((Path(path) / STACK_FILE).read_bytes())
        return super().from_disk(path, exclude=exclude)

    def _probabilities(self, words: Words) -> Floats:
        """Return the network's probabilities, of shape (words, labels)."""
        return self._label_probabilities(*self.model.predict([words]))

    def _label_probabilities(self, logits: Tensor) -> Floats:
        return numpy.asarray(logits[:, : self.task.label_count].softmax(dim=1).cpu())

    def _sense_logits(self, words: Words, reading: Reading, logits: Tensor) -> Tensor | None:
        """Take the senses' logits from the network's, with zeros for each word of markup."""
        if not self.senses:
            return None
        rows = logits.new_zeros(len(words), len(self.senses))
        rows[torch.as_tensor(reading.places)] = logits[:, self.task.label_count :]
        return rows

    def _tagged_by_stack(self, doc: Doc) -> Tagged:
        labels, words = self.opinions(doc)[STACK].argmax(1), Words.of(doc)
        if not (self.senses and len(words)):
            return Tagged(words, labels)
        return Tagged(words, labels, self.model.predict([words])[0][:, self.task.label_count :])

    def _fit_stack(
        self, get_examples: GetExamples, nlp: Language | None, dev: Iterable[Example]
    ) -> None:
        validate_get_examples(get_examples, "Tagger.initialize")
        for tagger in trainable(nlp, Tagger).values() if nlp else ():
            if tagger.stack:  # a later stack must not fail after this one's long training
                tagger.stack.check_installed()
        earlier = nlp.pipeline[: nlp.pipe_names.index(self.name)] if nlp else []
        labelled = partial(
            labelled_features,
            gold_of=self.gold,
            earlier=[component for _, component in earlier],
            finds_sentences=isinstance(self.task, Sentences),
            paragraphs=self.paragraphs,
        )
        (docs, labels), held_out = labelled(get_examples()), labelled(dev)
        if not docs:
            raise RstError(
                f"The training data has no positive label: no document has gold {self.task.name} "
                f"for {self.name!r}. Annotate some, or take the component out of the pipeline."
            )
        self.stack.fit(docs, labels, held_out if held_out[0] else None)

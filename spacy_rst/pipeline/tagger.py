"""The trainable component behind `ensemble_sentencer`, `edu_segmenter` and `connective_tagger`."""

from collections.abc import Iterable, Sequence
from typing import Any

import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model
from torch import Tensor
from torch.nn.functional import cross_entropy

from ..doc.annotations import get_meta
from ..doc.reading import Reading
from ..doc.words import Indices, Words
from ..errors import RstError
from ..ml.head import shim_of
from ..ml.inventories import GUM_NAME, check_inventory, using_inventory
from ..text.english import warn_unless_english
from .head import GetExamples, Head
from .tasks import Sentences, Task

# Scales a tagger's gradient, which the parser's far larger one would drown in the shared encoder.
LOSS_WEIGHT = 2.0


class Tagger(Head):
    """A component that gives each word a label, and turns the labels into annotations.

    task: what is tagged: sentences, EDUs or connectives.
    overwrite: whether to replace the annotations that a Doc already has.
    settings: those of `Head`.
    """

    def __init__(
        self, vocab: Vocab, model: Model, name: str, *, task: Task, overwrite: bool, **settings: Any
    ) -> None:
        super().__init__(vocab, model, name, **settings)
        self.task = task
        self.requires = () if isinstance(task, Sentences) else ("token.is_sent_start",)
        self.overwrite = overwrite

    def predict(self, docs: Iterable[Doc]) -> list[tuple[Words, Indices]]:
        """Return each Doc's words and a label for each word.

        The model does not read markup, whose words get the label 0. An English model warns of
        foreign text. Raises RstError if the inventory is unknown.
        """
        documents = [self._words(doc) for doc in docs]
        others = shim_of(self.model).cfg.get("inventories", ())
        check_inventory(self.inventory, [GUM_NAME, *others, *self.cfg.get("aliases", ())])
        readings = [Reading.of(words) for words in documents]
        if self.vocab.lang == "en" and not others:
            for reading in readings:
                warn_unless_english(reading.words.texts)
        with using_inventory(self.inventory, [words.doc for words in documents]):
            logits = self.model.predict([reading.words for reading in readings])
        labels = (
            reading.scatter(self.task.decode(reading.words, scores.softmax(dim=1).cpu().numpy()))
            for reading, scores in zip(readings, logits, strict=True)
        )
        return list(zip(documents, labels, strict=True))

    def set_annotations(
        self, docs: Iterable[Doc], predictions: Sequence[tuple[Words, Indices]]
    ) -> None:
        """Write the predicted labels to their Docs, as sentences, EDUs or connectives."""
        for words, labels in predictions:
            self.task.annotate(words, labels, overwrite=self.overwrite)

    def training_input(self, example: Example) -> Words:
        """Return the words that the model reads of the example's predicted Doc."""
        return Reading.of(self._words(example.predicted)).words

    def get_loss(
        self, examples: Iterable[Example], logits: Sequence[Tensor]
    ) -> tuple[float, Tensor]:
        """Return the summed cross-entropy, and the weighted tensor that the model's backprop takes.

        logits: for each example, a tensor of shape (words read, labels). An example without gold
            adds nothing.
        """
        loss = torch.zeros(())
        for example, scores in zip(examples, logits, strict=True):
            if (gold := self.gold(example)) is not None:
                gold = Reading.of(Words.of(example.predicted)).gather(gold)
                targets = torch.as_tensor(gold, device=scores.device)
                loss = loss + cross_entropy(scores, targets, reduction="sum")
        return loss.item(), LOSS_WEIGHT * loss

    def initialize(self, get_examples: GetExamples, *, nlp: Language | None = None) -> None:
        """Build the network. Raises RstError if no example has gold annotations for the task."""
        validate_get_examples(get_examples, "Tagger.initialize")
        if not any(map(self.has_gold, get_examples())):
            raise RstError(
                f"No training document has gold {self.task.name} for {self.name!r}. Annotate "
                "some, or take the component out of the pipeline."
            )
        self.model.set_dim("nO", self.task.label_count)
        self._initialize_model(get_examples)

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

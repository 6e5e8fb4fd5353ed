"""The component behind `ensemble_sentencer`, `edu_segmenter` and `connective_tagger`."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model
from torch import Tensor
from torch.nn.functional import cross_entropy

from ..doc.blocks import mark_paragraphs
from ..doc.reading import Reading
from ..doc.words import Indices, Words
from ..errors import RstError
from ..ml.head import shim_of
from ..ml.inventories import GUM_NAME, check_inventory, using_inventory
from ..text.english import warn_unless_english
from .gold import aliases_in, one_of_each, teaches_trees_only
from .head import Head
from .tasks import Sentences, Task

LOSS_WEIGHT = 2.0  # against the parser's far larger loss, in the gradient that they share


class Tagger(Head):
    """Gives each word a label, which its `task` turns into annotations."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        task: Task,
        overwrite: bool,
        paragraphs: str,
        inventory: str | None,
        scorer: Callable[..., dict[str, Any]] | None,
    ) -> None:
        self.vocab = vocab
        self.model = model
        self.name = name
        self.task = task
        self.requires = () if isinstance(task, Sentences) else ("token.is_sent_start",)
        self.overwrite = overwrite
        self.paragraphs = paragraphs
        self.inventory = inventory
        self.scorer = scorer
        self.cfg: dict[str, Any] = {}

    def predict(self, docs: Iterable[Doc]) -> list[tuple[Words, Indices]]:
        documents = [self._words(doc) for doc in docs]
        others = shim_of(self.model).cfg.get("inventories", ())
        check_inventory(self.inventory, [GUM_NAME, *others, *self.cfg.get("aliases", ())])
        readings = [Reading.of(words) for words in documents]
        for reading in readings if self.vocab.lang == "en" and not others else ():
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
        for words, labels in predictions:
            self.task.annotate(words, labels, overwrite=self.overwrite)

    def training_input(self, example: Example) -> Words:
        return Reading.of(self._words(example.predicted)).words

    def get_loss(
        self, examples: Iterable[Example], logits: Sequence[Tensor]
    ) -> tuple[float, Tensor]:
        """The loss as a number, and as the tensor that the model's backprop takes."""
        loss = torch.zeros(())
        for example, scores in zip(examples, logits, strict=True):
            if (gold := self.gold(example)) is not None:
                gold = Reading.of(Words.of(example.predicted)).gather(gold)
                truths = torch.as_tensor(gold, device=scores.device)
                loss = loss + cross_entropy(scores, truths, reduction="sum")
        return loss.item(), LOSS_WEIGHT * loss

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        validate_get_examples(get_examples, "Tagger.initialize")
        if not any(map(self.has_gold, get_examples())):
            raise RstError(
                f"No training document has gold {self.task.name} for {self.name!r}. Annotate "
                "some, or take the component out of the pipeline."
            )
        self.cfg["aliases"] = aliases_in(get_examples())
        self.model.set_dim("nO", self.task.label_count)
        self.model.initialize(X=[self._words(e.predicted) for e in one_of_each(get_examples())])

    def gold(self, example: Example) -> Indices | None:
        if teaches_trees_only(example.reference):
            return None
        return self.task.gold(Words.of(example.predicted), example.reference)

    def has_gold(self, example: Example) -> bool:
        gold = self.gold(example)
        return gold is not None and bool(gold.any())

    def _words(self, doc: Doc) -> Words:
        mark_paragraphs(doc, self.paragraphs)
        return Words.of(doc)

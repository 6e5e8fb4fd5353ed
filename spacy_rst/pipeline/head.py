"""The base class of the trainable components."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ..doc.annotations import INVENTORY, INVENTORY_ALIAS
from ..doc.blocks import mark_paragraphs
from ..doc.words import Words

GetExamples = Callable[[], Iterable[Example]]


class Head(TrainablePipe):
    """A trainable component whose model is a torch network, usually on a shared encoder.

    A subclass defines `training_input(example)`, which gives the model's input, and a `get_loss`
    that returns the loss both as a number and as a tensor to backpropagate.
    paragraphs: what ends a paragraph, for a Doc that does not say so yet.
    inventory: the treebank to follow, in a model of several. None follows the Doc's, or the
        default.
    scorer: the function that scores Examples.
    """

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        paragraphs: str,
        inventory: str | None,
        scorer: Callable[..., dict[str, Any]] | None,
    ) -> None:
        self.vocab = vocab
        self.model = model
        self.name = name
        self.paragraphs = paragraphs
        self.inventory = inventory
        self.scorer = scorer
        self.cfg: dict[str, Any] = {}

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from a batch of examples.

        drop: ignored, since the architecture sets its own dropout.
        sgd: the optimizer. Without one, the gradients only accumulate.
        Returns `losses`, with this batch's loss added under the component's name.
        """
        examples, losses = list(examples), {} if losses is None else losses
        validate_examples(examples, f"{type(self).__name__}.update")
        losses.setdefault(self.name, 0.0)
        if any(len(example.predicted) for example in examples):
            outputs, backprop = self.model.begin_update(list(map(self.training_input, examples)))
            value, loss = self.get_loss(examples, outputs)
            backprop(loss)
            if sgd:
                self.finish_update(sgd)
            losses[self.name] += value
        return losses

    def _initialize_model(self, get_examples: GetExamples) -> None:
        """Initialise the model on a sample that has one example of every inventory.

        It also stores the aliases: the names of the treebanks that share the default inventory.
        """
        aliases = {name for e in get_examples() if (name := INVENTORY_ALIAS.get(e.reference))}
        self.cfg["aliases"] = sorted(aliases)
        sample = {INVENTORY.get(e.predicted): e for e in get_examples() if len(e.predicted)}
        self.model.initialize(X=list(map(self.training_input, sample.values())))

    def _words(self, doc: Doc) -> Words:
        mark_paragraphs(doc, self.paragraphs)
        return Words.of(doc)

"""What the trainable components share."""

from collections.abc import Iterable

from spacy.pipeline import TrainablePipe
from spacy.training import Example, validate_examples
from thinc.api import Optimizer


class Head(TrainablePipe):
    """A subclass gives `training_input`, and a `get_loss` that returns a number and a tensor."""

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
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

"""What the four discourse components have in common."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self, TypeVar

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.util import minibatch
from thinc.api import Model, Optimizer, noop

from ..doc.annotations import EDUS, INVENTORY, INVENTORY_ALIAS
from ..doc.blocks import check_paragraphs, mark_paragraphs
from ..doc.extensions import register_extensions
from ..doc.words import Words
from ..errors import RstError
from ..ml.head import shim_of
from ..ml.inventories import InventoryBias
from .backbone import Backbone
from .pretrained import Pretrained

GetExamples = Callable[[], Iterable[Example]]
AnyComponent = TypeVar("AnyComponent", bound="Component")

BACKBONE_FILE = "pipeline.msgpack"


class Component(TrainablePipe):
    """The base class of `Tagger` and `RstParser`.

    A component is either trainable, with a `model` of its own, or ready-made. A ready-made one
    passes its Docs to `self.pretrained`, which runs the same component of a trained pipeline.

    A subclass defines `predict` and `set_annotations`, a `training_input(example)` that gives the
    model's input, and a `get_loss` that returns the loss as a number and as a tensor.

    nlp: the pipeline that the component is made for.
    model: its network, or None for a stack that has none.
    factory: the name of its factory.
    pretrained, encoder, precise: the trained pipeline and its options, as for `spacy_rst.load`.
        With no `pretrained`, the component is trainable.
    overwrite: whether to replace the sentences, EDUs and connectives that a Doc already has.
    paragraphs: what ends a paragraph, for a Doc that does not say so yet.
    inventory: the treebank to follow, in a model of several. None follows the Doc's, or the
        default.
    scorer: the function that scores Examples.
    """

    def __init__(
        self,
        nlp: Language,
        model: Model | None,
        name: str,
        *,
        factory: str,
        pretrained: str | None,
        encoder: str | None,
        precise: bool,
        overwrite: bool,
        paragraphs: str,
        inventory: str | None,
        scorer: Callable[..., dict[str, Any]] | None,
    ) -> None:
        register_extensions()
        self.vocab = nlp.vocab
        self.name = name
        self.has_network = model is not None and not pretrained
        self.model: Model = model if model and self.has_network else noop()
        self.overwrite = overwrite
        self.paragraphs = check_paragraphs(paragraphs)
        self.inventory = inventory
        self.scorer = scorer
        self.cfg: dict[str, Any] = {}
        self.pretrained = None
        if pretrained:
            backbone = Backbone.named(pretrained, encoder, precise)
            settings = {"overwrite": overwrite, "paragraphs": paragraphs, "inventory": inventory}
            self.pretrained = Pretrained(backbone, factory, nlp, settings)

    @property
    def is_trainable(self) -> bool:
        """Whether the component has weights of its own, and is not a ready-made one."""
        return self.pretrained is None

    def __call__(self, doc: Doc) -> Doc:
        """Annotate one Doc, and return it."""
        return next(self.pipe([doc]), doc)  # an error handler may skip it

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Annotate a stream of Docs, and yield each.

        A ready-made component takes no larger batches than its trained pipeline does.
        """
        if self.pretrained:
            batch_size = min(batch_size, self.pretrained.backbone.nlp.batch_size)
        for docs in minibatch(stream, batch_size):
            try:
                if self.pretrained:
                    self.pretrained.annotate(docs)
                else:
                    self.set_annotations(docs, self.predict(docs))
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from a batch of examples. A ready-made component learns nothing, and warns.

        drop: ignored, since the architecture sets its own dropout.
        sgd: the optimizer. Without one, the gradients only accumulate.
        Returns `losses`, with this batch's loss added under the component's name.
        """
        examples, losses = list(examples), {} if losses is None else losses
        validate_examples(examples, f"{type(self).__name__}.update")
        if self.pretrained:
            self._warn_if_gold(examples)
            return losses
        losses.setdefault(self.name, 0.0)  # spaCy's logger expects it, also without a network
        if self.has_network and any(len(example.predicted) for example in examples):
            outputs, backprop = self.model.begin_update(list(map(self.training_input, examples)))
            value, loss = self.get_loss(examples, outputs)
            backprop(loss)
            if sgd:
                self.finish_update(sgd)
            losses[self.name] += value
        return losses

    def to_bytes(self, *, exclude: Sequence[str] = ()) -> bytes:
        """Serialise the weights. Those of a ready-made component are its whole trained pipeline."""
        if self.pretrained:
            return self.pretrained.backbone.to_bytes()
        return super().to_bytes(exclude=exclude)

    def from_bytes(self, bytes_data: bytes, *, exclude: Sequence[str] = ()) -> Self:
        """Load what `to_bytes` gave."""
        if self.pretrained:
            precise = self.pretrained.backbone.precise
            self.pretrained.backbone = Backbone.from_bytes(bytes_data, precise)
        else:
            super().from_bytes(bytes_data, exclude=exclude)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Write the weights to the folder `path`."""
        if self.pretrained:
            Path(path).mkdir(exist_ok=True)
            (Path(path) / BACKBONE_FILE).write_bytes(self.to_bytes())
        else:
            super().to_disk(path, exclude=exclude)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        """Load what `to_disk` wrote."""
        if self.pretrained:
            return self.from_bytes((Path(path) / BACKBONE_FILE).read_bytes())
        super().from_disk(path, exclude=exclude)
        return self

    def _require_trainable(self, method: str) -> None:
        if self.pretrained:
            raise RstError(
                f"{self.name!r} is ready-made, so it has no `{method}`. Call it on a Doc, or take "
                "the component from the pipeline that spacy_rst.load() gives."
            )

    def _warn_if_gold(self, examples: list[Example]) -> None:
        if any(EDUS.get(example.reference) for example in examples):
            warnings.warn(
                f"{self.name!r} holds a pretrained model and does not learn. To train it, set "
                "`pretrained` to null, or fine-tune the pipeline from spacy_rst.load().",
                stacklevel=3,
            )

    def adopt_aliases(self, examples: Iterable[Example]) -> None:
        """Accept, as an `inventory`, the name of each treebank that shares the default one.

        What a trained network has learnt about such a treebank by itself is dropped.
        """
        names = {name for e in examples if (name := INVENTORY_ALIAS.get(e.reference))}
        self.cfg["aliases"] = sorted({*self.cfg.get("aliases", ()), *names})
        for layer in shim_of(self.model).network.modules() if self.has_network else ():
            if isinstance(layer, InventoryBias):
                layer.forget(names)

    def _initialize_model(self, get_examples: GetExamples) -> None:
        """Initialise the model on a sample that has one example of every inventory."""
        sample = {INVENTORY.get(e.predicted): e for e in get_examples() if len(e.predicted)}
        self.model.initialize(X=list(map(self.training_input, sample.values())))
        self.adopt_aliases(get_examples())

    def _words(self, doc: Doc) -> Words:
        mark_paragraphs(doc, self.paragraphs)
        return Words.of(doc)


def trainable(nlp: Language, kind: type[AnyComponent]) -> dict[str, AnyComponent]:
    """Return a pipeline's enabled components of a class by name, except the ready-made ones."""
    return {name: c for name, c in nlp.pipeline if isinstance(c, kind) and c.is_trainable}

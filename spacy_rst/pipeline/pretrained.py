"""The ready-made component that `nlp.add_pipe("rst_parser")` gives in anyone's pipeline."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from itertools import product
from pathlib import Path
from typing import Any

from spacy.attrs import SENT_START
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from thinc.api import Model, noop

from ..doc.annotations import EDUS
from ..doc.blocks import mark_paragraphs
from ..doc.words import write_sentence_starts
from ..errors import RstError
from ..text.languages import MULTILINGUAL
from .backbone import Backbone
from .host import HostAware

SENTENCES, VECTORS = "token.is_sent_start", "doc._.trf_data"
STORED_FILE = "pipeline.msgpack"


class Pretrained(HostAware, TrainablePipe):
    """Runs one stage of a trained pipeline, and the earlier stages that a Doc still lacks.

    It holds that pipeline privately, in a `Backbone`. It cannot listen to the host's transformer,
    because a head fits only the encoder that it was trained with.
    """

    def __init__(
        self,
        nlp: Language,
        name: str,
        stage: str,
        pretrained: str,
        *,
        encoder: str | None,
        scorer: Callable[..., dict[str, Any]] | None,
        precise: bool = False,
        **settings: Any,
    ) -> None:
        """Set the component up. The model is not loaded before its first use.

        nlp: the host, which is the pipeline that the component is added to.
        stage: the factory whose annotations it gives, such as "edu_segmenter".
        pretrained, encoder, precise: the model and its options, as for `spacy_rst.load`.
        settings: values that replace those of the private pipeline's components.
        """
        self.vocab = nlp.vocab
        self.model: Model = noop()
        self.name = name
        self.host = nlp
        self.listener_map = {}
        self.assigns = set(nlp.get_factory_meta(stage).assigns)
        self.stage = stage
        self.backbone = Backbone.named(pretrained, encoder, precise)
        self.settings = settings
        self.scorer = scorer
        self.cfg: dict[str, Any] = {}

    @property
    def labels(self) -> tuple[str, ...]:
        """The stage's labels, or none until the model is loaded.

        spaCy asks for them whenever it reads `nlp.meta`, and that must not load the model.
        """
        return self._stages()[-1][1].labels if self.backbone.is_loaded else ()

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]), doc)  # an error handler may skip it

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 32) -> Iterator[Doc]:
        """Annotate a stream of Docs, in batches no larger than the private pipeline's own."""
        for docs in minibatch(stream, min(batch_size, self.backbone.nlp.batch_size)):
            try:
                self._annotate(docs)
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def update(
        self, examples: Iterable[Example], *, losses: dict[str, float] | None = None, **_: Any
    ) -> dict[str, float]:
        """Learn nothing and return `losses` as it is. Warn if the examples have gold EDUs."""
        if any(EDUS.get(example.reference) for example in examples):
            warnings.warn(
                f"{self.name!r} holds a pretrained model and does not learn. To train it, set "
                "`pretrained` to null, or fine-tune the pipeline from spacy_rst.load().",
                stacklevel=2,
            )
        return {} if losses is None else losses

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Do nothing, since the weights are already trained."""

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """Serialise the whole private pipeline, with its weights."""
        return self.backbone.to_bytes()

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "Pretrained":
        """Replace the private pipeline by the one that `to_bytes` stored."""
        self.backbone = Backbone.from_bytes(bytes_data, self.backbone.precise)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Write the whole private pipeline to one file in the folder `path`."""
        Path(path).mkdir(exist_ok=True)
        (Path(path) / STORED_FILE).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Pretrained":
        """Replace the private pipeline by the one that `to_disk` wrote."""
        return self.from_bytes((Path(path) / STORED_FILE).read_bytes())

    def _annotate(self, docs: Sequence[Doc]) -> None:
        self._check_language(docs[0].lang_)
        stages, later = self._stages(), self.later_components()
        sharing = [pipe for pipe in later if getattr(pipe, "backbone", None) is self.backbone]
        # Its sentences stay if they are what it assigns or what its EDUs or tree were built on.
        hides_sentences = "doc._.connectives" in self.assigns or (
            SENTENCES not in self.assigns and any(map(self.is_bound_by_sentences, later))
        )
        with _borrowed(docs, restore_sentences=hides_sentences):
            for doc, pipe in product(docs, [self, *sharing]):  # one encoder pass serves them all
                mark_paragraphs(doc, pipe.settings["paragraphs"])
            for assigns, component in stages:
                if VECTORS in assigns:
                    self.backbone.encode(component, docs)
                elif hasattr(component, "requires"):
                    component.set_annotations(docs, component.predict(docs))
                else:
                    for doc in docs:
                        component(doc)
        if not sharing:
            self.backbone.forget(docs)

    def _check_language(self, language: str) -> None:
        nlp, model = self.backbone.nlp, self.backbone.model
        if language and "xx" not in (nlp.lang, language) and nlp.lang != language:
            raise RstError(
                f"The model {model!r} is for the language {nlp.lang!r}, and this pipeline is for "
                f"{language!r}. Set `pretrained` to {MULTILINGUAL!r}, or to a model of your own."
            )

    def _stages(self) -> list[tuple[set[str], Any]]:
        """Return the private components to run, in order, each with the attributes it assigns.

        Our components declare what they require, and run only if they lead to this stage's result.
        Any other, such as the encoder, runs if it comes before one of those.
        """
        nlp, wanted = self.backbone.nlp, set(self.assigns)
        stages: list[tuple[set[str], Any]] = []
        for name, component in reversed(nlp.pipeline):
            assigns = set(nlp.get_pipe_meta(name).assigns)
            if hasattr(component, "requires") and assigns & wanted:
                wanted.update(component.requires)
                component = copy(component)  # others share it, with settings of their own
                vars(component).update(self.settings)
                stages.append((assigns, component))
            elif stages and not hasattr(component, "requires"):
                stages.append((assigns, component))
        if not stages:
            model = self.backbone.model
            raise RstError(
                f"The model {model!r} has no {self.stage}. Name another in `pretrained`."
            )
        return stages[::-1]


@contextmanager
def _borrowed(docs: Sequence[Doc], *, restore_sentences: bool) -> Iterator[None]:
    """Hide the Docs' `user_data` during the block, so that the host's `trf_data` survives.

    restore_sentences: whether to put back the sentence starts too when the block ends.
    """
    before = [(doc, doc.user_data, doc.to_array(SENT_START)) for doc in docs]
    for doc in docs:
        doc.user_data = {}
    try:
        yield
    finally:
        for doc, user_data, sentence_starts in before:
            doc.user_data = user_data
            if restore_sentences and len(doc):
                write_sentence_starts(doc, sentence_starts)

"""How a ready-made component, such as `nlp.add_pipe("rst_parser")`, runs a trained pipeline."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from itertools import product
from typing import Any

from spacy.attrs import SENT_START
from spacy.language import Language
from spacy.tokens import Doc

from ..doc.blocks import mark_paragraphs
from ..doc.words import write_sentence_starts
from ..errors import RstError
from ..text.languages import MULTILINGUAL
from .backbone import Backbone

SENTENCER, SEGMENTER = "ensemble_sentencer", "edu_segmenter"
CONNECTIVE_TAGGER, PARSER = "connective_tagger", "rst_parser"
# The stages that each stage builds on. A stacked connective tagger reads sentences.
EARLIER_STAGES = {
    SENTENCER: (),
    SEGMENTER: (SENTENCER,),
    CONNECTIVE_TAGGER: (SENTENCER,),
    PARSER: (SENTENCER, SEGMENTER),
}
BOUND_BY_SENTENCES = {"token.is_sent_start", "doc.ents"}  # as a parser and NER declare themselves
# These declare the same, but our sentences do not constrain them.
NOT_BOUND = {SEGMENTER, PARSER, "entity_ruler", "future_entity_ruler"}


@dataclass(eq=False)
class Pretrained:
    """Runs one stage of a trained pipeline, and the earlier stages that a Doc still lacks.

    The pipeline is private. The component cannot listen to the host's transformer, because a
    network fits only the encoder that it was trained with.

    backbone: the trained pipeline, which is loaded on first use.
    stage: the factory whose annotations are wanted, such as "edu_segmenter".
    host: the pipeline that made the component.
    settings: values that replace those of the private pipeline's components.
    """

    backbone: Backbone
    stage: str
    host: Language
    settings: dict[str, Any]

    @property
    def labels(self) -> tuple[str, ...]:
        """The stage's labels, or none until the model is loaded.

        spaCy asks for them whenever it reads `nlp.meta`, and that must not load the model.
        """
        return self._steps({self.stage})[-1][1].labels if self.backbone.is_loaded else ()

    def annotate(self, docs: Sequence[Doc]) -> None:
        """Run the stages on the Docs, and leave the host's own annotations as they are.

        The parser also finds connectives, unless a later component of the host is there for that.
        Raises RstError if the model lacks the stage, or is for another language.
        """
        self._check_language(docs[0].lang_)
        later, stages = self._later_components(), {self.stage, *EARLIER_STAGES[self.stage]}
        if self.stage == PARSER and not self._any_has_factory(later, CONNECTIVE_TAGGER):
            stages.add(CONNECTIVE_TAGGER)
        others = (getattr(component, "pretrained", None) for component in later.values())
        sharing = [o for o in others if isinstance(o, Pretrained) and o.backbone is self.backbone]
        with _borrowed(docs, restore_sentences=self._hides_sentences(later)):
            for doc, user in product(docs, [self, *sharing]):  # one encoder pass serves them all
                mark_paragraphs(doc, user.settings["paragraphs"])
            for factory, component in self._steps(stages):
                if factory == "transformer":
                    self.backbone.encode(component, docs)
                elif factory in stages:
                    component.set_annotations(docs, component.predict(docs))
                else:
                    for doc in docs:
                        component(doc)
        if not sharing:
            self.backbone.forget(docs)

    def _later_components(self) -> dict[str, Any]:
        """Return the host's enabled components after the one that holds this object, by name."""
        for index, (_, component) in enumerate(self.host.pipeline):
            if getattr(component, "pretrained", None) is self:
                return dict(self.host.pipeline[index + 1 :])
        return {}

    def _any_has_factory(self, components: dict[str, Any], factory: str) -> bool:
        return any(self.host.get_pipe_meta(name).factory == factory for name in components)

    def _hides_sentences(self, later: dict[str, Any]) -> bool:
        """Tell whether our sentences must not stay, since they would constrain a later component.

        Those of a sentencer always stay, and those that a connective tagger found never do.
        """
        if self.stage in (SENTENCER, CONNECTIVE_TAGGER):
            return self.stage == CONNECTIVE_TAGGER
        return any(
            meta.factory not in NOT_BOUND and BOUND_BY_SENTENCES & set(meta.assigns)
            for meta in map(self.host.get_pipe_meta, later)
        )

    def _check_language(self, language: str) -> None:
        nlp, model = self.backbone.nlp, self.backbone.model
        if language and "xx" not in (nlp.lang, language) and nlp.lang != language:
            raise RstError(
                f"The model {model!r} is for the language {nlp.lang!r}, and this pipeline is for "
                f"{language!r}. Set `pretrained` to {MULTILINGUAL!r}, or to a model of your own."
            )

    def _steps(self, stages: set[str]) -> list[tuple[str, Any]]:
        """Return the private components to run, in order, each after the name of its factory.

        These are the given stages, and any other component before them, such as the encoder.
        """
        nlp = self.backbone.nlp
        steps: list[tuple[str, Any]] = []
        for name, component in reversed(nlp.pipeline):
            factory = nlp.get_pipe_meta(name).factory
            if factory in stages:
                component = copy(component)  # others share it, with settings of their own
                vars(component).update(self.settings)
                steps.append((factory, component))
            elif steps and factory not in EARLIER_STAGES:
                steps.append((factory, component))
        if self.stage not in dict(steps):
            model = self.backbone.model
            raise RstError(
                f"The model {model!r} has no {self.stage}. Name another in `pretrained`."
            )
        return steps[::-1]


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

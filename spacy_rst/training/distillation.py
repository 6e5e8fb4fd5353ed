"""Labelling raw text with a teacher pipeline, for knowledge distillation."""

import warnings

from spacy.language import Language
from spacy.tokens import Doc

from ..doc.teacher_layers import TEACHER_VECTORS
from ..doc.words import Words
from ..ml.devices import current_device, to_torch
from ..ml.encoder.distillation import teacher_vectors
from ..ml.encoder.model import TokenVectors
from ..pipeline.component import trainable
from ..pipeline.parser import RstParser


def label_with_teacher(nlp: Language, docs: list[Doc]) -> list[Doc]:
    """Annotate the Docs with `nlp`, keep what a student can distil from, and return them.

    Beside the usual annotations, each Doc gets the parser's probabilities and the encoder's word
    vectors. A pipeline whose parser only wraps another model gives neither, and a warning says so.
    """
    parsers = trainable(nlp, RstParser)
    if not parsers:
        warnings.warn(
            "The teacher has no trained rst_parser of its own, so it passes on its labels alone. "
            "To teach more, name the model that it wraps.",
            stacklevel=2,
        )
    for name in nlp.pipe_names:
        if name in parsers:
            parsers[name].annotate_as_teacher(docs)
            for doc in docs:
                _keep_vectors(doc)  # before `doc_cleaner` drops them
        else:
            docs = list(nlp.pipe(docs, disable=set(nlp.pipe_names) - {name}))
    return docs


def _keep_vectors(doc: Doc) -> None:
    encoded = getattr(doc._, "trf_data", None)
    if isinstance(encoded, TokenVectors):
        vectors = to_torch(encoded.rows, current_device())
        TEACHER_VECTORS.set(doc, teacher_vectors(Words.of(doc), vectors))

"""The last component of a trained pipeline, which frees the encoder's vectors."""

from typing import Any

from spacy.language import Language
from spacy.pipeline.functions import DocCleaner
from spacy.tokens import Doc

CLEANER = "doc_cleaner"  # its name in a pipeline
VECTORS_KEY: Any = ("._.", "trf_data", None, None)  # where spaCy keeps `doc._.trf_data`


def remove_vectors(doc: Doc) -> Doc:
    """Remove `doc._.trf_data`, and return the Doc.

    spaCy's own cleaner cannot be configured to leave `doc.tensor` alone. It sets that to None,
    which breaks `doc.vector` and `Span.as_doc`.
    """
    doc.user_data.pop(VECTORS_KEY, None)
    return doc


def upgrade_cleaner(nlp: Language) -> None:
    """Put ours in the place of spaCy's cleaner, with which version 0.1.0 saved its pipelines."""
    cleaner = dict(nlp.pipeline).get(CLEANER)
    if isinstance(cleaner, DocCleaner) and cleaner.cfg["attrs"].keys() == {"tensor", "_.trf_data"}:
        nlp.replace_pipe(CLEANER, "vector_cleaner")

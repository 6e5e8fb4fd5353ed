"""Fitting the senses of connectives on a pipeline's frozen vectors."""

from collections.abc import Sequence

import torch
from sklearn.linear_model import LogisticRegression
from spacy.language import Language
from spacy.tokens import Doc

from ..doc.annotations import SENSES, get_connectives
from ..doc.words import Words
from ..errors import RstError
from ..ml.devices import to_torch
from ..ml.head import shim_of
from ..pipeline.senses import adopt_senses, span_means
from ..pipeline.tagger import Tagger
from .vector_cache import encoder_names

# The inverse of the penalty on the weights, times the vectors' width. Chosen on GUM's dev set.
FREEDOM = 1.5


def fit_senses(nlp: Language, tagger: Tagger, docs: Sequence[Doc]) -> None:
    """Fit a connective tagger's senses to those of the Docs, by logistic regression.

    Nothing else in the pipeline changes, so it finds the same connectives and trees as before.
    Raises RstError if the pipeline has no encoder of ours, or the Docs have under three senses.
    """
    if not (encoders := encoder_names(nlp)):
        raise RstError("This model has no spacy_rst.Encoder, whose vectors the senses need.")
    docs = [doc for doc in docs if SENSES.get(doc)]
    labels = [span.label_ for doc in docs for span in get_connectives(doc) if span.label]
    if len(set(labels)) < 3:
        raise RstError("The corpus has fewer than three senses. Convert GUM again, to get its own.")
    with nlp.select_pipes(enable=encoders):
        vectors = torch.cat([_connective_vectors(doc) for doc in nlp.pipe(map(Doc.copy, docs))])
    mean, spread = vectors.mean(0), vectors.std(0) + 1e-6
    regression = LogisticRegression(C=FREEDOM / vectors.shape[1], max_iter=1000)
    regression.fit(((vectors - mean) / spread).numpy(), labels)
    weight = torch.as_tensor(regression.coef_).float() / spread
    shim = shim_of(tagger.model)
    shim.cfg = {**shim.cfg, "senses": []}  # so that the corpus's senses replace the tagger's
    adopt_senses(shim, docs)
    bias = torch.as_tensor(regression.intercept_).float() - weight @ mean
    shim.network.sense_output.load_state_dict({"weight": weight, "bias": bias})


def _connective_vectors(doc: Doc) -> torch.Tensor:
    """Return the mean vector of each connective that has a sense, of shape (connectives, width)."""
    words = Words.of(doc)
    rows = to_torch(doc._.trf_data.rows, torch.device("cpu"))[words.tokens]
    return span_means(rows, words.extents([span for span in get_connectives(doc) if span.label]))

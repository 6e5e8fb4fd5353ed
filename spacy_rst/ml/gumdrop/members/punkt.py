"""NLTK's Punkt sentencer (Kiss and Strunk 2006), trained without labels on the corpus's text."""

from collections import defaultdict

import numpy
import srsly
from nltk.tokenize import punkt

from ..features import Documents, Features
from ..protocols import Floats, GoldLabels, binary


class _AnyScript(punkt.PunktLanguageVars):
    sent_end_chars = (".", "?", "!", "。", "？", "！", "।", "؟")


class PunktMember:
    """The member `spacy_rst.PunktMember.v1`."""

    def __init__(self) -> None:
        self.parameters = punkt.PunktParameters()

    def fit(self, docs: Documents, labels: GoldLabels, n_labels: int) -> None:
        """Learn abbreviations, collocations and sentence starters from the text alone."""
        text = "\n\n".join(" ".join(doc.texts) for doc in docs)
        self.parameters = punkt.PunktTrainer(text, lang_vars=_AnyScript()).get_params()

    def predict(self, doc: Features) -> Floats:
        """Return Punkt's decisions as probabilities of 0 or 1, of shape (words, 2)."""
        splitter = punkt.PunktSentenceTokenizer(self.parameters, lang_vars=_AnyScript())
        starts = [start for start, _ in splitter.span_tokenize(" ".join(doc.texts))]
        offsets = numpy.cumsum([0, *(len(text) + 1 for text in doc.texts[:-1])])
        return binary(numpy.isin(offsets, starts))

    def to_bytes(self) -> bytes:
        """Serialise Punkt's parameters, without pickle."""
        learnt = self.parameters
        sets = (learnt.abbrev_types, learnt.collocations, learnt.sent_starters)
        return srsly.msgpack_dumps([*map(sorted, sets), dict(learnt.ortho_context)])

    def from_bytes(self, data: bytes) -> None:
        """Restore the parameters that `to_bytes` stored."""
        abbreviations, collocations, starters, contexts = srsly.msgpack_loads(data)
        self.parameters.abbrev_types = set(abbreviations)
        self.parameters.collocations = set(map(tuple, collocations))
        self.parameters.sent_starters = set(starters)
        self.parameters.ortho_context = defaultdict(int, contexts)

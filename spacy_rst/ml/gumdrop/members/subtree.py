"""GumDrop's subtree segmenter: boosted trees over the dependency graph around each word."""

from dataclasses import asdict

import numpy
import srsly

from ..boosting import Booster
from ..features import Documents, Features, available, window
from ..protocols import Floats, GoldLabels
from ..table import Table

TOP_WORDS = 200
CHILDREN = ["closest_left", "farthest_left", "closest_right", "farthest_right"]
NODE = ["word", "pos", "dep", "head_distance", "left_span", "right_span"]
PHRASE = [*NODE, "tag", "farthest_left", "has_subject", "verbs", "head.pos", "head.dep"]
FEATURES = [
    *window(["word", "pos", "dep"], 2),
    *window(["tag", "case", "head_distance", "depth", "clause", "left_span", "right_span"], 1),
    *("length", "suffix", "shares_left", "shares_right", "quoted", "bracketed", *CHILDREN),
    *("genre", "sentence_position", "words_before", "words_after", "paragraph_start"),
    "udpipe_parsed",
    *(f"head.{name}" for name in [*NODE, "tag", "clause", *CHILDREN]),
    *(f"head.head.{name}" for name in NODE),
    # The paper's model misses a main clause that follows its subordinate; these steps see it.
    *(f"{step}.{name}" for step in ("opens", "closes") for name in PHRASE),
    *(f"{step}.{name}" for step in ("next.opens", "prev.closes") for name in PHRASE[1:3]),
    *("next.opens.verbs", "prev.closes.verbs", "prev.closes.left_span"),
]


class SubtreeMember:
    """The member `spacy_rst.SubtreeMember.v1`, with so many `rounds` of boosting.

    Making one raises RstError if XGBoost is not installed.
    Its `fit` and `predict` raise MissingAnnotation if a document has no dependency parse.
    """

    table: Table

    def __init__(self, *, rounds: int) -> None:
        self.booster = Booster(
            rounds=rounds, from_pooled=False, eta=0.12, max_depth=6, colsample_bytree=0.3
        )

    def fit(self, docs: Documents, labels: GoldLabels, n_labels: int) -> None:
        """Learn the features' encoding, and train the trees."""
        for doc in docs:
            doc["dep"]  # raises if there is no parse; any other feature may be absent
        gold = numpy.concatenate(labels)
        self.table = Table.fit(available(FEATURES, docs), docs, gold, top_words=TOP_WORDS)
        self.booster.fit(self.table.rows(docs), gold, n_labels)

    def predict(self, doc: Features) -> Floats:
        """Return probabilities of shape (words, labels)."""
        doc["dep"]  # a missing parse is the cause to name, though the tags are missing too
        return self.booster.predict(self.table.rows([doc]))

    def to_bytes(self) -> bytes:
        """Serialise the features' encoding and the trees."""
        return srsly.msgpack_dumps([asdict(self.table), self.booster.to_bytes()])

    def from_bytes(self, data: bytes) -> None:
        """Restore what `to_bytes` stored."""
        table, booster = srsly.msgpack_loads(data)
        self.table = Table(**table)
        self.booster.from_bytes(booster)

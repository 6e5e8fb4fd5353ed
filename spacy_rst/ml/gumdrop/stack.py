"""Stacked generalisation (Wolpert 1992), with the multitraining of GumDrop (Yu et al. 2019).

Each member is trained once a fold, and predicts the documents that were held out. The metalearner
learns only from such out-of-fold predictions, which show how each member does on new text.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from itertools import compress

import numpy
import srsly
from numpy.typing import NDArray
from tqdm import tqdm

from ...doc.versions import Versions
from ...errors import RstError
from ...evaluation.word_labels import f_score
from .features import Documents, Features, MissingAnnotation, available, joined
from .folds import assign_folds
from .metalearners import checked_metalearner, make_metalearner
from .pooling import fit_pool, pool
from .protocols import HEAD, STACK, Floats, GoldLabels, Member, Metalearner, WordLabels
from .table import Table
from .tasks import StackRecipe

VERSIONS = Versions("This stack")
TOP_WORDS = 100

Outputs = dict[str, Floats]  # what each member's `predict` returned for one document
Labelled = tuple[Documents, GoldLabels]


class Stack:
    """An ensemble of members under a metalearner. A lone member needs none, and is used as it is.

    task: what the stack labels.
    members: the base models, by name.
    metalearners: the names of the candidates to choose from, or None for the task's defaults.
    folds: the number of folds for the out-of-fold predictions.
    Raises RstError if there are fewer than two folds, or a member or a name is not valid, or if the
    only candidate's library is not installed.
    """

    metalearner: Metalearner  # the `chosen` candidate, once it is trained or loaded

    def __init__(
        self,
        task: StackRecipe,
        members: Mapping[str, Member],
        *,
        metalearners: Sequence[str] | None = None,
        folds: int = 5,
    ) -> None:
        if folds < 2:
            raise RstError(f"A stack needs at least 2 folds, not {folds}.")
        for name, member in members.items():
            if name in (HEAD, STACK):
                raise RstError(f"The name {name!r} is taken. Give the member another.")
            if not isinstance(member, Member):
                raise RstError(f"The member {name!r} lacks fit, predict, to_bytes or from_bytes.")
        self.task = task
        self.members = dict(members)
        self.folds = folds
        self.candidates = list(map(checked_metalearner, metalearners or task.metalearners))
        self.chosen = self.candidates[0]
        if len(self.candidates) == 1:  # of several, a stored stack needs only the one that it chose
            self.check_installed()
        self.is_fitted = False
        self.switches: list[str] = []
        self.table: Table | None = None
        self.weights: NDArray | None = None
        self.head_weights: NDArray | None = None

    def check_installed(self) -> None:
        """Raise RstError if training would need a metalearner whose library is not installed."""
        if len(self.members) > 1:
            for name in self.candidates:
                make_metalearner(name)

    def fit(
        self, docs: Documents, labels: GoldLabels, dev: Labelled | None = None
    ) -> list[Outputs]:
        """Train the members and the metalearner.

        dev: held-out documents and their labels, which choose the members' settings and the
            metalearner. Without them, the first fold does.
        Returns the members' out-of-fold outputs for each document.
        Raises RstError if the documents are unfit (see `assign_folds`), or lack what a member
        needs, or as `check_installed` does.
        """
        self.check_installed()
        folds = assign_folds(docs, labels, self.folds, self.task.name)
        self.switches = available(self.task.switches, docs)
        tuning = (docs, labels, *dev) if dev else _split(folds != 0, docs, labels)
        outputs: list[Outputs] = [{} for _ in docs]
        steps = len(self.members) * (self.folds + 1)
        with tqdm(total=steps, desc=f"{self.task.name} stack", unit="fit") as progress:
            for name, member in self.members.items():
                progress.set_postfix_str(name)
                with _naming(f"The member {name!r}"):
                    if hasattr(member, "tune"):
                        member.tune(*tuning)
                    for fold in [*range(self.folds), None]:
                        train_docs, train_labels, *_ = _split(folds != fold, docs, labels)
                        member.fit(train_docs, train_labels, self.task.n_labels)
                        for index in numpy.flatnonzero(folds == fold).tolist():
                            outputs[index][name] = self._predict_with(name, docs[index])
                        progress.update()
            if len(self.members) > 1:
                progress.set_postfix_str("metalearner")
                self.fit_metalearner(docs, labels, outputs, dev)
                progress.set_postfix_str(f"under {self.chosen}")
        self.is_fitted, self.head_weights = True, None
        return outputs

    def fit_metalearner(
        self,
        docs: Documents,
        labels: GoldLabels,
        outputs: Sequence[Outputs],
        dev: Labelled | None = None,
    ) -> None:
        """Train the metalearner on the members' `outputs`, and choose it if there are several."""
        gold = numpy.concatenate(labels)
        names = available(self.task.features, docs)
        self.table = Table.fit(names, docs, gold, top_words=TOP_WORDS)
        self.weights = fit_pool(self._probabilities(outputs), self._contexts(docs), gold)
        rows = self._rows(docs, outputs)
        if len(self.candidates) > 1 and dev:
            dev_rows = self._rows(dev[0], [self.member_outputs(doc) for doc in dev[0]])
            self._choose(rows, gold, dev_rows, numpy.concatenate(dev[1]))
            return
        if len(self.candidates) > 1:
            kept = self._row_folds(docs, labels) != 0
            self._choose(rows[kept], gold[kept], rows[~kept], gold[~kept])
        self.metalearner = make_metalearner(self.chosen)
        self.metalearner.fit(rows, gold, self.task.n_labels)

    def cross_predict(
        self, docs: Documents, labels: GoldLabels, outputs: Sequence[Outputs]
    ) -> list[Floats]:
        """Return the stack's out-of-fold probabilities for its training documents.

        outputs: the result of `fit`.
        Returns an array of shape (words, labels) for each document.
        """
        if len(self.members) == 1:
            return [self._probabilities([output])[0] for output in outputs]
        rows, gold = self._rows(docs, outputs), numpy.concatenate(labels)
        folds = self._row_folds(docs, labels)
        metalearner = make_metalearner(self.chosen)
        probabilities = numpy.empty((len(gold), self.task.n_labels), numpy.float32)
        for fold in range(self.folds):
            metalearner.fit(rows[folds != fold], gold[folds != fold], self.task.n_labels)
            probabilities[folds == fold] = metalearner.predict(rows[folds == fold])
        return numpy.split(probabilities, numpy.cumsum([len(doc) for doc in docs[:-1]]))

    def fit_head(self, docs: Documents, labels: GoldLabels, heads: Sequence[Floats]) -> None:
        """Weigh the transformer's head against the stack, on documents that neither has seen.

        The head cannot be an ordinary member: an encoder is too slow to train once a fold, and it
        memorises its training documents.

        heads: the head's probabilities for each document, of shape (words, labels).
        """
        stacked = [self.opinions(doc)[STACK] for doc in docs]
        both = [numpy.concatenate(stacked), numpy.concatenate(heads)]
        self.head_weights = fit_pool(both, self._contexts(docs), numpy.concatenate(labels))

    def member_outputs(self, doc: Features) -> Outputs:
        """Run each member on a document. Raises RstError if the stack is untrained."""
        if not self.is_fitted and self.table is None:
            raise RstError(f"The {self.task.name} stack is untrained. Initialize the pipeline.")
        return {name: self._predict_with(name, doc) for name in self.members}

    def opinions(self, doc: Features, head: Floats | None = None) -> dict[str, Floats]:
        """Return probabilities of shape (words, labels): each member's, and under STACK the final.

        head: the transformer head's probabilities, of the same shape. They are pooled with the
            metalearner's, and returned under HEAD.
        Raises RstError if the stack is untrained, or the Doc lacks an annotation that it needs.
        """
        if not len(doc):
            return {STACK: numpy.zeros((0, self.task.n_labels), numpy.float32)}
        outputs = [self.member_outputs(doc)]
        opinions = dict(zip(self.members, self._probabilities(outputs), strict=True))
        with _naming(f"The {self.task.name} metalearner"):
            if len(self.members) == 1:
                (stacked,) = opinions.values()
            else:
                stacked = self.metalearner.predict(self._rows([doc], outputs))
            if head is not None:
                opinions[HEAD] = head
                stacked = numpy.exp(pool([stacked, head], self._contexts([doc]), self.head_weights))
        return {**opinions, STACK: stacked}

    def to_bytes(self) -> bytes:
        """Serialise the members, the chosen metalearner and the pooling weights, without pickle."""
        state: dict = VERSIONS.stamped({"members": None})
        if self.is_fitted:
            state |= {
                "members": {name: member.to_bytes() for name, member in self.members.items()},
                "chosen": self.chosen,
                "metalearner": self.table and self.metalearner.to_bytes(),
                "table": self.table and asdict(self.table),
                "switches": self.switches,
                "weights": self.weights,
                "head_weights": self.head_weights,
            }
        return srsly.msgpack_dumps(state)

    def from_bytes(self, data: bytes) -> None:
        """Restore what `to_bytes` stored.

        Raises RstError if it has other members than this stack, or is in a later release's format,
        or if its metalearner's library is not installed.
        """
        state = VERSIONS.upgraded(srsly.msgpack_loads(data))
        if state["members"] is None:
            return
        if set(state["members"]) != set(self.members):
            raise RstError(
                f"The saved {self.task.name} stack has the members {', '.join(state['members'])}, "
                f"and the config lists {', '.join(self.members)}. Train it again."
            )
        self.members = {name: self.members[name] for name in state["members"]}  # in column order
        for name, member in self.members.items():
            member.from_bytes(state["members"][name])
        if state["table"]:
            self.table, self.chosen = Table(**state["table"]), state["chosen"]
            self.metalearner = make_metalearner(self.chosen)
            self.metalearner.from_bytes(state["metalearner"])
        self.switches, self.weights = state["switches"], state["weights"]
        self.head_weights = state["head_weights"]
        self.is_fitted = True

    def _predict_with(self, name: str, doc: Features) -> Floats:
        with _naming(f"The member {name!r}"):
            output = numpy.asarray(self.members[name].predict(doc), numpy.float32)
        if output.ndim != 2 or len(output) != len(doc) or output.shape[1] < self.task.n_labels:
            raise RstError(
                f"The member {name!r} answered with shape {output.shape}. The {self.task.name} "
                f"stack needs {len(doc)} rows, one a word, of {self.task.n_labels} probabilities."
            )
        return output

    def _choose(
        self, rows: Floats, gold: WordLabels, dev_rows: Floats, dev_gold: WordLabels
    ) -> None:
        """Train each candidate metalearner, and choose the one with the best F1 on the dev rows."""
        scores, metalearners = {}, {name: make_metalearner(name) for name in self.candidates}
        for name, metalearner in metalearners.items():
            metalearner.fit(rows, gold, self.task.n_labels)
            scores[name] = f_score([dev_gold], [metalearner.predict(dev_rows).argmax(1)])
        self.chosen = max(scores, key=scores.__getitem__)
        self.metalearner = metalearners[self.chosen]

    def _row_folds(self, docs: Documents, labels: GoldLabels) -> NDArray:
        """Return each word's fold, of shape (words,)."""
        folds = assign_folds(docs, labels, self.folds, self.task.name)
        return folds.repeat([len(doc) for doc in docs])

    def _probabilities(self, outputs: Sequence[Outputs]) -> list[Floats]:
        """Return each member's probabilities over all the documents, of shape (words, labels)."""
        return [
            numpy.concatenate([output[name][:, : self.task.n_labels] for output in outputs])
            for name in self.members
        ]

    def _contexts(self, docs: Documents) -> Floats:
        """Return the contexts for `pool`, of shape (words, 2 ** switches).

        A switch is a binary feature that the task names. There is a column for each subset of the
        switches, which is set where all of them are. The first, for the empty set, is always set.
        """
        contexts = numpy.ones((sum(map(len, docs)), 1), numpy.float32)
        for name in self.switches:
            contexts = numpy.hstack([contexts, contexts * joined(docs, name)[:, None]])
        return contexts

    def _rows(self, docs: Documents, outputs: Sequence[Outputs]) -> Floats:
        """Return the metalearner's table, of shape (words, columns).

        A row has the pooled log-probabilities, each member's output for the word and its two
        neighbours, and the word's features.
        """
        assert self.table is not None
        pooled = pool(self._probabilities(outputs), self._contexts(docs), self.weights)
        trigrams = []
        for output in outputs:
            columns = numpy.hstack([output[name][:, 1:] for name in self.members])
            padded = numpy.pad(columns, ((1, 1), (0, 0)))
            trigrams.append(numpy.hstack([columns, padded[:-2], padded[2:]]))
        return numpy.hstack([pooled, numpy.concatenate(trigrams), self.table.rows(docs)])


def _split(kept: NDArray, docs: Documents, labels: GoldLabels) -> list[list]:
    """Return the documents and labels for which `kept` is true, then the other two lists."""
    return [list(compress(part, mask)) for mask in (kept, ~kept) for part in (docs, labels)]


@contextmanager
def _naming(subject: str) -> Iterator[None]:
    """Start the message of a MissingAnnotation with the name of what needed the annotation."""
    try:
        yield
    except MissingAnnotation as missing:
        raise RstError(f"{subject} {missing}") from None

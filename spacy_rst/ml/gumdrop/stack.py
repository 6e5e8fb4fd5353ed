"""Stacked generalisation (Wolpert 1992), with the paper's multitraining.

The metalearner learns only from what members said about documents that they had not seen.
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
from .features import Features, MissingAnnotation, available, joined
from .folds import assign_folds
from .metalearners import make_metalearner
from .pooling import fit_pool, pool
from .protocols import Floats, Member, WordLabels
from .table import Table
from .tasks import StackRecipe

VERSIONS = Versions("This stack")
TOP_WORDS = 100
HEAD, STACK = "transformer", "stack"  # opinions beside the members'

Answers = dict[str, Floats]  # by member, for one document
Labelled = tuple[Sequence[Features], Sequence[WordLabels]]


class Stack:
    """Members under a metalearner. A lone member needs none, and answers for itself."""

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
        self.candidates = {
            name: make_metalearner(name) for name in metalearners or task.metalearners
        }
        self.chosen = next(iter(self.candidates))
        self.is_fitted = False
        self.switches: list[str] = []
        self.table: Table | None = None
        self.weights: NDArray | None = None
        self.head_weights: NDArray | None = None

    def fit(
        self, docs: Sequence[Features], labels: Sequence[WordLabels], dev: Labelled | None = None
    ) -> list[Answers]:
        """Returns the members' out-of-fold answers. Without `dev`, one fold makes the choices."""
        folds = assign_folds(docs, labels, self.folds, self.task.name)
        self.switches = available(self.task.switches, docs)
        tuning = (docs, labels, *dev) if dev else _split(folds != 0, docs, labels)
        answers: list[Answers] = [{} for _ in docs]
        steps = len(self.members) * (self.folds + 1)
        with tqdm(total=steps, desc=f"{self.task.name} stack", unit="fit") as progress:
            for name, member in self.members.items():
                progress.set_postfix_str(name)
                with _blaming(f"The member {name!r}"):
                    if hasattr(member, "tune"):
                        member.tune(*tuning)
                    for fold in [*range(self.folds), None]:
                        seen_docs, seen_labels, *_ = _split(folds != fold, docs, labels)
                        member.fit(seen_docs, seen_labels, self.task.n_labels)
                        for index in numpy.flatnonzero(folds == fold).tolist():
                            answers[index][name] = self._ask(name, docs[index])
                        progress.update()
            if len(self.members) > 1:
                progress.set_postfix_str("metalearner")
                self.fit_metalearner(docs, labels, answers, dev)
                progress.set_postfix_str(f"under {self.chosen}")
        self.is_fitted, self.head_weights = True, None
        return answers

    def fit_metalearner(
        self,
        docs: Sequence[Features],
        labels: Sequence[WordLabels],
        answers: Sequence[Answers],
        dev: Labelled | None = None,
    ) -> None:
        gold = numpy.concatenate(labels)
        names = available(self.task.features, docs)
        self.table = Table.fit(names, docs, gold, top_words=TOP_WORDS)
        self.weights = fit_pool(self._probabilities(answers), self._contexts(docs), gold)
        rows = self._rows(docs, answers)
        if len(self.candidates) > 1 and dev:
            dev_rows = self._rows(dev[0], [self.answers(doc) for doc in dev[0]])
            self._choose(rows, gold, dev_rows, numpy.concatenate(dev[1]))
            return
        if len(self.candidates) > 1:
            kept = self._row_folds(docs, labels) != 0
            self._choose(rows[kept], gold[kept], rows[~kept], gold[~kept])
        self.candidates[self.chosen].fit(rows, gold, self.task.n_labels)

    def cross_predict(
        self, docs: Sequence[Features], labels: Sequence[WordLabels], answers: Sequence[Answers]
    ) -> list[Floats]:
        """What the stack would say about its training documents if they were new to it."""
        if len(self.members) == 1:
            return [self._probabilities([answer])[0] for answer in answers]
        rows, gold = self._rows(docs, answers), numpy.concatenate(labels)
        folds = self._row_folds(docs, labels)
        metalearner = make_metalearner(self.chosen)
        probabilities = numpy.empty((len(gold), self.task.n_labels), numpy.float32)
        for fold in range(self.folds):
            metalearner.fit(rows[folds != fold], gold[folds != fold], self.task.n_labels)
            probabilities[folds == fold] = metalearner.predict(rows[folds == fold])
        return numpy.split(probabilities, numpy.cumsum([len(doc) for doc in docs[:-1]]))

    def fit_head(
        self, docs: Sequence[Features], labels: Sequence[WordLabels], heads: Sequence[Floats]
    ) -> None:
        """Weigh the transformer's head against the rest, on documents that neither has seen.

        An encoder is too slow to train once a fold, and remembers its training documents.
        """
        stacked = [self.opinions(doc)[STACK] for doc in docs]
        both = [numpy.concatenate(stacked), numpy.concatenate(heads)]
        self.head_weights = fit_pool(both, self._contexts(docs), numpy.concatenate(labels))

    def answers(self, doc: Features) -> Answers:
        if not self.is_fitted and self.table is None:
            raise RstError(f"The {self.task.name} stack is untrained. Initialize the pipeline.")
        return {name: self._ask(name, doc) for name in self.members}

    def opinions(self, doc: Features, head: Floats | None = None) -> dict[str, Floats]:
        """Each label's probability for each word: by member, then under STACK the final one."""
        if not len(doc):
            return {STACK: numpy.zeros((0, self.task.n_labels), numpy.float32)}
        answers = [self.answers(doc)]
        opinions = dict(zip(self.members, self._probabilities(answers), strict=True))
        with _blaming(f"The {self.task.name} metalearner"):
            if len(self.members) == 1:
                (stacked,) = opinions.values()
            else:
                stacked = self.candidates[self.chosen].predict(self._rows([doc], answers))
            if head is not None:
                opinions[HEAD] = head
                stacked = numpy.exp(pool([stacked, head], self._contexts([doc]), self.head_weights))
        return {**opinions, STACK: stacked}

    def to_bytes(self) -> bytes:
        state: dict = VERSIONS.stamped({"members": None})
        if self.is_fitted:
            state |= {
                "members": {name: member.to_bytes() for name, member in self.members.items()},
                "chosen": self.chosen,
                "metalearner": self.table and self.candidates[self.chosen].to_bytes(),
                "table": self.table and asdict(self.table),
                "switches": self.switches,
                "weights": self.weights,
                "head_weights": self.head_weights,
            }
        return srsly.msgpack_dumps(state)

    def from_bytes(self, data: bytes) -> None:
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
            self.candidates.setdefault(self.chosen, make_metalearner(self.chosen))
            self.candidates[self.chosen].from_bytes(state["metalearner"])
        self.switches, self.weights = state["switches"], state["weights"]
        self.head_weights = state["head_weights"]
        self.is_fitted = True

    def _ask(self, name: str, doc: Features) -> Floats:
        with _blaming(f"The member {name!r}"):
            answer = numpy.asarray(self.members[name].predict(doc), numpy.float32)
        if answer.ndim != 2 or len(answer) != len(doc) or answer.shape[1] < self.task.n_labels:
            raise RstError(
                f"The member {name!r} answered with shape {answer.shape}. The {self.task.name} "
                f"stack needs {len(doc)} rows, one a word, of {self.task.n_labels} probabilities."
            )
        return answer

    def _choose(
        self, rows: Floats, gold: WordLabels, dev_rows: Floats, dev_gold: WordLabels
    ) -> None:
        scores = {}
        for name, metalearner in self.candidates.items():
            metalearner.fit(rows, gold, self.task.n_labels)
            scores[name] = f_score([dev_gold], [metalearner.predict(dev_rows).argmax(1)])
        self.chosen = max(scores, key=scores.__getitem__)

    def _row_folds(self, docs: Sequence[Features], labels: Sequence[WordLabels]) -> NDArray:
        folds = assign_folds(docs, labels, self.folds, self.task.name)
        return folds.repeat([len(doc) for doc in docs])

    def _probabilities(self, answers: Sequence[Answers]) -> list[Floats]:
        return [
            numpy.concatenate([answer[name][:, : self.task.n_labels] for answer in answers])
            for name in self.members
        ]

    def _contexts(self, docs: Sequence[Features]) -> Floats:
        """Always on, then every combination of the switches."""
        contexts = numpy.ones((sum(map(len, docs)), 1), numpy.float32)
        for name in self.switches:
            contexts = numpy.hstack([contexts, contexts * joined(docs, name)[:, None]])
        return contexts

    def _rows(self, docs: Sequence[Features], answers: Sequence[Answers]) -> Floats:
        """The pooled answer, each member's at the word and its neighbours, and the features."""
        assert self.table is not None
        pooled = pool(self._probabilities(answers), self._contexts(docs), self.weights)
        trigrams = []
        for answer in answers:
            said = numpy.hstack([answer[name][:, 1:] for name in self.members])
            padded = numpy.pad(said, ((1, 1), (0, 0)))
            trigrams.append(numpy.hstack([said, padded[:-2], padded[2:]]))
        return numpy.hstack([pooled, numpy.concatenate(trigrams), self.table.rows(docs)])


def _split(kept: NDArray, docs: Sequence[Features], labels: Sequence[WordLabels]) -> list[list]:
    return [list(compress(part, mask)) for mask in (kept, ~kept) for part in (docs, labels)]


@contextmanager
def _blaming(subject: str) -> Iterator[None]:
    try:
        yield
    except MissingAnnotation as missing:
        raise RstError(f"{subject} {missing}") from None

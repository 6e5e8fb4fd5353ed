"""Keeping workers busy with a bounded number of batches, and results in the order of the input."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Protocol

from ..errors import RstError
from .items import Batch, Finished, Item, Result
from .job import Job

# Enough that the others go on while one worker is held up by a long document.
BATCHES_PER_WORKER = 4

Awaited = Callable[[], list[Result]]


class WorkerDiedError(Exception):
    """The process that had the batch ended, as when memory runs out."""


class Workers(Protocol):
    def count(self) -> int: ...

    def submit(self, job: Job, batch: Batch) -> Awaited:
        """Calling what this returns waits for the results, or raises WorkerDiedError."""


def run_here(job: Job, batches: Iterable[Batch]) -> Iterator[Finished]:
    return ((batch, job.run(batch)) for batch in batches)


def run_on(workers: Workers, job: Job, batches: Iterable[Batch]) -> Iterator[Finished]:
    pending: deque[tuple[Batch, Awaited]] = deque()

    def oldest() -> Finished:
        batch, awaited = pending.popleft()
        try:
            return batch, awaited()
        except WorkerDiedError:
            return batch, [_run_alone(workers, job, item) for item in batch]

    for batch in batches:
        pending.append((batch, workers.submit(job, batch)))
        while len(pending) > BATCHES_PER_WORKER * max(1, workers.count()):
            yield oldest()
    while pending:
        yield oldest()


def _run_alone(workers: Workers, job: Job, item: Item) -> Result:
    """A document is blamed only if it ends a worker by itself, and loading the model does not."""
    try:
        return workers.submit(job, [item])()[0]
    except WorkerDiedError:
        pass
    try:
        workers.submit(job, [])()
    except WorkerDiedError:
        raise RstError(
            "Workers die while they load the model. If memory is short, use fewer of them."
        ) from None
    cause = "its worker died, perhaps for lack of memory. Split the text, or use fewer workers."
    return Result(problem=item.failed(cause).problem)

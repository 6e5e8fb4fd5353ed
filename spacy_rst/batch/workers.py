"""Running batches on workers, with a bounded read-ahead and with results in the input's order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Protocol

from ..errors import RstError
from .items import Batch, Finished, Item, Result
from .job import Job

# Enough that the others go on while one worker is held up by a long document.
BATCHES_PER_WORKER = 4

PendingResults = Callable[[], list[Result]]


class WorkerDiedError(Exception):
    """Raised when the process that had a batch has ended, as it does when memory runs out."""


class Workers(Protocol):
    """A pool that runs batches: local processes, or a Dask cluster."""

    def count(self) -> int:
        """Return the number of workers that there are now."""

    def submit(self, job: Job, batch: Batch) -> PendingResults:
        """Start a batch, and return a function that waits for its results.

        That function raises WorkerDiedError if the batch's worker has died.
        """


def run_here(job: Job, batches: Iterable[Batch]) -> Iterator[Finished]:
    """Run the batches in this process, and yield each with its results."""
    return ((batch, job.run(batch)) for batch in batches)


def run_on(workers: Workers, job: Job, batches: Iterable[Batch]) -> Iterator[Finished]:
    """Run the batches on the workers, and yield each with its results, in the order given.

    Only BATCHES_PER_WORKER batches for each worker are read ahead, so the input may be endless. If
    a worker dies, the items of its batch are run again one by one.
    """
    pending: deque[tuple[Batch, PendingResults]] = deque()

    def oldest() -> Finished:
        batch, wait_for_results = pending.popleft()
        try:
            return batch, wait_for_results()
        except WorkerDiedError:
            return batch, [_run_alone(workers, job, item) for item in batch]

    for batch in batches:
        pending.append((batch, workers.submit(job, batch)))
        while len(pending) > BATCHES_PER_WORKER * max(1, workers.count()):
            yield oldest()
    while pending:
        yield oldest()


def _run_alone(workers: Workers, job: Job, item: Item) -> Result:
    """Run one item of a batch whose worker died.

    The document is blamed only if it kills a worker by itself, and loading the model does not.
    Raises RstError if loading does.
    """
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
    return Result(item.target, problem=item.failed(cause).problem)

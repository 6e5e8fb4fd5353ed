"""Workers on a Dask cluster. They receive texts and return bytes, so they need no shared disk."""

import asyncio
import logging
import warnings
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from typing import Any

from ..errors import RstError
from .items import Batch, Result
from .job import Job
from .workers import PendingResults, WorkerDiedError

CONNECT_SECONDS = 5


class Cluster:
    """The `Workers` of the Dask scheduler at an address.

    Raises RstError if Dask is not installed, or if no scheduler answers within CONNECT_SECONDS.
    """

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise RstError('--scheduler needs Dask: pip install "spacy-rst[cluster]".') from None
        for name in ("distributed", "distributed.client"):  # they log the errors that they raise
            logging.getLogger(name).setLevel(logging.CRITICAL)
        self._address = address
        self._had_workers = True
        try:
            asyncio.run(_check_scheduler(address))
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except Exception as error:  # the type depends on what is wrong with the address
            cause = str(error) or "timed out"
            raise RstError(
                f"No Dask scheduler answers at {address} ({cause}). Start one with "
                "`dask scheduler`, and give the address that it prints."
            ) from None
        if max(self._threads(), default=1) > 1:
            warnings.warn(
                "A worker parses on one thread, and some here have more. To use every core, "
                "start them with `dask worker --nworkers CORES --nthreads 1`.",
                stacklevel=2,
            )

    def count(self) -> int:
        """Return the number of workers that are connected now, and warn when it falls to 0."""
        count = len(self._threads())
        if self._had_workers and not count:
            warnings.warn(f"Waiting for a worker: `dask worker {self._address}`.", stacklevel=2)
        self._had_workers = count > 0
        return count

    def submit(self, job: Job, batch: Batch) -> PendingResults:
        """Send a batch to the scheduler, and return a function that waits for its results."""
        with self._errors_explained():
            # Dask would search a bare list of items for other tasks.
            future = self._client.submit(partial(job.run, batch), pure=False)
        return partial(self._results, future)

    def close(self) -> None:
        """Disconnect from the scheduler."""
        self._client.close()

    def _threads(self) -> list[int]:
        """Return the number of threads of each worker."""
        with self._errors_explained():
            return list(self._client.nthreads().values())

    def _results(self, future: Any) -> list[Result]:
        """Wait for a batch. If its worker is lost, Dask tries it a few more times."""
        with self._errors_explained():
            return future.result()

    @contextmanager
    def _errors_explained(self) -> Iterator[None]:
        """Turn Dask's errors into WorkerDiedError, or into an RstError that names a remedy."""
        from distributed import KilledWorker

        try:
            yield
        except RstError:
            raise
        except KilledWorker:
            raise WorkerDiedError from None
        except Exception as error:
            if isinstance(error, CancelledError) or self._client.status != "running":
                raise RstError(
                    f"The scheduler at {self._address} was lost. With --output, the same command "
                    "resumes the work."
                ) from None
            raise RstError(
                f"The cluster at {self._address} failed: {type(error).__name__}: {error} "
                "Its scheduler and workers need the same spacy-rst as this command."
            ) from None


async def _check_scheduler(address: str) -> None:
    """Raise an error unless a Dask scheduler answers at the address in time.

    A Client alone would wait for ever at a port that is open and sends nothing.
    """
    from distributed import Security, rpc

    security = Security().get_connection_args("client")
    async with asyncio.timeout(CONNECT_SECONDS), rpc(address, connection_args=security) as peer:
        if (kind := (await peer.identity())["type"]) != "Scheduler":
            raise RstError(f"it is a {kind}")

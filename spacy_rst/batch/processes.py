"""Worker processes on this machine.

Each has its own pipe. So one that dies loses only its own batch, and all of them end when the
command is killed. ProcessPoolExecutor guarantees neither.
"""

import multiprocessing
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from queue import SimpleQueue

from .items import Batch, Result
from .job import Job
from .workers import PendingResults, WorkerDiedError


class Processes:
    """A fixed number of local `Workers`. One that dies is replaced when it is next needed."""

    def __init__(self, count: int) -> None:
        # Ctrl-C is for the command to handle. Children inherit this while they still import.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            self._all = [_Process() for _ in range(count)]
        finally:
            signal.signal(signal.SIGINT, handler)
        self._idle: SimpleQueue[_Process] = SimpleQueue()
        for process in self._all:
            self._idle.put(process)
        self._callers = ThreadPoolExecutor(count)

    def count(self) -> int:
        """Return the number of workers."""
        return len(self._all)

    def submit(self, job: Job, batch: Batch) -> PendingResults:
        """Queue a batch for the next idle worker, and return a function that waits for it."""
        return self._callers.submit(self._run, job, batch).result

    def close(self) -> None:
        """Cancel the queued batches, and kill the workers."""
        self._callers.shutdown(wait=False, cancel_futures=True)
        for process in self._all:
            process.stop()
        self._callers.shutdown()

    def _run(self, job: Job, batch: Batch) -> list[Result]:
        process = self._idle.get()
        try:
            return process.run(job, batch)
        finally:
            self._idle.put(process)


class _Process:
    """One worker process, and this end of its pipe."""

    def __init__(self) -> None:
        self._is_stopped = False
        self._lock = threading.Lock()
        self._start()

    def run(self, job: Job, batch: Batch) -> list[Result]:
        with self._lock:
            if not (self._is_stopped or self._process.is_alive()):
                self._start()
        try:
            self._pipe.send((job, batch))
            answer = self._pipe.recv()
        except (EOFError, OSError):
            self._process.join()
            raise WorkerDiedError from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def stop(self) -> None:
        with self._lock:
            self._is_stopped = True
            self._process.kill()
        self._process.join()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")  # torch and CUDA do not survive a fork
        self._pipe, child_pipe = context.Pipe()
        self._process = context.Process(target=_serve, args=(child_pipe,), daemon=True)
        self._process.start()
        child_pipe.close()


def _serve(pipe: Connection) -> None:
    """Run in a worker: answer each job and batch with the results or the error, until the end."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, OSError):  # the command has ended
        while True:
            job, batch = pipe.recv()
            try:
                answer = job.run(batch)
            except Exception as error:
                answer = error
            pipe.send(answer)

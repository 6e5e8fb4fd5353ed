"""Workers on this machine.

Each has a pipe of its own. So one that dies takes only its own batch with it, and all end when
the command is killed; ProcessPoolExecutor gives neither.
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
from .workers import Awaited, WorkerDiedError


class Processes:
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
        return len(self._all)

    def submit(self, job: Job, batch: Batch) -> Awaited:
        return self._callers.submit(self._run, job, batch).result

    def close(self) -> None:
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
    def __init__(self) -> None:
        self._is_stopped = False
        self._changing = threading.Lock()
        self._start()

    def run(self, job: Job, batch: Batch) -> list[Result]:
        with self._changing:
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
        with self._changing:
            self._is_stopped = True
            self._process.kill()
        self._process.join()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")  # torch and CUDA do not survive a fork
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(far_end,), daemon=True)
        self._process.start()
        far_end.close()


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, OSError):  # the command has ended
        while True:
            job, batch = pipe.recv()
            try:
                answer = job.run(batch)
            except Exception as error:
                answer = error
            pipe.send(answer)

"""The journal: an SQLite file beside the output, with the finished batches of an unfinished run.

A batch is stored whole or not at all, together with a digest of its input. So a run may be killed
at any moment, and the next one reuses only results that it would compute again.
"""

import hashlib
import json
import sqlite3
import warnings
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path

import srsly

from ..errors import RstError
from .items import Batch, Finished, Result

JOURNAL_SUFFIX = ".resume"
JOURNAL_VERSION = 1

Settings = dict[str, object]  # JSON values, under the names that a message gives them
Run = Callable[[Iterable[Batch]], Iterable[Finished]]


class Journal:
    """The stored results of one run, by batch number. `open_journal` makes one."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def resume(self, batches: Iterable[Batch], run: Run) -> Iterator[Finished]:
        """Yield every batch with its results, and compute and store those that are missing.

        Stored results are used up to the first batch whose input has changed. The later ones are
        deleted, with a warning.
        run: the function that parses batches.
        """
        remaining, done = iter(batches), 0
        for batch in remaining:
            if (results := self._stored(done, batch)) is None:
                remaining = chain([batch], remaining)
                break
            yield batch, self._retried(done, batch, results, run)
            done += 1
        if self._database.execute("DELETE FROM batches WHERE number >= ?", [done]).rowcount:
            warnings.warn("The input has changed: it is parsed again from there on.", stacklevel=2)
        for number, (batch, results) in enumerate(run(remaining), done):
            self._store(number, batch, results)
            yield batch, results

    def results(self) -> Iterator[Result]:
        """Yield all stored results, in the order of the input."""
        for (packed,) in self._database.execute("SELECT results FROM batches ORDER BY number"):
            yield from _unpacked(packed)

    def is_empty(self) -> bool:
        """Tell whether no document has been parsed successfully.

        Failures are not work to keep, and must not stand in the way of a run with better options.
        """
        return all(result.problem for result in self.results())

    def _retried(self, number: int, batch: Batch, results: list[Result], run: Run) -> list[Result]:
        """Run again the documents that were read but failed, and return the updated results.

        The cause may have passed, as a lack of memory does.
        """
        failed = [i for i, item in enumerate(batch) if results[i].problem and not item.problem]
        if failed:
            [(_, retried)] = run([[batch[index] for index in failed]])
            for index, result in zip(failed, retried, strict=True):
                results[index] = result
            self._store(number, batch, results)
        return results

    def _store(self, number: int, batch: Batch, results: list[Result]) -> None:
        packed = zlib.compress(srsly.msgpack_dumps([tuple(result) for result in results]), 1)
        row = number, _digest(batch), packed
        self._database.execute("INSERT OR REPLACE INTO batches VALUES (?, ?, ?)", row)

    def _stored(self, number: int, batch: Batch) -> list[Result] | None:
        query = "SELECT results FROM batches WHERE number = ? AND digest = ?"
        row = self._database.execute(query, [number, _digest(batch)]).fetchone()
        return None if row is None else _unpacked(row[0])


@contextmanager
def open_journal(path: Path, settings: Settings) -> Iterator[Journal]:
    """Open or create the journal at `path`, and lock it until the block ends.

    The file is then deleted, unless the block raised an error and some document has been parsed.
    settings: what must be the same as in the run that the file records.
    Raises RstError if the settings differ, another run has the lock, or the file is unusable.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    is_needed = True
    try:
        with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as database:
            journal = _lock_and_check(database, path, settings)
            try:
                yield journal
                is_needed = False
            finally:
                is_needed = is_needed and not journal.is_empty()
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorname", None) == "SQLITE_BUSY":
            raise RstError(f"Another run is using {path}. Wait, or name another output.") from None
        remedy = "" if isinstance(error, sqlite3.OperationalError) else " Delete it to start over."
        raise RstError(f"{path}, which records the run's progress: {error}.{remedy}") from None
    finally:
        if not is_needed:
            path.unlink(missing_ok=True)


def _lock_and_check(database: sqlite3.Connection, path: Path, settings: Settings) -> Journal:
    """Lock the database, create its tables, and check that it is intact and has these settings."""
    database.execute("PRAGMA locking_mode = EXCLUSIVE")  # held until the process ends
    database.execute("BEGIN EXCLUSIVE")
    database.execute("CREATE TABLE IF NOT EXISTS run (settings)")
    database.execute(
        "CREATE TABLE IF NOT EXISTS batches (number INTEGER PRIMARY KEY, digest, results)"
    )
    journal = Journal(database)
    settings = {"version of spacy-rst": JOURNAL_VERSION, **settings}
    try:
        if journal.is_empty():
            database.execute("DELETE FROM batches")
            database.execute("DELETE FROM run")
            database.execute("INSERT INTO run VALUES (?)", [json.dumps(settings)])
        stored = dict(json.loads(database.execute("SELECT settings FROM run").fetchone()[0]))
        deque(journal.results(), maxlen=0)  # zlib checks each batch's sum
    except (TypeError, ValueError, zlib.error, sqlite3.OperationalError):
        raise sqlite3.DatabaseError("it is damaged") from None
    if changed := [name for name, value in settings.items() if stored.get(name) != value]:
        raise RstError(
            f"{path} holds an unfinished run that differs in: {', '.join(changed)}. "
            "Repeat that run's command to finish it, or delete the file to start over."
        )
    database.execute("COMMIT")
    return journal


def _digest(batch: Batch) -> bytes:
    """Hash the batch's input. Places are left out, since they hold paths as they were typed."""
    facts = [(i.id, i.kind, i.content, bool(i.problem), i.target, i.title) for i in batch]
    return hashlib.sha256(repr(facts).encode()).digest()


def _unpacked(packed: bytes) -> list[Result]:
    return [Result(*fields) for fields in srsly.msgpack_loads(zlib.decompress(packed))]

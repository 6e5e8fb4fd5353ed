"""The one rule by which every command writes a file, and what it may replace."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from ..errors import RstError
from ..formats.output import Inputs, is_device, replacing, write_whole
from ..formats.source import shown
from .own_output import is_own_output, is_sealed, seal


@dataclass(frozen=True)
class OutputFile:
    """A file that a command writes. Call `check` before the work, and `write` after it.

    kind: the kind of output, as `is_own_output` names it.
    force: the value of --force.
    """

    path: Path
    kind: str
    force: bool = False

    def check(self, inputs: Inputs) -> None:
        """Raise RstError unless the file may be written.

        An input or a read-only file never may. Without `force`, neither may a file that holds
        anything but this kind of output.
        """
        inputs.protect(self.path)
        if self._is_at_stake() and not is_own_output(self.path, self.kind):
            raise RstError(
                f"{shown(self.path)} is not this command's output, or has been changed since, and "
                "is kept. Name another output, or add --force to overwrite it."
            )

    def write(self, chunks: Iterable[bytes], has_failures: Callable[[], object] = bool) -> None:
        """Write the file whole, or else leave it as it was.

        has_failures: tells, once the chunks are written, whether any document was left out.
        Raises RstError if another run is writing the file, if `check` no longer passes, or if an
        output that lacks documents would replace a complete one without `force`.
        """
        if is_device(self.path):
            write_whole(self.path, chunks)
            return
        # The next run uses the same two names, and so clears what a killed one has left.
        target = self.path.resolve()
        stem = f".{hashlib.sha256(os.fsencode(target.name)).hexdigest()[:16]}"
        lock = target.with_name(f"{stem}.lock")
        with locked(lock, self.path), replacing(self.path, f"{stem}.part") as part:
            with part.open("xb") as file:
                file.writelines(chunks)
            self.check(Inputs())  # someone may have saved the file during a long run
            if has_failures() and self._is_at_stake() and not self._lacks_documents():
                raise RstError(
                    f"{shown(self.path)} is kept as it was, because some documents failed. Mend "
                    "them, or add --force to replace it with the others."
                )
            seal(part, self.kind, is_complete=not has_failures())

    def _is_at_stake(self) -> bool:
        return not self.force and self.path.is_file() and self.path.stat().st_size > 0

    def _lacks_documents(self) -> bool:
        return is_sealed(self.path, self.kind, is_complete=False)


@contextmanager
def locked(lock_file: Path, output: Path) -> Iterator[None]:
    """Keep other runs from writing `output` during the block, by a lock file that is then deleted.

    The lock ends with the process, so the file of a killed run stops no other.
    Raises RstError if another run has the lock.
    """
    lock_file.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(lock_file, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        remedy = "Wait, or name another output."
        raise RstError(f"Another run is writing {shown(output)}. {remedy}") from None
    except OSError as error:
        error.filename = str(output)
        raise
    try:
        yield
    finally:
        with suppress(OSError):  # on Windows, `release` deletes it
            lock_file.unlink()
        lock.release()

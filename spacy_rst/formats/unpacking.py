"""Unpacking gzip input within a limit, so that a small file cannot cost any time or memory."""

import gzip
import io
import zlib
from contextlib import suppress
from typing import IO, Any

MAX_UNPACKED = 100_000_000  # bytes
MAX_RATIO = 200  # far above that of prose. Gzip's best, on one repeated byte, is about 1,000.


class UnpackingLimitError(Exception):
    """Raised when a file unpacks to more than its limit. The message has the cause and a remedy."""


class Unpacked(io.RawIOBase):
    """The contents of a gzip file, as a stream that raises UnpackingLimitError past the limit.

    The limit is MAX_UNPACKED bytes. That much is tried at once, so that a file is refused before
    any of it is held or parsed.

    packed: the open file.
    is_streamed: whether the reader holds only one record at a time. The contents may then be of any
        size, as long as they are at most MAX_RATIO times the packed bytes, or come from a pipe.
    """

    def __init__(self, packed: IO[bytes], *, is_streamed: bool) -> None:
        self._packed, self._is_streamed = packed, is_streamed
        self._start()
        if packed.seekable():
            with suppress(gzip.BadGzipFile, EOFError, zlib.error):  # they recur in their place
                while self._size <= MAX_UNPACKED and self.read(2**20):
                    pass
            packed.seek(0)
            self._start()

    def readable(self) -> bool:
        """Return True."""
        return True

    def fileno(self) -> int:
        """Return the descriptor of the packed file, whose position shows the progress."""
        return self._packed.fileno()

    def readinto(self, buffer: Any) -> int:
        """Unpack the next bytes into `buffer`, and return their number."""
        count = self._gzip.readinto(buffer)
        self._size += count
        if self._size > MAX_UNPACKED:
            self._check_large_file()
        return count

    def _start(self) -> None:
        self._gzip, self._size = gzip.GzipFile(fileobj=self._packed), 0

    def _check_large_file(self) -> None:
        cause = f"it unpacks to more than the limit of {MAX_UNPACKED // 10**6} MB"
        if not self._is_streamed:
            remedy = "Unpack it, or keep a large corpus in JSONL or CSV."
            raise UnpackingLimitError(f"{cause}. {remedy}")
        if self._packed.seekable() and self._size > MAX_RATIO * self._packed.tell():
            ratio = f"and to over {MAX_RATIO} times its size"
            raise UnpackingLimitError(f"{cause}, {ratio}. If you trust it, unpack it first.")

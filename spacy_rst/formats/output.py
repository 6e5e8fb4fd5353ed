"""Writing files atomically and never over an input, and writing to standard output."""

import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ..errors import RstError
from ..text.display import UNPRINTABLE
from .source import STANDARD_INPUT

UNSAFE_IN_NAME = re.compile(r'[\x00-\x1f/\\:*?"<>|]|^\.')
MAX_NAME_BYTES = 200


def write_whole(path: Path, content: bytes | Iterable[bytes]) -> None:
    """Write a file atomically, and make its folders if they are missing.

    If anything fails, even while `content` is being produced, `path` stays as it was. A pipe or a
    device is written to directly, once all the content is ready.
    Raises RstError if `path` is a folder or is read-only.
    """
    chunks = [content] if isinstance(content, bytes) else content
    _check_writable(path)
    if is_device(path):
        whole = b"".join(chunks)
        with path.open("wb") as device:
            _send([whole], device, is_terminal=device.isatty())
        return
    with replacing(path, f".{secrets.token_hex(8)}.part") as part, part.open("xb") as file:
        file.writelines(chunks)


@contextmanager
def replacing(path: Path, part_name: str) -> Iterator[Path]:
    """Yield the path of a part-file to write, which replaces `path` if the block succeeds.

    part_name: the part-file's name in the folder of `path`. A file of that name is deleted first.
    """
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    part = target.with_name(part_name)
    try:
        part.unlink(missing_ok=True)
        yield part
        if target.exists():
            shutil.copymode(target, part)
        part.replace(target)
    except OSError as error:
        if error.filename in (None, str(part)):
            error.filename = str(path)
        raise
    finally:
        part.unlink(missing_ok=True)


def print_bytes(chunks: Iterable[bytes]) -> None:
    """Write each chunk to standard output at once. For a terminal, each must be text in UTF-8."""
    _send(chunks, sys.stdout.buffer, is_terminal=sys.stdout.isatty())


def is_device(path: Path) -> bool:
    """Tell whether the path is a pipe or a device, which can be written to but not replaced."""
    return path.exists() and not (path.is_file() or path.is_dir())


def file_name(identifier: object) -> str:
    """Turn a document's id into a safe file name.

    An id comes from a file's contents, so it must not be able to lead out of the output folder.
    """
    safe = UNSAFE_IN_NAME.sub("_", str(identifier)) or "_"
    return safe.encode(errors="replace")[:MAX_NAME_BYTES].decode(errors="ignore")


class Inputs:
    """The files that a command reads. They are recognised under any other name or link."""

    def __init__(self, paths: Iterable[Path] = ()) -> None:
        self._identities = set()
        for path in paths:
            with suppress(OSError):  # the reader reports it
                status = os.fstat(sys.stdin.fileno()) if path == STANDARD_INPUT else path.stat()
                self._identities.add(_identity(status))

    def protect(self, output: Path) -> None:
        """Raise RstError if `output` is one of the inputs, is a folder, or is read-only."""
        if output.is_file() and _identity(output.stat()) in self._identities:
            raise RstError(f"{output} is an input, and is never overwritten. Name another output.")
        _check_writable(output)


def _send(chunks: Iterable[bytes], stream: BinaryIO, *, is_terminal: bool) -> None:
    for chunk in chunks:
        stream.write(_without_controls(chunk) if is_terminal else chunk)
        stream.flush()


def _without_controls(chunk: bytes) -> bytes:
    """Put U+FFFD for each character that could drive a terminal. Tabs and line breaks stay."""
    text = chunk.decode(errors="replace").replace("\r\n", "\n")
    return UNPRINTABLE.sub(
        lambda match: match[0] if match[0] in "\t\n" else "\ufffd", text
    ).encode()


def _check_writable(path: Path) -> None:
    """Refuse a folder, and a read-only file, which renaming a part-file over it would replace.

    The file's mode is respected even for the root user.
    """
    if path.is_dir():
        raise RstError(f"{path} is a folder. Name a file to write.")
    if path.is_file() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise RstError(f"{path} is read-only. Name another output, or make it writable.")


def _identity(status: os.stat_result) -> tuple[int, int]:
    return status.st_dev, status.st_ino

"""Writing files atomically, and never over an input."""

import os
import re
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path

from ..errors import RstError

UNSAFE_IN_NAME = re.compile(r'[\x00-\x1f/\\:*?"<>|]|^\.')
MAX_NAME_BYTES = 200


def write_whole(path: Path, content: bytes | Iterable[bytes]) -> None:
    """Write a file atomically, and make its folders if they are missing.

    If anything fails, even while `content` is being produced, `path` stays as it was. A pipe or a
    device is written to directly, once all the content is ready.
    Raises RstError if `path` is a folder or is read-only.
    """
    chunks = [content] if isinstance(content, bytes) else content
    if path.is_dir():
        raise RstError(f"{path} is a folder. Name a file to write.")
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        path.write_bytes(b"".join(chunks))
        return
    _check_writable(path)
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with temporary.open("xb") as file:
            file.writelines(chunks)
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    except OSError as error:
        if error.filename in (None, str(temporary)):
            error.filename = str(path)
        raise
    finally:
        temporary.unlink(missing_ok=True)


def file_name(identifier: object) -> str:
    """Turn a document's id into a safe file name.

    An id comes from a file's contents, so it must not be able to lead out of the output folder.
    """
    safe = UNSAFE_IN_NAME.sub("_", str(identifier)) or "_"
    return safe.encode(errors="replace")[:MAX_NAME_BYTES].decode(errors="ignore")


class Inputs:
    """The files that a command reads. They are recognised under any other name or link."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._identities = {_identity(path) for path in paths if path.is_file()}

    def protect(self, output: Path) -> None:
        """Raise RstError if `output` is one of the inputs, or is read-only."""
        if output.is_file() and _identity(output) in self._identities:
            raise RstError(f"{output} is an input, and is never overwritten. Name another output.")
        _check_writable(output)


def _check_writable(path: Path) -> None:
    """Refuse a read-only file, which renaming a temporary file over it would replace.

    The file's mode is respected even for the root user.
    """
    if path.is_file() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise RstError(f"{path} is read-only. Name another output, or make it writable.")


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino

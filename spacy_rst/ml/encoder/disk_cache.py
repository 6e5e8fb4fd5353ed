"""A cache on disk for the encoders and vocabularies that have been prepared for quick loading.

An entry is a folder, named by a key that covers everything it was made from. It is written under
another name and then renamed, so it appears whole or not at all, even if several processes write
it at once. Its files are checked against their checksums each time that it is read.
"""

import json
import os
import shutil
import stat
import sys
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from huggingface_hub import constants

T = TypeVar("T")

LARGEST_SIZE = 2 * 10**9  # in bytes; beyond it, the entries used longest ago are deleted
CHECKSUMS = "checksums.json"
DRAFT_PREFIX = "draft-"
ABANDONED_AFTER = 3600  # seconds; a draft this old was left by a process that was killed
BLOCK_SIZE = 1 << 20


def cache_folder() -> Path:
    """Return the cache's folder, which is beside the downloads of the Hugging Face hub."""
    return Path(constants.HF_ASSETS_CACHE, "spacy-rst")


def has_entry(key: str) -> bool:
    """Tell whether an entry was stored under this key. Its contents are not checked."""
    with suppress(OSError):
        _check_private(cache_folder())
        return (cache_folder() / key).is_dir()
    return False


def read_through_cache(key: str, write: Callable[[Path], None], read: Callable[[Path], T]) -> T:
    """Return what `read` makes of the files that `write` puts in a folder.

    `write` is called only if the cache has no intact entry for the key. Where the cache cannot
    be used, because it is read-only, full or not private, the files go to a temporary folder.
    """
    # CTranslate2 raises RuntimeError if another process deletes the entry while it is read.
    with suppress(OSError, RuntimeError):
        return read(_entry(key, write))
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:  # Windows keeps mapped files
        write(Path(folder))
        return read(Path(folder))


def _entry(key: str, write: Callable[[Path], None]) -> Path:
    """Return the folder of an intact entry for the key, which is written first if need be."""
    root = cache_folder()
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    _check_private(root)
    entry = root / key
    if entry.exists() and not _is_intact(entry):
        _delete(entry)
    if not entry.exists():
        with TemporaryDirectory(prefix=DRAFT_PREFIX, dir=root) as folder:
            draft = Path(folder, key)
            draft.mkdir()
            write(draft)
            (draft / CHECKSUMS).write_bytes(_checksums(draft))
            with suppress(OSError):  # another process was first, and its entry is as good
                draft.rename(entry)
        _prune(root, entry)
    with suppress(OSError):  # a read-only cache can still be read
        os.utime(entry)
    return entry


def _check_private(root: Path) -> None:
    """Refuse a folder in which another user could put an entry. Windows has no such modes."""
    if sys.platform != "win32":
        status = root.stat()
        if status.st_uid != os.geteuid() or status.st_mode & (stat.S_IWGRP | stat.S_IWOTH):
            raise PermissionError(f"Another user can write to {root}.")


def _is_intact(entry: Path) -> bool:
    with suppress(OSError):
        return (entry / CHECKSUMS).read_bytes() == _checksums(entry)
    return False


def _checksums(folder: Path) -> bytes:
    """List each file's size and CRC-32. The folder's name is included, as that is the key."""
    files = {}
    for path in sorted(folder.iterdir()):
        if path.name != CHECKSUMS:
            checksum = 0
            with path.open("rb") as file:
                while block := file.read(BLOCK_SIZE):
                    checksum = zlib.crc32(block, checksum)
                files[path.name] = [file.tell(), checksum]
    return json.dumps({folder.name: files}).encode()


def _prune(root: Path, newest: Path) -> None:
    """Delete abandoned drafts, and the least recently used entries that exceed the size limit."""
    with suppress(OSError):  # another process is pruning too
        size = 0
        for path in sorted(root.iterdir(), key=lambda path: -path.stat().st_mtime):
            if path.name.startswith(DRAFT_PREFIX):
                if time.time() - path.stat().st_mtime > ABANDONED_AFTER:
                    _delete(path)
                continue
            size += sum(file.stat().st_size for file in path.glob("*"))
            if size > LARGEST_SIZE and path != newest:
                _delete(path)


def _delete(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink()

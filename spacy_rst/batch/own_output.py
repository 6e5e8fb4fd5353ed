"""Telling a command's earlier output from a user's file.

Most kinds of output begin as nothing else does. Treebank files do not: an annotator's .rs3 looks
just like the draft that it was made from, and their formats have no room for a mark. So a command
also seals each file that it writes, with a checksum in the last digits of its modification time.
That needs no second file, and any edit breaks the seal. So does a plain copy, or a file system with
coarse times, and then the file is taken for the user's, which is the safe mistake.
"""

import gzip
import os
import re
import time
import zlib
from contextlib import suppress
from pathlib import Path

from ..formats.source import is_gzip

TICK = 100  # nanoseconds, the finest time that Windows stores
SEAL_SPAN = 100_000 * TICK  # a seal sets a file's time back by less than this
HEAD_BYTES = 10_000

_BOM = r"(\xef\xbb\xbf)"
_NAMED = r'\{"document": "([^"\\]|\\.)*", '
_RECORDS = r'\[?\s*\{\s*"format": "spacy-rst"'
_REPORT = r'\{\s*"version": \d+,\s*'
# How the bytes of a file begin, for each kind of output that can be told by that.
BEGINNINGS = {
    "tree": r"(# .*\n\n?|\[1\] .*\n\n(?=# ))*\[1-\d+\]\n\xe2\x94",
    "json": _RECORDS,
    "jsonl": _RECORDS,
    "page": r'<!DOCTYPE html>(\s*<[^>]*>){,5}\s*<meta name="generator" content="spacy-rst">',
    "svg": r'<svg [^>]* direction="ltr" text-anchor="middle" font-family="Helvetica, Arial, sans',
    "latex": r"% An RST diagram by spacy-rst\.",
    "chunks": rf"{_BOM}?document,start,end,headings,text[,\r]|"
    rf'{_NAMED}"start": \d+, "end": \d+, "headings": ',
    "relations": rf'{_BOM}?document,name,nuclearity,score,|{_NAMED}"name": ".*?", "nuclearity": ',
    # Summaries are not here, since those that people write have the same two columns. Nor are
    # the files of `evaluate` and tables in LaTeX, which authors go on to edit for their papers.
    "stats": rf'{_REPORT}"skipped": \d+,\s*"documents"|{_BOM}(Folder,relation,NS,|'
    r"Folder,documents,EDUs,|Document,EDUs,tokens,depth|To look at,problem,)",
    "comparison": rf'{_REPORT}"documents": \d+,\s*"skipped"|{_BOM}(Document,kind,A has it,|'
    r"Document,EDUs of A,|Agreement,kappa,observed,|Confusion,A,B,count)",
}


def is_own_output(path: Path, kind: str) -> bool:
    """Tell whether a file is this kind of output, by its seal or by how it begins.

    kind: a key of BEGINNINGS, or the name of a file format.
    """
    return any(is_sealed(path, kind, is_complete=c) for c in (True, False)) or begins_as(path, kind)


def begins_as(path: Path, kind: str) -> bool:
    """Tell whether a file begins as only this kind of output does."""
    if kind in BEGINNINGS:
        opener = gzip.open if is_gzip(path) else open
        with suppress(OSError, EOFError, zlib.error), opener(path, "rb") as file:
            return bool(re.match(BEGINNINGS[kind].encode(), file.read(HEAD_BYTES)))
    return False


def seal(path: Path, kind: str, *, is_complete: bool) -> None:
    """Mark a file that has just been written as this kind of output.

    is_complete: whether it holds every document of the input, because none failed.
    """
    now = time.time_ns()
    moment = now - (now - _checksum(path, kind, is_complete)) % SEAL_SPAN
    with suppress(OSError):  # some network drives let no time be set
        os.utime(path, ns=(now, moment))


def is_sealed(path: Path, kind: str, *, is_complete: bool) -> bool:
    """Tell whether a file is unchanged since `seal` was called with these arguments."""
    return path.stat().st_mtime_ns % SEAL_SPAN == _checksum(path, kind, is_complete)


def _checksum(path: Path, kind: str, is_complete: bool) -> int:
    return zlib.crc32(f"{kind} {is_complete} {path.stat().st_size}".encode()) * TICK % SEAL_SPAN

"""Naming the file that keeps a model from loading."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy
import spacy
import srsly

from ..errors import RstError

# How spaCy stores each part of a pipeline.
READERS: dict[str, Callable[[Path], object]] = {
    "config.cfg": lambda path: spacy.util.load_config(path)["components"],
    **dict.fromkeys(["meta.json", "strings.json", "vectors.cfg", "cfg"], srsly.read_json),
    **dict.fromkeys(["model", "tokenizer", "key2row", "lookups.bin"], srsly.read_msgpack),
    "vectors": numpy.load,
}


@contextmanager
def naming_corrupt_files(folder: Path) -> Iterator[None]:
    """If loading fails and a file of the model cannot be decoded, that is the error."""
    try:
        yield
    except Exception:
        for path in sorted(folder.rglob("*")):
            if path.name in READERS and path.is_file() and not _can_read(path):
                raise RstError(
                    f"{path} is damaged or cut short. Install or copy the model again."
                ) from None
        raise


def _can_read(path: Path) -> bool:
    try:
        READERS[path.name](path)
    except Exception:  # each decoder has its own
        return False
    return True

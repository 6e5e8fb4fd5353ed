"""Finding the corrupt file that keeps a model from loading."""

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
    """If the block fails, look for a file in the model's folder that cannot be decoded.

    Raises RstError with that file's name or, if there is none, the original error.
    """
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
    except Exception:  # each decoder raises its own type
        return False
    return True

"""Reading and writing files and folders, each file in the format that its extension names."""

import errno
import os
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ..doc.annotations import get_meta, update_meta
from ..doc.copies import check_not_lost
from ..errors import RstError
from .output import write_whole
from .source import Source, shown
from .table import FORMATS, format_of, has_format


def read(
    path: str | os.PathLike[str], *, nlp: Language | None = None, encoding: str | None = None
) -> list[Doc]:
    """Read the documents of a file, or of all files in and below a folder in order of their names.

    A document without an id gets one from its file's name.

    nlp: gives the Docs their vocabulary and tokens. None of its components run. The default is
        blank English.
    encoding: overrides UTF-8, and the encoding that an XML file declares.
    Raises RstError if a file is broken or of an unknown format, and FileNotFoundError if `path`
    does not exist.
    """
    check_encoding(encoding)
    sources = (Source(file, nlp, encoding) for file in list_files(Path(path)))
    return [doc for source in sources for doc in _read_file(source)]


def write(docs: Doc | Iterable[Doc], path: str | os.PathLike[str]) -> None:
    """Write one Doc, or several, in the format that the extension of `path` names.

    The file is replaced only once it is complete. A warning lists the annotations that the format
    cannot hold.
    Raises RstError if the format is unknown, needs a layer that a Doc lacks, or holds one document
    and is given another number of them.
    """
    format = format_of(Path(path))
    dropped: dict[str, None] = {}

    def checked() -> Iterator[Doc]:
        for doc in [docs] if isinstance(docs, Doc) or not isinstance(docs, Iterable) else docs:
            if not isinstance(doc, Doc):
                raise RstError(f"write() takes a Doc or several, not {type(doc).__name__}.")
            check_not_lost(doc)
            dropped.update(dict.fromkeys(format.dropped(doc)))
            yield doc

    write_whole(Path(path), format.serialize(checked()))
    warn_dropped(dropped)


def list_files(path: Path) -> list[Path]:
    """Return the path of a file itself, or the files of a known format that `walk_files` finds.

    Raises FileNotFoundError if the path does not exist, and RstError if a folder has no such file.
    """
    if not path.exists():
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(path))
    if not path.is_dir():
        return [path]
    if files := list(filter(has_format, walk_files(path))):
        return files
    raise RstError(f"{path} holds no file of a known format: .{', .'.join(FORMATS)}.")


def walk_files(root: Path) -> list[Path]:
    """Return the files in and below a folder, sorted by path.

    Hidden files and folders are left out, and so is an .edus file that accompanies a .dis file.
    """
    files, entered = [], [root.resolve()]
    for folder, subfolders, names in os.walk(root, onerror=_raise, followlinks=True):
        visible = sorted(name for name in subfolders if not name.startswith("."))
        subfolders[:] = [name for name in visible if _is_new(Path(folder, name), entered)]
        files += [Path(folder, name) for name in names if not name.startswith(".")]
    # RST-DT and MEGA-DT repeat each tree's leaves in an .edus file.
    duplicates = {
        folder / file.stem
        for file in files
        if file.suffix.lower() == ".dis"
        for folder in (file.parent, file.parent.parent / "edus")
    }
    return sorted(
        f for f in files if f.suffix.lower() != ".edus" or f.with_suffix("") not in duplicates
    )


def warn_dropped(names: Iterable[str]) -> None:
    """Issue one warning that lists what a conversion dropped, if it dropped anything."""
    if listed := ", ".join(dict.fromkeys(names)):
        warnings.warn(f"Dropped in this conversion: {listed}.", stacklevel=3)


def check_encoding(encoding: str | None) -> None:
    """Raise RstError if Python does not know the encoding. None stands for UTF-8."""
    try:
        "-".encode(encoding or "utf-8")
    except LookupError:
        raise RstError(f"Unknown encoding {encoding!r}. Try utf-8, cp1252 or utf-16.") from None


def _read_file(source: Source) -> list[Doc]:
    docs = format_of(source.path).read(source)
    stem = Path(shown(source.path)).stem
    for number, doc in enumerate(docs, 1):
        if get_meta(doc).get("id") is None:
            update_meta(doc, id=stem if len(docs) == 1 else f"{stem}-{number}")
    return docs


def _is_new(folder: Path, entered: list[Path]) -> bool:
    """Tell whether to enter a folder, and add the target of a link to `entered`.

    A link is skipped, with a warning, if it would lead in a circle or to files that are read
    anyway.
    """
    if not folder.is_symlink():
        return True
    target = folder.resolve()
    if any(target.is_relative_to(other) or other.is_relative_to(target) for other in entered):
        warnings.warn(f"Skipped {folder}: it links back into, or above, the input.", stacklevel=2)
        return False
    entered.append(target)
    return True


def _raise(error: OSError) -> None:
    raise error

"""Reading and writing files and folders, in the formats that extensions name; reading strings."""

import errno
import os
import reprlib
import warnings
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..doc.annotations import get_meta, update_meta
from ..doc.blocks import get_blocks, mark_paragraphs
from ..doc.copies import check_not_lost
from ..errors import RstError
from ..text.tokens import tokenize
from . import jsonl
from .documents.csv_rows import CSV_SUFFIXES, csv_records
from .documents.kinds import DOCUMENTS, REFUSED, WORD_LOCK, read_document
from .documents.text_files import MARKDOWN_SUFFIXES, read_text
from .exports import (
    XML_SUFFIXES,
    document_name,
    drafts_beside,
    is_export,
    warn_if_corrected,
    without_drafts,
)
from .output import write_whole
from .source import Source, shown, without_gzip
from .table import FORMATS, Reader, format_of
from .treebanks import rs3
from .treebanks.spacing import bare

TEXT_SUFFIXES = (".txt", *MARKDOWN_SUFFIXES, *DOCUMENTS)


def read(
    path: str | os.PathLike[str], *, nlp: Language | None = None, encoding: str | None = None
) -> list[Doc]:
    """Read a treebank file, a document or a text, or all such files in and below a folder.

    A folder that has treebank files gives only those, and rstWeb's exports in place of the drafts
    that they correct. A Doc without an id gets one from its file's name.

    nlp: gives the Docs their vocabulary and tokens. None of its components run. The default is
        blank English.
    encoding: overrides UTF-8, and the encoding that a file declares.
    Raises RstError if a file is broken or of an unknown format, and FileNotFoundError if `path`
    does not exist.
    """
    check_encoding(encoding)
    path = Path(path)
    sources = (Source(file, nlp, encoding) for file in list_files(path, or_texts=True))
    return [doc for source in sources for doc in _read_file(_read_any, source)]


def read_treebank_file(
    path: Path,
    *,
    nlp: Language | None = None,
    encoding: str | None = None,
    original: tuple[str, ...] = (),
) -> list[Doc]:
    """Read one file as `read` does, but raise RstError unless its format is a treebank's.

    original: as for `Source`. By default, an export has the paragraphs of the draft beside it.
    """
    return _read_file(format_of(path).read, Source(path, nlp, encoding, original=original))


def read_paragraphs(path: Path, encoding: str | None = None) -> list[tuple[str, ...]]:
    """Return the paragraphs of each document of any file, as `Source.original` takes them."""
    source = Source(path, encoding=encoding)
    with warnings.catch_warnings(action="ignore"):  # only its text is wanted
        if path.suffix.lower() in XML_SUFFIXES:
            return [tuple(rs3.read_paragraphs(source))]
        documents = ((bare(block.text) for block in get_blocks(doc)) for doc in _read_any(source))
        return [tuple(filter(None, paragraphs)) for paragraphs in documents]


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
        for doc in checked_docs(docs):
            dropped.update(dict.fromkeys(format.dropped(doc)))
            yield doc

    write_whole(Path(path), format.serialize(checked()))
    warn_dropped(dropped)


def loads(text: str, format: str, *, nlp: Language | None = None) -> list[Doc]:
    """Read the documents of a string, as `read` reads those of a file.

    format: the name of any file format but "spacy". Case and a leading dot do not matter.
    nlp: as for `read`.
    Raises RstError if the format is unknown, or if the text is malformed.
    """
    if not isinstance(text, str):
        raise RstError(
            f"loads() takes a string, not {type(text).__name__}. Use read() for a path, and decode "
            "bytes first."
        )
    if _plain_name(text) in FORMATS and _plain_name(str(format)) not in FORMATS:
        raise RstError('The text comes first, and then the format, as in loads(text, "json").')
    name = text_format_name(format, FORMATS)
    return FORMATS[name].read(Source.of_string(text, name, nlp))


def checked_docs(docs: Doc | Iterable[Doc]) -> Iterator[Doc]:
    """Yield the one Doc, or the several, that a user has given.

    Raises RstError at anything else, and at a copy that has lost its annotations.
    """
    is_one = isinstance(docs, Doc | Span | str | bytes | dict) or not isinstance(docs, Iterable)
    for doc in [docs] if is_one else docs:
        if not isinstance(doc, Doc):
            raise RstError(f"Expected a Doc or several, not {type(doc).__name__}.")
        check_not_lost(doc)
        yield doc


def text_format_name(format: object, names: Iterable[str]) -> str:
    """Return the one of `names` that a user means by `format`, which may be ".RS3" for "rs3".

    Raises RstError if it is none of them, or is "spacy", which is not text.
    """
    choices = [name for name in names if name != "spacy"]
    name = _plain_name(format) if isinstance(format, str) else None
    if name == "spacy":
        raise RstError(
            'The format "spacy" is not text. Use "json", or spaCy\'s DocBin for bytes, or read() '
            "and write() for a file."
        )
    if name is None or name not in choices:
        given = reprlib.repr(format) if isinstance(format, str) else f"({type(format).__name__})"
        raise RstError(f"Unknown format {given}. Choose from: {', '.join(choices)}.")
    return name


def list_files(path: Path, *, or_texts: bool = False) -> list[Path]:
    """Return the path of a file itself, or the files of a known format that `walk_files` finds.

    Of a draft and rstWeb's export of it, only the export is listed.

    or_texts: whether a folder without such files gives its texts and documents.
    Raises FileNotFoundError if the path does not exist, and RstError if a folder has no such file
    or if it is unclear which export is meant.
    """
    if not path.exists():
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(path))
    if not path.is_dir():
        warn_if_corrected(path)
        return [path]
    found, texts = walk_files(path), TEXT_SUFFIXES if or_texts else ()
    for suffixes in ([f".{name}" for name in FORMATS], texts):
        if files := [file for file in found if _has_suffix(file, suffixes)]:
            return without_drafts(files)
    known = ", ".join([*(f".{name}" for name in FORMATS), *texts])
    raise RstError(f"{path} holds no file of a known format: {known}.")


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


def _has_suffix(file: Path, suffixes: Container[str]) -> bool:
    return file.suffix.lower() in suffixes and not file.name.startswith(WORD_LOCK)


def _read_any(source: Source) -> list[Doc]:
    suffix = without_gzip(source.path).suffix.lower()
    if suffix in DOCUMENTS:
        return [jsonl.doc_from_json(read_document(source, suffix), source.nlp)]
    if suffix in CSV_SUFFIXES:
        return jsonl.read(partial(csv_records, text_field="text", id_field="id"), source)
    if suffix in (".txt", *MARKDOWN_SUFFIXES, *REFUSED):
        text, paragraphs = read_text(source, suffix)
        mark_paragraphs(doc := tokenize(text, source.nlp), paragraphs)
        return [doc]
    if suffix in (".json", ".jsonl"):
        return FORMATS[suffix[1:]].read(source)
    return format_of(source.path).read(source)


def _read_file(read: Reader, source: Source) -> list[Doc]:
    """Read a file's Docs, each with an id. An export gets its draft's name and paragraphs."""
    if is_export(source.path):
        [doc] = read(replace(source, original=source.original or _draft_paragraphs(source.path)))
        update_meta(doc, id=shown(Path(document_name(source.path))))
        return [doc]
    docs = read(source)
    for number, doc in enumerate(docs, 1):
        if get_meta(doc).get("id") is None:
            update_meta(doc, **source.default_id(number if len(docs) > 1 else None))
    return docs


def _draft_paragraphs(export: Path) -> tuple[str, ...]:
    """Return the paragraphs of the first draft beside an export that has several."""
    for draft in drafts_beside(export):
        with suppress(RstError, OSError):  # the export is whole without it
            if len(paragraphs := read_paragraphs(draft)[0]) > 1:
                return paragraphs
    return ()


def _plain_name(format: str) -> str:
    return format.lower().removeprefix(".")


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

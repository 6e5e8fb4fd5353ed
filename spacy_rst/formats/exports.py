"""Telling rstWeb's exports from the drafts that they correct.

rstWeb exports the file NAME.rs4 as PROJECT_NAME.rs4_USER.rs3, without any brackets. All three parts
may hold underscores, so a name only gives candidates, and the text decides between them.
"""

import os
import re
import time
import unicodedata
import warnings
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from ..errors import RstError
from .source import Source
from .treebanks import rs3
from .treebanks.spacing import bare

XML_SUFFIXES = (".rs3", ".rs4")
DRAFT_SUFFIXES = (*XML_SUFFIXES, ".edus", ".txt", ".md")  # of several drafts, the first is the best
IMPORTED = re.compile(r"(?<=.)\.(?:rs[34]|edus|txt|md|xml)_(?=.)", re.IGNORECASE)
SHINGLE = 8  # texts are compared by their runs of this many characters
SETTLED = 3  # seconds, after which any change to a folder shows in its modification time

Index = Mapping[str, Sequence[Path]]  # files by the `name_key` of their stem


def is_export(file: Path) -> bool:
    """Tell whether a file is named as rstWeb names its exports."""
    return file.suffix.lower() in XML_SUFFIXES and bool(IMPORTED.search(file.stem))


def without_drafts(files: Sequence[Path]) -> list[Path]:
    """Return the files of a folder without those that an export among them corrects.

    A warning counts the drafts that are left out, and those that have no export.
    Raises RstError if it is unclear which file an export corrects, or which export is meant.
    """
    exports = list(filter(is_export, files))
    if not exports:
        return list(files)
    everywhere, by_folder = _index(files), defaultdict(list)
    for file in files:
        by_folder[file.parent].append(file)
    near = {folder: _index(inside) for folder, inside in by_folder.items()}
    drafts = {e: _drafts(e, near[e.parent]) or _drafts(e, everywhere) for e in exports}
    corrected = {draft: export for export, found in drafts.items() for draft in found}
    _check_one_each({e: found for e, found in drafts.items() if e not in corrected})
    kept = [file for file in files if file not in corrected]
    if corrected:
        draft, export = next(iter(corrected.items()))
        more = f", and likewise for {len(corrected) - 1:,} more" if len(corrected) > 1 else ""
        warnings.warn(f"{export} is read in place of {draft}{more}.", stacklevel=2)
        rest = [f for f in kept if f.suffix.lower() in XML_SUFFIXES and not is_export(f)]
        if rest:
            message = f"Files without an export, which are read as they are: {len(rest):,}"
            warnings.warn(f"{message}, such as {rest[0]}.", stacklevel=2)
    return kept


def uncorrected_drafts(files: Sequence[Path]) -> set[Path]:
    """Return the files that have no export, in folders where other drafts have theirs."""
    trees = [file for file in files if file.suffix.lower() in XML_SUFFIXES]
    rest = {file for file in trees if not is_export(file)}
    folders = {file.parent for file in rest}
    drafts = (draft for file in trees if file.parent in folders for draft in drafts_beside(file))
    in_work = {draft.parent for draft in drafts if draft.suffix.lower() in XML_SUFFIXES}
    return {file for file in rest if file.parent in in_work}


def warn_if_corrected(file: Path) -> None:
    """Warn if the user has named a draft, although its export lies beside it."""
    if file.suffix.lower() in XML_SUFFIXES and file.is_file():
        index, exports = _folder(file.parent)
        for export in exports.get(name_key(file.stem), ()):
            if file in _drafts(export, index):
                message = f"{file} is read as it is, although {export} corrects it."
                warnings.warn(message, stacklevel=2)


def drafts_beside(file: Path) -> list[Path]:
    """Return the files in its own folder that an export corrects, the best first.

    There are none for a file that is no export.
    Raises RstError if several documents fit.
    """
    return _drafts(file, _folder(file.parent)[0]) if is_export(file) else []


def document_name(file: Path) -> str:
    """Return the name of a file's document, which is the file's stem unless it is an export.

    An export has the name of the draft beside it, or else its own without the user's part. That
    part stays where it alone tells two files apart, as in "story.txt_1" and "story.txt_2".
    """
    if not is_export(file):
        return file.stem
    if drafts := [draft for draft in drafts_beside(file) if not is_export(draft)]:
        return drafts[0].stem
    name = _imported_name(file)
    similar = _folder(file.parent)[1].get(name_key(name), ())
    has_twin = any(other.stem != file.stem and _imported_name(other) == name for other in similar)
    return file.stem if has_twin else name


def possible_names(name: str) -> list[str]:
    """Return the keys of a name and of all that is left of it without a project, longest first."""
    parts = name_key(name).split("_")
    return ["_".join(parts[first:]) for first in range(len(parts))]


def name_key(name: str) -> str:
    """Return a name in the form that it has both before and after rstWeb."""
    return re.sub(r"[][(){}]", "", unicodedata.normalize("NFC", name)).replace(" ", "_")


def are_alike(text: str, other: str) -> bool:
    """Tell whether two texts without whitespace are the same, but for some corrections."""
    a, b = ({t[at : at + SHINGLE] for at in range(len(t))} for t in (text, other))
    return 2 * len(a & b) >= len(a | b)


def _drafts(export: Path, index: Index) -> list[Path]:
    """Return the indexed files that an export corrects: by name, and then by text.

    An earlier export that was imported again is one of them.
    """
    named = [file for name in _draft_names(export) for file in index.get(name, ())]
    if not named:
        return []
    text, texts = _text(export), {file: _text(file) for file in named}
    whole_name = name_key(_imported_name(export))
    earlier = [file for file in named if is_export(file) and texts[file] == text]
    named = [file for file in named if file not in earlier]
    # A file that cannot be read may be the draft, and so may one that has the export's whole name.
    drafts = (
        [file for file in named if text and texts[file] == text]
        or [file for file in named if _may_be_alike(text, texts[file])]
        or [file for file in named if name_key(file.stem) == whole_name]
    )
    if len(names := {file.stem: file for file in drafts if not is_export(file)}) > 1:
        first, second, *_ = names.values()
        raise RstError(f"It is unclear whether {export} corrects {first} or {second}. Move one.")
    return sorted(drafts + earlier, key=lambda file: DRAFT_SUFFIXES.index(file.suffix.lower()))


def _imported_name(export: Path) -> str:
    return IMPORTED.split(export.stem)[0]


def _draft_names(export: Path) -> list[str]:
    imports = (export.stem[: match.start()] for match in IMPORTED.finditer(export.stem))
    return [name for imported in imports for name in possible_names(imported)]


def _check_one_each(drafts: Mapping[Path, list[Path]]) -> None:
    """Raise RstError if two of the exports, given with their drafts, are rivals in one folder."""
    claimed: dict[object, Path] = {}
    for export, found in drafts.items():
        names = possible_names(_imported_name(export))
        # Without a draft, two projects' exports are told by their last word and their text.
        claims: list[object] = [*found] or [names[0], (names[-1], hash(_text(export) or export))]
        for claim in claims:
            other = claimed.setdefault((export.parent, claim), export)
            if other != export and (found or _may_be_alike(_text(other), _text(export))):
                raise RstError(
                    f"{other} and {export} are exports of one document, and it is unclear which "
                    "is meant. Give each annotator a folder, and keep only the latest export."
                )


def _may_be_alike(text: str, other: str) -> bool:
    return not (text and other) or are_alike(text, other)


def _text(file: Path) -> str:
    """Return a file's text without whitespace, or "" if it cannot be read."""
    try:
        with warnings.catch_warnings(action="ignore"):
            if file.suffix.lower() in XML_SUFFIXES:
                return "".join(rs3.read_paragraphs(Source(file)))
            return bare(Source(file).text())
    except (RstError, OSError):
        return ""


def _index(files: Iterable[Path]) -> Index:
    index = defaultdict(list)
    for file in files:
        if file.suffix.lower() in DRAFT_SUFFIXES:
            index[name_key(file.stem)].append(file)
    return index


def _folder(folder: Path) -> tuple[Index, Index]:
    """Return a folder's possible drafts by name, and its exports by each name that they may mean.

    Each of a folder's files may ask, so the answer is kept for as long as the folder is unchanged.
    """
    status = folder.stat()
    is_settled = time.time() - status.st_mtime > SETTLED
    names = None if is_settled else frozenset(os.listdir(folder))  # noqa: PTH208
    return _listed(folder, (status.st_ino, status.st_mtime_ns, names))


@lru_cache(maxsize=8)
def _listed(folder: Path, version: object) -> tuple[Index, Index]:
    files, exports = sorted(f for f in folder.iterdir() if f.name[0] != "."), defaultdict(list)
    for export in filter(is_export, files):
        for name in _draft_names(export):
            exports[name].append(export)
    return _index(files), exports

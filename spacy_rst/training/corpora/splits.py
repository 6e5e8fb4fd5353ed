"""A user's own treebank files as training data."""

import os
import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Sequence
from hashlib import sha256
from itertools import pairwise
from pathlib import Path

import numpy
from spacy.tokens import Doc

from ...doc.annotations import get_edus
from ...doc.words import Words, write_sentence_starts
from ...errors import RstError
from ...formats.files import list_files

SPLITS = ("train", "dev", "test")
SPLIT_NAMES = {
    **dict.fromkeys(["train", "training"], "train"),  # RST-DT says TRAINING
    **dict.fromkeys(["dev", "development", "val", "valid", "validation"], "dev"),
    "test": "test",
}
HELD_OUT_SHARE = 10  # one file in this many for dev, and as many for test
SENTENCE_END = re.compile(r"""[.!?…。！？؟।][\s"'”’“»«)\]）」』]*$""")


def split_files(folder: Path, *, draw: bool = True) -> dict[str, list[Path]]:
    """The split that the folders or the files are named after, or else a drawn one.

    Without `draw`, all that no name sets apart is "train".
    """
    files = list_files(folder)
    found = _named_splits(files, lambda file: file.relative_to(folder).parts[:-1])
    if set(found) == {None}:
        by_file = _named_splits(files, lambda file: re.split(r"[-_. ]", file.stem)[-1:])
        # One name alone, such as driving_test.rs3, makes no split.
        if "train" in by_file and by_file.keys() & {"dev", "test"}:
            found = by_file
    others = found.pop(None, [])
    if not found:
        return _drawn(others, folder, test=True) if draw else {"train": others}
    if others:
        more = f" and {len(others) - 1} more" if others[1:] else ""
        warnings.warn(f"Not in train, dev or test, so left out: {others[0]}{more}.", stacklevel=2)
    if "train" not in found:
        raise RstError(f"{folder} has a dev or test folder, but no folder named train.")
    splits = {split: found[split] for split in SPLITS if split in found}
    return (
        splits
        if "dev" in splits or not draw
        else splits | _drawn(splits["train"], folder, test=False)
    )


def held_out_names(names: set[str], *, test: bool) -> dict[str, str]:
    """Those drawn for "dev" and for "test". The draw depends on the names alone."""
    drawn = sorted(names, key=lambda name: sha256(os.fsencode(name)).digest())
    share = len(names) // HELD_OUT_SHARE
    return dict(zip(drawn, ["dev"] * max(1, share) + ["test"] * share * test, strict=False))


def add_sentences(doc: Doc) -> None:
    """Tree files seldom mark sentences: start one with each EDU that follows a full stop."""
    if not len(doc) or doc.has_annotation("SENT_START"):
        return
    words, edus = Words.of(doc), get_edus(doc)
    starts = numpy.full(len(doc), -1)
    starts[words.tokens[words.paragraph_starts][1:]] = starts[0] = 1
    for before, edu in pairwise(edus):
        if SENTENCE_END.search(before[-4:].text) and not edu.text[0].islower():
            starts[edu.start] = 1
    write_sentence_starts(doc, starts)


def _named_splits(
    files: list[Path], names_of: Callable[[Path], Sequence[str]]
) -> dict[str | None, list[Path]]:
    found: dict[str | None, list[Path]] = defaultdict(list)
    for file in files:
        splits = (SPLIT_NAMES.get(name.lower()) for name in names_of(file))
        found[next(filter(None, splits), None)].append(file)
    return found


def _drawn(files: list[Path], folder: Path, *, test: bool) -> dict[str, list[Path]]:
    """Files of one name, as from two annotators or in two formats, stay in one split."""
    if len(names := {file.stem for file in files}) < 2:
        raise RstError(f"{folder}: training needs two files or more, one of them to choose on.")
    split_of = held_out_names(names, test=test)
    splits = defaultdict(list)
    for file in files:
        splits[split_of.get(file.stem, "train")].append(file)
    return dict(splits)

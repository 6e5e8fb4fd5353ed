"""Dividing a treebank's files into train, dev and test, and guessing missing sentence starts."""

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
from ...formats.exports import document_name
from ...formats.files import list_files
from ...formats.treebanks.segments import ends_sentence

SPLITS = ("train", "dev", "test")
SPLIT_NAMES = {
    **dict.fromkeys(["train", "training"], "train"),  # RST-DT says TRAINING
    **dict.fromkeys(["dev", "development", "val", "valid", "validation"], "dev"),
    "test": "test",
}
HELD_OUT_SHARE = 10  # one file in this many for dev, and as many for test


def split_files(folder: Path, *, draw: bool = True) -> dict[str, list[Path]]:
    """Return the folder's files by split, as the names of its subfolders or files say.

    If only some files are so named, the others are left out with a warning.

    draw: make missing splits with `held_out_names`. A folder that names no split then gets dev and
        test, and one that names train but not dev gets dev from train. If false, a folder that
        names no split is all "train".

    Raises RstError if there is a dev or test folder but no train, or too few files to draw from.
    """
    files = list_files(folder)
    named = _named_splits(files, lambda file: file.relative_to(folder).parts[:-1])
    if set(named) == {None}:
        by_file = _named_splits(files, lambda file: re.split(r"[-_. ]", document_name(file))[-1:])
        # One name alone, such as driving_test.rs3, makes no split.
        if "train" in by_file and by_file.keys() & {"dev", "test"}:
            named = by_file
    others = named.pop(None, [])
    if not named:
        return _drawn(others, folder, test=True) if draw else {"train": others}
    if others:
        more = f" and {len(others) - 1} more" if others[1:] else ""
        warnings.warn(f"Not in train, dev or test, so left out: {others[0]}{more}.", stacklevel=2)
    if "train" not in named:
        raise RstError(f"{folder} has a dev or test folder, but no folder named train.")
    splits = {split: named[split] for split in SPLITS if split in named}
    if draw and "dev" not in splits:
        splits |= _drawn(splits["train"], folder, test=False)
    return splits


def held_out_names(names: set[str], *, test: bool) -> dict[str, str]:
    """Choose the held-out names, and return the split of each: "dev" or "test".

    Dev gets a tenth of the names, and at least one. With `test`, test gets another tenth. The
    choice is by a hash of each name, so it is the same in every run.
    """
    drawn = sorted(names, key=lambda name: sha256(os.fsencode(name)).digest())
    share = len(names) // HELD_OUT_SHARE
    return dict(zip(drawn, ["dev"] * max(1, share) + ["test"] * share * test, strict=False))


def add_sentences(doc: Doc) -> None:
    """Give a Doc that has no sentence starts a guess at them, since tree files seldom mark any.

    A sentence starts with each paragraph, and with each EDU that follows a sentence's final
    punctuation and does not begin in lower case.
    """
    if not len(doc) or doc.has_annotation("SENT_START"):
        return
    words, edus = Words.of(doc), get_edus(doc)
    starts = numpy.full(len(doc), -1)
    starts[words.tokens[words.paragraph_starts][1:]] = starts[0] = 1
    for before, edu in pairwise(edus):
        if ends_sentence(before) and not edu.text[0].islower():
            starts[edu.start] = 1
    write_sentence_starts(doc, starts)


def _named_splits(
    files: list[Path], names_of: Callable[[Path], Sequence[str]]
) -> dict[str | None, list[Path]]:
    """Group the files by the first of their names that is a split's. None has the others."""
    named: dict[str | None, list[Path]] = defaultdict(list)
    for file in files:
        splits = (SPLIT_NAMES.get(name.lower()) for name in names_of(file))
        named[next(filter(None, splits), None)].append(file)
    return named


def _drawn(files: list[Path], folder: Path, *, test: bool) -> dict[str, list[Path]]:
    """Split the files by `held_out_names`.

    Files of one name, as from two annotators or in two formats, stay in one split.
    """
    name_of = {file: document_name(file) for file in files}
    if len(names := set(name_of.values())) < 2:
        raise RstError(f"{folder}: training needs two files or more, one of them to choose on.")
    split_of = held_out_names(names, test=test)
    splits = defaultdict(list)
    for file in files:
        splits[split_of.get(name_of[file], "train")].append(file)
    return dict(splits)

"""GUM and a folder of treebanks in several languages, as one corpus."""

import warnings
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer
from spacy.tokens import Doc, DocBin

from ..annotations import INVENTORY, LANGUAGE, TREE, get_edus
from ..errors import RstError
from ..formats.files import read
from ..formats.inventory import used_relations
from ..formats.output import write_whole
from ..jobs.failures import Failures, read_each
from ..languages import blank
from ..training.as_written import as_written
from ..training.silver import HeldOut
from ..training.treebank import SPLITS, add_sentences, split_files
from ..tree.inventory import GUM

Treebank = dict[str, list[Doc]]  # by split


def convert_languages(
    folder: Annotated[str, typer.Argument(help="Its subfolders are named LANG.NAME, as de.pcc.")],
    output: Path,
    gum: Annotated[Path, typer.Option(help="GUM, converted to .spacy files.")],
    leave_out: Annotated[str, typer.Option(help="Subfolders to skip, with commas between.")] = "",
    dev_edus: Annotated[int, typer.Option(help="From each treebank, to choose on.")] = 300,
) -> None:
    """Write train.spacy and dev.spacy, and each treebank's whole dev and test sets beside them."""
    if not folder:
        raise RstError("Name the folder of treebanks: --vars.languages FOLDER.")
    treebanks = {"en.gum": {split: read(gum / f"{split}.spacy") for split in SPLITS}}
    for doc in chain.from_iterable(treebanks["en.gum"].values()):
        LANGUAGE.set(doc, "en")
    for path in sorted(Path(folder).iterdir()):
        if path.is_dir() and path.name[0] != "." and path.name not in leave_out.split(","):
            treebanks |= _read_treebank(path)
    held_out = HeldOut(
        doc for own in treebanks.values() for split in SPLITS[1:] for doc in own.get(split, ())
    )
    largest = max(_edus(treebank["train"]) for treebank in treebanks.values())
    train: list[Doc] = []
    dev: list[Doc] = []
    for name, treebank in treebanks.items():
        kept = [doc for doc in treebank["train"] if not held_out.repeats(doc.text)]
        repeats = round((largest / _edus(treebank["train"])) ** 0.5)  # or the large ones drown it
        train += kept * repeats
        dev += _sample(treebank["dev"], dev_edus)
        for split in treebank.keys() - {"train"}:
            write_whole(output / split / f"{name}.spacy", DocBin(docs=treebank[split]).to_bytes())
        print(
            f"{name}: {len(kept)} training documents, {repeats} times an epoch; left out "
            f"{len(treebank['train']) - len(kept)} that repeat a dev or test text"
        )
    for split, docs in (("train", train), ("dev", dev)):
        write_whole(output / f"{split}.spacy", DocBin(docs=docs).to_bytes())


def _read_treebank(path: Path) -> dict[str, Treebank]:
    lang, _, name = path.name.partition(".")
    if not name:
        raise RstError(f"{path}: name it by language and treebank, as in de.pcc, or leave it out.")
    nlp, failures, treebank = blank(lang), Failures(), {}
    for split, files in split_files(path).items():
        found = (
            doc for _, docs in read_each(files, partial(read, nlp=nlp), failures) for doc in docs
        )
        treebank[split] = [
            as_written(doc, nlp, largest_tree=True) for doc in found if TREE.get(doc)
        ]
    failures.exit_if_any()
    if not treebank["train"]:
        warnings.warn(f"{path} holds no trees, so it is left out.", stacklevel=2)
        return {}
    is_gums = all(used_relations(doc) <= GUM for doc in treebank["train"])
    for doc in chain.from_iterable(treebank.values()):
        add_sentences(doc)
        LANGUAGE.set(doc, nlp.lang)
        INVENTORY.set(doc, None if is_gums else name)
    return {path.name: treebank}


def _edus(docs: list[Doc]) -> int:
    return sum(len(get_edus(doc)) for doc in docs)


def _sample(docs: list[Doc], edus: int) -> Iterator[Doc]:
    """Evenly spaced, since files are often sorted by genre."""
    yield from docs[:: max(1, _edus(docs) // edus)]

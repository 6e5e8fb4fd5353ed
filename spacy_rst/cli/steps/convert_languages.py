"""The step that merges GUM and treebanks in several languages into one training corpus."""

import warnings
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer
from spacy.tokens import Doc, DocBin

from ...doc.annotations import INVENTORY, INVENTORY_ALIAS, LANGUAGE, TREE, get_edus
from ...errors import RstError
from ...formats.files import read
from ...formats.output import write_whole
from ...formats.treebanks.inventory import used_relations
from ...text.languages import blank
from ...training.corpora.conversion import read_splits
from ...training.corpora.detokenization import detokenized
from ...training.corpora.examples import corpus_files
from ...training.corpora.silver import HeldOut
from ...training.corpora.splits import SPLITS, add_sentences
from ...tree.inventory import GUM
from . import run_step

Treebank = dict[str, list[Doc]]  # by split
# A treebank counts as using GUM's relations if at most this share of its documents do not.
MAX_DEPARTING = 0.02


def convert_languages(
    folder: Annotated[str, typer.Argument(help="Its subfolders are named LANG.NAME, as de.pcc.")],
    output: Path,
    gum: Annotated[Path, typer.Option(help="GUM, converted to .spacy files.")],
    leave_out: Annotated[str, typer.Option(help="Subfolders to skip, with commas between.")] = "",
    dev_edus: Annotated[int, typer.Option(help="From each treebank, to choose on.")] = 300,
    clauses: Annotated[Path | None, typer.Option(help="What convert_ud wrote.")] = None,
    balance: Annotated[bool, typer.Option(help="Repeat the small treebanks.")] = True,
) -> None:
    """Merge GUM and the treebanks in FOLDER into train.spacy and dev.spacy in OUTPUT.

    Each treebank's whole dev and test sets are written beside them, in dev/ and test/.
    """
    if not folder:
        raise RstError("Name the folder of treebanks: --vars.languages FOLDER.")
    treebanks = {"en.gum": {split: read(gum / f"{split}.spacy") for split in SPLITS}}
    for doc in chain.from_iterable(treebanks["en.gum"].values()):
        LANGUAGE.set(doc, "en")
    for path in sorted(Path(folder).iterdir()):
        if path.is_dir() and path.name[0] != "." and path.name not in leave_out.split(","):
            treebanks |= _read_treebank(path)
    held_out = HeldOut(
        doc for each in treebanks.values() for split in SPLITS[1:] for doc in each.get(split, ())
    )
    largest = max(_edus(treebank["train"]) for treebank in treebanks.values())
    train: list[Doc] = []
    dev: list[Doc] = []
    for name, treebank in treebanks.items():
        kept = [doc for doc in treebank["train"] if not held_out.repeats(doc.text)]
        repeats = round((largest / _edus(treebank["train"])) ** 0.5) if balance else 1
        train += kept * repeats
        # An evenly spaced sample, since files are often sorted by genre.
        dev += treebank["dev"][:: max(1, _edus(treebank["dev"]) // dev_edus)]
        for split in treebank.keys() - {"train"}:
            write_whole(output / split / f"{name}.spacy", DocBin(docs=treebank[split]).to_bytes())
        print(
            f"{name}: {len(kept)} training documents, {repeats} times an epoch; left out "
            f"{len(treebank['train']) - len(kept)} that repeat a dev or test text"
        )
    # A language's own treebank decides what an EDU is. If that treebank has an inventory of its
    # own, it decides for that inventory, and the clauses still teach the default one.
    settled = {LANGUAGE.get(doc) for doc in train if not INVENTORY.get(doc)}
    for split, docs in (("train", train), ("dev", dev)):
        for file in corpus_files(clauses / split) if clauses else ():
            docs += [doc for doc in read(file) if LANGUAGE.get(doc) not in settled]
        write_whole(output / f"{split}.spacy", DocBin(docs=docs).to_bytes())


def _read_treebank(path: Path) -> dict[str, Treebank]:
    """Return the treebank in a folder under the folder's name, or nothing if it has no trees.

    Its documents are marked with their language, and with the treebank's name: as an inventory of
    its own, or as an alias of GUM's if it uses GUM's relations. Every tree of a document is trained
    on, and its largest is scored.
    """
    lang, _, name = path.name.partition(".")
    if not name:
        raise RstError(f"{path}: name it by language and treebank, as in de.pcc, or leave it out.")
    nlp = blank(lang)
    treebank = {
        split: [
            detokenized(doc, nlp, largest_tree=split != "train") for doc in docs if TREE.get(doc)
        ]
        for split, docs in read_splits(path, partial(read, nlp=nlp)).items()
    }
    if not treebank["train"]:
        warnings.warn(f"{path} holds no trees, so it is left out.", stacklevel=2)
        return {}
    fitting = [doc for doc in treebank["train"] if used_relations(doc) <= GUM]
    others = len(treebank["train"]) - len(fitting)
    is_gum = others <= MAX_DEPARTING * len(treebank["train"])
    if is_gum and others:
        warnings.warn(f"{path}: left out {others} that depart from GUM's relations.", stacklevel=2)
        treebank["train"] = fitting
    for doc in chain.from_iterable(treebank.values()):
        add_sentences(doc)
        LANGUAGE.set(doc, nlp.lang)
        INVENTORY.set(doc, None if is_gum else name)
        INVENTORY_ALIAS.set(doc, name if is_gum else None)
    return {path.name: treebank}


def _edus(docs: list[Doc]) -> int:
    return sum(len(get_edus(doc)) for doc in docs)


if __name__ == "__main__":
    run_step(convert_languages)

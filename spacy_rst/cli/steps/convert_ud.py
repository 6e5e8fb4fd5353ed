"""The step that turns Universal Dependencies treebanks into sentences and model-labelled EDUs."""

import re
from collections import defaultdict
from itertools import accumulate
from pathlib import Path
from typing import Annotated

import typer
from spacy.tokens import DocBin

from ...errors import RstError
from ...formats.output import write_whole
from ...text.languages import ANY_LANGUAGE, blank, check_language
from ...training.corpora.ud import Sentence, documents_of, read_sentences
from . import run_step

# As in ko_gsd-ud-train.conllu, ko_gsd-ud-train-a.conllu or ko_gsd.conllu.
FILE_NAME = re.compile(r"(?P<name>(?P<lang>[a-z]{2,3})_[^-]+)(-ud-(?P<split>train|dev|test).*)?")
DEV_SHARE, MAX_DEV_SENTENCES = 10, 60  # one sentence in ten, to choose on


def convert_ud(
    folder: Annotated[str, typer.Argument(help="It holds files such as ko_gsd-ud-train.conllu.")],
    output: Path,
    most_words: Annotated[int, typer.Option(help="From each treebank. 0 takes all.")] = 0,
    whole: Annotated[str, typer.Option(help="Languages without that limit, as in ko,tr.")] = "",
) -> None:
    """Write train/NAME.spacy and dev/NAME.spacy for each treebank.

    The treebanks' own dev and test files are never read, and nor is Parallel UD.
    """
    if not folder:
        raise RstError("Name the folder of UD treebanks: --vars.ud FOLDER.")
    converted = {}
    for (lang, name), files in _treebanks(Path(folder)).items():
        sentences = [sentence for file in files for sentence in read_sentences(file)]
        held_out = min(len(sentences) // DEV_SHARE, MAX_DEV_SENTENCES)
        train = _first_words(sentences[held_out:], 0 if lang in whole.split(",") else most_words)
        nlp = blank(_tokenizer_language(lang))
        for split, part in (("train", train), ("dev", sentences[:held_out])):
            docs = documents_of(part, nlp, f"{name}-{split}")
            converted[output / split / f"{name}.spacy"] = DocBin(docs=docs).to_bytes()
        edus = sum(len(sentence.edu_starts) for sentence in train)
        print(f"{name}: {len(train)} sentences and {edus} EDUs to train on, {held_out} for dev")
    for path, data in converted.items():
        write_whole(path, data)


def _treebanks(folder: Path) -> dict[tuple[str, str], list[Path]]:
    """Return the training files below the folder, by language and treebank."""
    treebanks = defaultdict(list)
    for file in sorted(folder.rglob("*.conllu")):
        if any(part.startswith(".") for part in file.relative_to(folder).parts):
            continue
        if not (match := FILE_NAME.fullmatch(file.stem.lower())):
            raise RstError(f"{file}: name it by language and treebank, as in ko_gsd.conllu.")
        if match["split"] in ("train", None) and not match["name"].endswith("_pud"):
            treebanks[match["lang"], match["name"]].append(file)
    if not treebanks:
        raise RstError(
            f"{folder} holds no .conllu file to train on. Dev and test files and Parallel UD do "
            "not count."
        )
    return treebanks


def _first_words(sentences: list[Sentence], words: int) -> list[Sentence]:
    """Return the first sentences, up to so many words in all. 0 takes every sentence."""
    totals = accumulate(sentence.size for sentence in sentences)
    return [each for each, total in zip(sentences, totals, strict=True) if not 0 < words < total]


def _tokenizer_language(lang: str) -> str:
    """Return `lang`, or the multilingual code for a language that spaCy has no rules for."""
    try:
        return check_language(lang)
    except RstError:
        return ANY_LANGUAGE


if __name__ == "__main__":
    run_step(convert_ud)

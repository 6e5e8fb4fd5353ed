"""Writing a silver treebank: model-labelled trees in small shards, so that a run can resume."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import srsly
from spacy.tokens import Doc, DocBin
from spacy.util import minibatch
from tqdm import tqdm

from ...doc.annotations import TREE, update_meta
from ...doc.versions import Versions
from ...errors import RstError
from ...formats.output import write_whole
from ...tree.node import SPAN
from .splits import add_sentences

VERSIONS = Versions("This silver corpus")
SHARD_DOCUMENTS = 32
SHARED_WORDS = 12  # this many consecutive words in common counts as overlap


class HeldOut:
    """The word n-grams of the gold dev and test texts, to keep those texts out of training."""

    def __init__(self, docs: Iterable[Doc]) -> None:
        self._ngrams = {ngram for doc in docs for ngram in _ngrams(doc.text)}

    def overlaps(self, text: str) -> bool:
        """Tell whether the text shares any n-gram with a held-out one."""
        return not self._ngrams.isdisjoint(_ngrams(text))

    def repeats(self, text: str) -> bool:
        """Tell whether over a quarter of the text's n-grams are held out.

        That is more than a stock phrase or a quotation in common.
        """
        ngrams = set(_ngrams(text))
        return len(ngrams & self._ngrams) > len(ngrams) / 4


@dataclass
class Counts:
    """The documents and words in a silver corpus, and the documents left out for overlap."""

    documents: int = 0
    words: int = 0
    overlapping: int = 0


def write_silver(
    docs: Iterable[Doc],
    label: Callable[[list[Doc]], Iterable[Doc]],
    output: Path,
    *,
    held_out: HeldOut,
    max_words: int,
    recipe: dict[str, Any],
) -> Counts:
    """Label documents, and write them to numbered `.spacy` shards in `output`.

    Shards that an earlier run of the same recipe finished are not labelled again.

    label: annotates one shard's documents.
    held_out: documents that overlap these texts are left out.
    max_words: stop at the document that reaches this many words. 0 takes all.
    recipe: JSON values that identify the source text and the teacher.
    Raises RstError if `output` holds another corpus, or if no document is kept.
    """
    _write_recipe(output, VERSIONS.stamped({"max_words": max_words, **recipe}))
    counts = Counts()
    with tqdm(total=max_words or None, unit="word", unit_scale=True, mininterval=5) as progress:
        kept = _kept(docs, held_out, max_words, counts)
        for number, shard in enumerate(minibatch(kept, SHARD_DOCUMENTS)):
            path = output / f"{number:06}.spacy"
            if not path.exists():
                write_whole(path, DocBin(docs=label(shard)).to_bytes())
            elif _texts(DocBin().from_disk(path).get_docs(shard[0].vocab)) != _texts(shard):
                raise _other_corpus(output)
            progress.update(counts.words - progress.n)
    if not counts.documents:
        raise RstError(
            f"The silver corpus is empty ({counts.overlapping} documents overlap the gold dev or "
            "test set). Name other text."
        )
    return counts


def without_relations(docs: list[Doc]) -> list[Doc]:
    """Erase the relations of MEGA-DT's documents, which teach only structure and nuclearity."""
    for doc in docs:
        if tree := TREE.get(doc):
            relations = [relation and SPAN for relation in tree["relations"]]
            TREE.set(doc, {**tree, "relations": relations})
        update_meta(doc, trees_only=True)
        add_sentences(doc)
    return docs


def _kept(docs: Iterable[Doc], held_out: HeldOut, max_words: int, counts: Counts) -> Iterator[Doc]:
    """Yield the documents to label, and count them in `counts`."""
    for doc in docs:
        text = doc.text
        if held_out.overlaps(text):
            counts.overlapping += 1
        elif words := len(text.split()):
            counts.documents += 1
            counts.words += words
            yield doc
        if 0 < max_words <= counts.words:
            return


def _ngrams(text: str) -> Iterator[int]:
    """Hash each sequence of SHARED_WORDS words, or the whole of a shorter text.

    Only letters and digits count, so that case, punctuation and tokenisation hide no overlap.
    """
    words = "".join(c if c.isalnum() else " " for c in text.casefold()).split()
    starts = range(max(1, len(words) - SHARED_WORDS + 1) if words else 0)
    return (hash(tuple(words[start : start + SHARED_WORDS])) for start in starts)


def _texts(docs: Iterable[Doc]) -> list[str]:
    return [doc.text for doc in docs]


def _other_corpus(output: Path) -> RstError:
    return RstError(
        f"{output} holds a silver corpus from other text, another teacher or other settings. "
        "Choose a new output folder, or delete this one."
    )


def _write_recipe(output: Path, recipe: dict[str, Any]) -> None:
    """Store the recipe, or raise RstError if `output` holds the shards of another."""
    path = output / "recipe.json"
    stored = VERSIONS.stamped(VERSIONS.upgraded(srsly.read_json(path))) if path.exists() else None
    if any(output.glob("*.spacy")) and stored != recipe:
        raise _other_corpus(output)
    write_whole(path, srsly.json_dumps(recipe, indent=2).encode())

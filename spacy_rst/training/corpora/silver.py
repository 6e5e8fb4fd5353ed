"""A silver treebank on disk: model-labelled trees in small shards, written resumably."""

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
SHARED_WORDS = 12  # a run of this many words in common counts as overlap


class HeldOut:
    """The gold dev and test texts, which no silver document may quote."""

    def __init__(self, docs: Iterable[Doc]) -> None:
        self._runs = {run for doc in docs for run in _runs(doc.text)}

    def overlaps(self, text: str) -> bool:
        return not self._runs.isdisjoint(_runs(text))

    def repeats(self, text: str) -> bool:
        """More than a stock phrase or a quotation in common."""
        runs = set(_runs(text))
        return len(runs & self._runs) > len(runs) / 4


@dataclass
class Counts:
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
    """Shards that an earlier run of the same `recipe` finished are not labelled again."""
    _claim(output, VERSIONS.stamped({"max_words": max_words, **recipe}))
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
    """Make MEGA-DT's documents teach structure and nuclearity, and nothing else."""
    for doc in docs:
        if tree := TREE.get(doc):
            relations = [relation and SPAN for relation in tree["relations"]]
            TREE.set(doc, {**tree, "relations": relations})
        update_meta(doc, trees_only=True)
        add_sentences(doc)
    return docs


def _kept(docs: Iterable[Doc], held_out: HeldOut, max_words: int, counts: Counts) -> Iterator[Doc]:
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


def _runs(text: str) -> Iterator[int]:
    """Letters and digits only, so that case, punctuation and tokenisation hide no overlap."""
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


def _claim(output: Path, recipe: dict[str, Any]) -> None:
    path = output / "recipe.json"
    stored = VERSIONS.stamped(VERSIONS.upgraded(srsly.read_json(path))) if path.exists() else None
    if any(output.glob("*.spacy")) and stored != recipe:
        raise _other_corpus(output)
    output.mkdir(parents=True, exist_ok=True)
    write_whole(path, srsly.json_dumps(recipe, indent=2).encode())

"""Reading one corpus of a DISRPT release: `PATH/data/NAME/NAME_SPLIT.{conll,conllu,tok}`."""

import warnings
from dataclasses import dataclass
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ...doc.annotations import CONNECTIVES, EDUS, get_meta
from ...doc.words import Words
from ...errors import RstError
from ...formats.source import Source
from ...formats.treebanks.disrpt import read_words
from ...ml.gumdrop.folds import is_masked, masked_error
from ..corpora.splits import SPLITS

SUFFIXES = {"conll": (".conll", ".conllu"), "tok": (".tok",)}  # by scenario


@dataclass
class DisrptCorpus:
    """A corpus's files and their documents, by split and scenario, as in `docs["dev", "tok"]`."""

    name: str
    files: dict[tuple[str, str], Path]  # by split and scenario
    docs: dict[tuple[str, str], list[Doc]]

    @classmethod
    def read(cls, root: Path, name: str, nlp: Language) -> "DisrptCorpus":
        """Read the corpus `name`, such as "deu.rst.pcc", from the release at `root`.

        Raises RstError if a file is missing or wholly masked, or if the two scenarios of dev or
        test hold different documents. Only the .tok file of train may be missing.
        """
        folder = root / "data" / name
        if not folder.is_dir():
            known = ", ".join(sorted(path.name for path in root.glob("data/*/"))) or "none"
            raise RstError(f"There is no corpus at {folder}. Those beside it: {known}.")
        corpus, missing = cls(name, {}, {}), []
        for split in SPLITS:
            for scenario, suffixes in SUFFIXES.items():
                paths = [folder / f"{name}_{split}{suffix}" for suffix in suffixes]
                if path := next(filter(Path.is_file, paths), None):
                    corpus.files[split, scenario] = path
                    corpus.docs[split, scenario] = _read(path, nlp, keep_all=split == "test")
                elif (split, scenario) != ("train", "tok"):  # the tokens of train.conll serve
                    missing.append(paths[0].name)
        if missing:  # only now, because a masked text is the deeper trouble
            raise RstError(f"{folder} lacks {', '.join(missing)}.")
        for split in ("dev", "test"):
            corpus._check_same_documents(split)
        return corpus

    def _check_same_documents(self, split: str) -> None:
        parsed, plain = (self.docs[split, scenario] for scenario in SUFFIXES)
        if len(parsed) != len(plain):
            raise RstError(
                f"{self.files[split, 'conll']} has {len(parsed)} documents, and the .tok "
                f"file beside it has {len(plain)}. Both must hold the same documents."
            )
        for pair in zip(parsed, plain, strict=True):
            if len({Words.of(doc).non_space_offsets()[-1] for doc in pair}) > 1:
                raise RstError(
                    f"{self.files[split, 'conll']}: {get_meta(pair[0])['id']} has another text in "
                    "the .tok file beside it. Both must hold the same documents, in one order."
                )

    def plain_has_paragraphs(self) -> bool:
        """Tell whether dev's .tok file marks any paragraph break."""
        return any(Words.of(doc).paragraph_starts[1:].any() for doc in self.docs["dev", "tok"])

    def components(self) -> list[str]:
        """Return the names of the taggers that the corpus has labels for.

        Raises RstError if it marks neither EDUs nor connectives.
        """
        train = self.docs["train", "conll"]
        layers = {"edu_segmenter": EDUS, "connective_tagger": CONNECTIVES}
        names = [name for name, layer in layers.items() if any(map(layer.get, train))]
        if not names:
            raise RstError(
                f"{self.files['train', 'conll']} has no positive label: no token starts an EDU "
                "(BeginSeg=Yes, Seg=B-seg) or a connective (Seg=B-Conn, Conn=B-conn)."
            )
        return ["ensemble_sentencer", *names]


def language_of(name: str) -> str:
    """Return the language that a corpus's name starts with, or "xx" if spaCy lacks it."""
    try:
        return spacy.blank(name.partition(".")[0]).lang or "xx"
    except (ImportError, ValueError):
        return "xx"


def _read(path: Path, nlp: Language, *, keep_all: bool) -> list[Doc]:
    """Read a file, and warn of documents whose text is masked with underscores.

    Those are left out, unless `keep_all`: predictions for a test file must cover all of it.
    """
    docs = read_words(Source(path, nlp))
    masked = [is_masked([token.text for token in doc]) for doc in docs]
    if any(masked) and all(
        hidden or not len(doc) for doc, hidden in zip(docs, masked, strict=True)
    ):
        raise masked_error(path)
    if any(masked):
        first = get_meta(docs[masked.index(True)])["id"]
        warnings.warn(
            f"{path}: {sum(masked)} documents, such as {first}, are masked with underscores. "
            "They are left out of training and scoring.",
            stacklevel=2,
        )
    return [doc for doc, hidden in zip(docs, masked, strict=True) if keep_all or not hidden]

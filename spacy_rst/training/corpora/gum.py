"""Reading GUM (Zeldes 2017) as running text with sentences, EDUs, connectives and trees."""

import re
from itertools import chain, pairwise
from pathlib import Path

import conllu
import numpy
from spacy.language import Language
from spacy.tokens import Doc

from ...doc.annotations import (
    get_tree,
    set_connectives,
    set_edus,
    set_flat_tree,
    set_senses,
    update_meta,
)
from ...doc.words import Words
from ...errors import RstError
from ...formats.files import read
from ...formats.treebanks.disrpt.pdtb import explicit_connectives
from ...tree.flat import to_flat

MASKED_GENRE = "_reddit_"  # its text is replaced by underscores


def split_names(folder: Path, split: str) -> list[str]:
    """Return the names of the documents in a split of GUM: "train", "dev" or "test".

    Raises RstError if the folder has no splits.md that lists them.
    """
    path = folder / "splits.md"
    if not path.is_file():
        raise RstError(
            f"{folder} is not a copy of GUM: it has no splits.md. Run `spacy project assets`, "
            "or name your copy with --vars.gum."
        )
    section = re.search(rf"^## {split}\n(.*?)(?=^## |\Z)", path.read_text("utf-8"), re.M | re.S)
    if not section:
        raise RstError(f"{path} lists no {split} documents. Use GUM 11.1.")
    return re.findall(r"\* (\S+)", section[1])


def read_document(folder: Path, name: str, nlp: Language) -> Doc:
    """Read one document from its CoNLL-U file and its .rs4 tree, in the copy of GUM at `folder`.

    The tokens are those of `nlp`, split further where GUM has a boundary inside one.
    Raises RstError if the text, the tokens and the tree disagree.
    """
    path = folder / "dep" / f"{name}.conllu"
    # MISC stays a string: its values hold "=" and "|" of their own.
    sentences = conllu.parse(path.read_text("utf-8"), field_parsers={"misc": lambda row, i: row[i]})
    tokens = [token for sentence in sentences for token in _words_of(sentence)]
    # Non-space characters before each of GUM's tokens, then their total.
    offsets = numpy.cumsum([0, *(len("".join(token["form"].split())) for token in tokens)])
    sentence_firsts = numpy.cumsum([0, *(len(_words_of(sentence)) for sentence in sentences[:-1])])
    edu_firsts = [i for i, token in enumerate(tokens) if "Discourse=" in token["misc"]]
    connectives = explicit_connectives(token["misc"] for token in tokens)
    cuts = offsets[[*edu_firsts, *chain.from_iterable(connectives)]]
    doc = _tokenized(nlp, _text(sentences), {*offsets[sentence_firsts].tolist()}, {*cuts.tolist()})
    words = Words.of(doc)
    if offsets[-1] != words.non_space_offsets()[-1]:
        raise RstError(f"{path}: the tokens do not add up to the text.")
    word_at = numpy.searchsorted(words.non_space_offsets(), offsets).tolist()
    edges = [word_at[i] for i in edu_firsts]
    set_edus(doc, [words.span(*extent) for extent in pairwise([*edges, len(words)])])
    set_connectives(doc, [words.span(word_at[a], word_at[b]) for a, b in connectives])
    set_senses(doc, list(connectives.values()))
    (annotated,) = read(folder / "rst" / "rstweb" / f"{name}.rs4", nlp=nlp)
    root = get_tree(annotated)
    if root is None or len(root.edus) != len(edges):
        raise RstError(f"{path}: its EDUs differ from those of the tree. Use GUM 11.1.")
    set_flat_tree(doc, to_flat(root))
    update_meta(doc, id=name)
    return doc


def _words_of(sentence: conllu.TokenList) -> list[conllu.Token]:
    """Return the sentence's words, without multiword tokens and empty nodes."""
    return [token for token in sentence if isinstance(token["id"], int)]


def _text(sentences: list[conllu.TokenList]) -> str:
    comments = (sentence.metadata for sentence in sentences)
    return "".join(("\n\n" if "newpar" in c else " ") + c["text"] for c in comments).strip()


def _tokenized(nlp: Language, text: str, sentence_starts: set[int], edges: set[int]) -> Doc:
    """Tokenise the text, and split tokens at the given counts of non-space characters."""
    cuts = sentence_starts | edges
    texts, spaces, starts, position = [], [], [], 0
    for token in nlp.make_doc(text):
        size = 0 if token.is_space else len(token)
        inner = [i for i in range(1, size) if position + i in cuts]
        for start, end in pairwise([0, *inner, len(token)]):
            texts.append(token.text[start:end])
            spaces.append(end == len(token) and bool(token.whitespace_))
            starts.append(size > 0 and position + start in sentence_starts)
        position += size
    return Doc(nlp.vocab, texts, spaces, sent_starts=[1 if start else -1 for start in starts])

"""The GUM corpus (Zeldes 2017) as running text with sentences, EDUs, connectives and trees."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import conllu
import numpy
from spacy.language import Language
from spacy.tokens import Doc

from ...doc.annotations import set_connectives, set_edus, set_flat_tree, update_meta
from ...doc.words import Words
from ...errors import RstError
from ...formats.files import read
from ...tree.flat import to_flat

MASKED_GENRE = "_reddit_"  # its text is replaced by underscores
EXPLICIT_CONNECTIVE = re.compile(r"(?:PDTB=|;)Explicit:[^:]*:[^:]*:([\d,-]+):")


def split_names(folder: Path, split: str) -> list[str]:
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
    """Tokens are `nlp`'s, split further where GUM has a boundary inside one."""
    path = folder / "dep" / f"{name}.conllu"
    # MISC stays a string: its values hold "=" and "|" of their own.
    sentences = conllu.parse(path.read_text("utf-8"), field_parsers={"misc": lambda row, i: row[i]})
    tokens = [token for sentence in sentences for token in _words_of(sentence)]
    doc = _tokenized(nlp, "".join(_text_parts(sentences)).strip(), sentences)
    words = Words.of(doc)
    offsets = numpy.cumsum([0, *(len("".join(token["form"].split())) for token in tokens)])
    if offsets[-1] != words.solid_offsets()[-1]:
        raise RstError(f"{path}: the tokens do not add up to the text.")
    word_at = numpy.searchsorted(words.solid_offsets(), offsets).tolist()
    edges = [word_at[i] for i, token in enumerate(tokens) if "Discourse=" in token["misc"]]
    set_edus(doc, [words.span(*extent) for extent in pairwise([*edges, len(words)])])
    set_connectives(doc, [words.span(word_at[a], word_at[b]) for a, b in _connectives(tokens)])
    (annotated,) = read(folder / "rst" / "rstweb" / f"{name}.rs4", nlp=nlp)
    if len(annotated._.edus) != len(edges):
        raise RstError(f"{path}: its EDUs differ from those of the tree. Use GUM 11.1.")
    set_flat_tree(doc, to_flat(annotated._.rst_tree))
    update_meta(doc, id=name)
    return doc


def _words_of(sentence: conllu.TokenList) -> list[conllu.Token]:
    return [token for token in sentence if isinstance(token["id"], int)]


def _text_parts(sentences: list[conllu.TokenList]) -> Iterator[str]:
    for sentence in sentences:
        yield "\n\n" if "newpar" in sentence.metadata else " "
        yield sentence.metadata["text"]


def _connectives(tokens: list[conllu.Token]) -> list[tuple[int, int]]:
    """Each part of a discontinuous connective counts as one. Of two that overlap, the first."""
    marks = (mark for token in tokens for mark in EXPLICIT_CONNECTIVE.findall(token["misc"]))
    ranges = {tuple(map(int, part.split("-"))) for mark in marks for part in mark.split(",")}
    extents: list[tuple[int, int]] = []
    for numbers in sorted(ranges, key=lambda numbers: (numbers[0], -numbers[-1])):
        if not extents or extents[-1][1] < numbers[0]:
            extents.append((numbers[0] - 1, numbers[-1]))
    return extents


def _tokenized(nlp: Language, text: str, sentences: list[conllu.TokenList]) -> Doc:
    tokens = [token for sentence in sentences for token in _words_of(sentence)]
    offsets = numpy.cumsum([0, *(len("".join(token["form"].split())) for token in tokens)])
    firsts = numpy.cumsum([0, *(len(_words_of(sentence)) for sentence in sentences[:-1])])
    edu_firsts = [i for i, token in enumerate(tokens) if "Discourse=" in token["misc"]]
    connective_edges = [edge for extent in _connectives(tokens) for edge in extent]
    sentence_starts = set(offsets[firsts].tolist())
    cuts = sentence_starts | set(offsets[edu_firsts + connective_edges].tolist())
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

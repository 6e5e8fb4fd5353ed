"""A document's rows as a Doc over the surface text, which keeps its lines for the writer."""

import re
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ....doc.annotations import set_connectives, set_edus, update_meta
from ....doc.internal_layers import LINES, Lines
from ...source import Source
from ..segments import solid_length
from . import discourse
from .labels import INSIDE, LABEL_KEYS, OUTSIDE
from .rows import (
    DEPREL,
    DEPS,
    HEAD,
    ID,
    LEMMA,
    NEW_DOCUMENT,
    NEW_PARAGRAPH,
    NO_SPACE,
    Document,
    Row,
    is_plain,
    read_documents,
)

SENTENCE_TEXT = re.compile(r"#\s*text\s*=(.*)")


@dataclass(eq=False)
class Word:
    """A token of the Doc. It has several rows if they do not spell it, as "a el" for "al"."""

    text: str
    rows: list[Row]
    space_after: bool = True
    main: int = 0  # the row that lends its syntax

    def label(self, layer: str) -> int:
        return next(filter(None, (row.labels.get(layer) for row in self.rows)), OUTSIDE)


def read(source: Source) -> list[Doc]:
    """One Doc a `# newdoc`, with the file's tokens, sentences, syntax and discourse layers."""
    docs = []
    for number, document in enumerate(read_documents(source), 1):
        doc, _ = surface_doc(document, source, source.nlp.vocab)
        name(doc, document, source, number)
        lines: Lines = {
            "text": "\n".join(document.lines),
            "extension": source.path.suffix[1:].lower(),
            "spellings": document.spellings,
            "holds_more": _holds_more(document),
        }
        LINES.set(doc, lines)
        docs.append(doc)
    return docs


def surface_doc(document: Document, source: Source, vocab: Vocab) -> tuple[Doc, dict[int, Word]]:
    """The Doc, and its words by their tokens' indices."""
    sentences = [words_of(rows, surface=True) for rows in document.sentences()]
    for sentence in sentences:
        _space_as_in_comment(sentence)
    doc, words = doc_of(sentences, document.spellings, source, vocab)
    discourse.read(doc, {token: word.rows for token, word in words.items()}, source)
    return doc, words


def name(doc: Doc, document: Document, source: Source, number: int) -> None:
    own = source.path.stem if document.name is None else f"{source.path.stem}-{number}"
    spelling = next(iter(document.spellings.values()), "current")
    update_meta(doc, id=document.name or own, disrpt_spelling=spelling)


def words_of(rows: list[Row], *, surface: bool) -> list[Word]:
    """The words of "aren't" touch. Those of "al" cannot, so on the `surface` they are one."""
    words = {row: Word(row.form, [row], row.space_after) for row in rows}
    for multiword in filter(None, (row.multiword for row in rows)):
        parts = [row for row in multiword.parts if row in words]
        touching = "".join(row.form for row in parts) == multiword.form
        for row in parts:
            words[row].space_after = not touching
        if surface and not touching:
            words[parts[0]] = Word(multiword.form, parts)
            for row in parts[1:]:
                del words[row]
        words.get(parts[-1], words[parts[0]]).space_after = multiword.space_after
    return list(words.values())


def doc_of(
    sentences: list[list[Word]], spellings: dict[str, str], source: Source, vocab: Vocab
) -> tuple[Doc, dict[int, Word]]:
    texts: list[str] = []
    spaces: list[bool] = []
    words: dict[int, Word] = {}
    for word in (word for sentence in sentences for word in sentence):
        if texts and any(map(NEW_PARAGRAPH.match, word.rows[0].before)):
            spaces[-1:] = [False, False]
            texts.append("\n\n")
        words[len(texts)] = word
        texts.append(word.text)
        spaces.append(word.space_after)
    if spaces:
        spaces[-1] = False
    syntax = {} if is_plain(source) else _syntax(sentences, words, len(texts), source)
    doc = Doc(vocab, words=texts, spaces=spaces, **syntax)
    if "edus" in spellings and words:
        starts = [token for token, word in words.items() if word.label("edus")]
        set_edus(doc, [doc[a:b] for a, b in pairwise(sorted({0, *starts, len(doc)}))])
    if "connectives" in spellings:
        set_connectives(doc, _connectives(doc, words))
    return doc, words


def _space_as_in_comment(sentence: list[Word]) -> None:
    """Many files leave out SpaceAfter, and still give the sentence's text."""
    for found in filter(None, map(SENTENCE_TEXT.match, sentence[0].rows[0].before)):
        pieces = found[1].split()
        if "".join(pieces) == "".join("".join(word.text.split()) for word in sentence):
            gaps, position = set(accumulate(map(len, pieces))), 0
            for word in sentence[:-1]:
                position += solid_length(word.text)
                word.space_after &= position in gaps


def _syntax(
    sentences: list[list[Word]], words: dict[int, Word], length: int, source: Source
) -> dict[str, Any]:
    """The Doc's arguments for sentences and for whichever columns are filled."""
    tokens = {row: token for token, word in words.items() for row in word.rows}
    names = ("lemmas", "pos", "tags", "morphs")
    values: dict[str, list[Any]] = {name: [""] * length for name in names}
    heads, deps = list(range(-1, length - 1)), ["dep"] * length  # as for a paragraph break
    is_parsed = False
    for sentence in sentences:
        tree = _heads([row for word in sentence for row in word.rows], source)
        is_parsed |= bool(tree)
        for word in sentence:
            # The part nearest the root, so that the words' heads form no cycle.
            depths = [tree[row][1] if tree else 0 for row in word.rows]
            word.main = depths.index(min(depths))
            row = word.rows[word.main]
            token = tokens[row]
            heads[token] = tokens[tree[row][0] if tree else sentence[0].rows[0]]
            if heads[token] == token:
                deps[token] = "ROOT"
            elif tree and row.columns[DEPREL].lower() not in ("", "_", "root"):
                deps[token] = row.columns[DEPREL]
            for name, value in zip(names, _tags(row), strict=True):
                values[name][token] = value
    values = {name: column for name, column in values.items() if any(column)}
    if is_parsed:
        return {**values, "heads": heads, "deps": deps}
    return {**values, "sent_starts": [dep == "ROOT" for dep in deps] or None}


def _tags(row: Row) -> tuple[str, str, str, str]:
    lemma, pos, tag, morph = ("" if cell == "_" else cell for cell in row.columns[LEMMA:HEAD])
    if pos not in UNIVERSAL_TAGS:  # spaCy takes no other, and some corpora have others
        pos, tag = "", tag or pos
    if not all(feature.count("=") == 1 for feature in morph.split("|")):
        morph = ""
    return lemma, pos, tag, morph


def _heads(sentence: list[Row], source: Source) -> dict[Row, tuple[Row, int]]:
    """Each row's head and depth, if it has a tree. spaCy allows one root, so others hang on it."""
    if all(row.columns[HEAD] == "_" for row in sentence):
        return {}
    by_id = {str(int(row.columns[ID])): row for row in sentence}
    roots = [row for row in sentence if row.columns[HEAD] in ("0", "_")]
    tree = {row: (roots[0], int(row is not roots[0])) for row in roots}
    for row in sentence:
        chain: dict[Row, Row] = {}
        while row not in tree:
            head = by_id.get(row.columns[HEAD].lstrip("0"))
            if head is None or row in chain:
                missing = f"head {row.columns[HEAD]!r} is not in the sentence"
                cause = "the heads form a cycle" if head else missing
                source.warn(row.place, f"{cause}, so the sentence is read without its syntax.")
                return {}
            chain[row] = head
            row = head
        for dependent, head in reversed(chain.items()):
            tree[dependent] = head, tree[head][1] + 1
    return tree


def _connectives(doc: Doc, words: dict[int, Word]) -> list[Span]:
    spans: list[Span] = []
    previous = OUTSIDE
    for token, word in words.items():
        if label := word.label("connectives"):
            start = spans.pop().start if label == INSIDE and previous else token
            spans.append(doc[start : token + 1])
        previous = label
    return spans


def _holds_more(document: Document) -> bool:
    known = (*LABEL_KEYS, NO_SPACE.lower(), f"{discourse.KEY}=".lower())
    return any(
        row.multiword
        or row.after
        or row.columns[DEPS] != "_"
        or not all(value.lower().startswith(known) for value in row.misc)
        or not all(NEW_DOCUMENT.match(line) or NEW_PARAGRAPH.match(line) for line in row.before)
        for row in document.rows
    )

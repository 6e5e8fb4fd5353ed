"""Building a Doc over the surface text from the rows of a CoNLL-U or DISRPT document."""

from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

from conllu.parser import parse_comment_line
from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ....doc.annotations import set_connectives, set_edus, update_meta
from ....doc.internal_layers import LINES, Lines
from ...source import Source
from ..annotated import read_connectives
from ..segments import non_space_length
from . import discourse, pdtb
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
    is_tok,
    read_documents,
)


@dataclass(eq=False)
class Word:
    """A token of the Doc, with the rows that it comes from.

    rows: there are several for a multiword token whose words do not spell it, as "a el" for "al".
    main: the index of the row that gives the token its syntax.
    """

    text: str
    rows: list[Row]
    space_after: bool = True
    main: int = 0

    def label(self, layer: str) -> int:
        """Return the first label of a layer among the rows that is not OUTSIDE, if any is."""
        return next(filter(None, (row.labels.get(layer) for row in self.rows)), OUTSIDE)


def read(source: Source) -> list[Doc]:
    """Read a Doc for each `# newdoc`, with the file's tokens, sentences, syntax and discourse.

    Each Doc also keeps its lines, so that the writer can give back whatever has not changed.
    """
    docs = []
    for number, document in enumerate(read_documents(source), 1):
        doc, _ = surface_doc(document, source, source.nlp.vocab)
        set_meta(doc, document, source, number)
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
    """Return a document's Doc, with any tree from `Discourse=`, and its words by token index.

    The connectives are those of DISRPT's labels, or else of `PDTB=`, or else the tree's markers.
    """
    sentences = [words_of(rows, surface=True) for rows in document.sentences()]
    for sentence in sentences:
        _space_as_in_comment(sentence)
    doc, words = doc_of(sentences, document.spellings, source, vocab)
    discourse.read(doc, rows := {token: word.rows for token, word in words.items()}, source)
    if "connectives" not in document.spellings:
        read_connectives(doc)
        pdtb.read(doc, rows)
    return doc, words


def set_meta(doc: Doc, document: Document, source: Source, number: int) -> None:
    """Store the document's id, and the spelling of its file's labels, in the Doc's metadata.

    number: the document's position in the file, from 1. If it has no id, this and the file's name
        make one.
    """
    default = source.default_id(None if document.name is None else number)
    named = {"id": document.name} if document.name else default
    spelling = next(iter(document.spellings.values()), "current")
    update_meta(doc, **named, disrpt_spelling=spelling)


def words_of(rows: list[Row], *, surface: bool) -> list[Word]:
    """Turn the rows of a sentence into words.

    The parts of a multiword token are words without spaces between them if they spell it, as "are"
    and "n't" do.

    surface: whether parts that do not spell their token, as "a el" for "al", become one word with
        the token's text. Otherwise they stay separate words, with a space between them.
    """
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
    """Build a Doc from words, with their syntax and the EDUs and connectives of their labels.

    spellings: its keys are the layers that the file labels.
    Returns the Doc, and its words by token index. A paragraph break is a token but not a word.
    """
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
    syntax = {} if is_tok(source) else _syntax(sentences, words, len(texts), source)
    doc = Doc(vocab, words=texts, spaces=spaces, **syntax)
    if "edus" in spellings and words:
        starts = [token for token, word in words.items() if word.label("edus")]
        set_edus(doc, [doc[a:b] for a, b in pairwise(sorted({0, *starts, len(doc)}))])
    if "connectives" in spellings:
        set_connectives(doc, _connectives(doc, words))
    return doc, words


def _space_as_in_comment(sentence: list[Word]) -> None:
    """Remove the spaces that a sentence's `# text` does not have. Many files omit SpaceAfter."""
    comments = (line for line in sentence[0].rows[0].before if line.startswith("#"))
    pairs = (pair for line in comments for pair in parse_comment_line(line))
    for pieces in (value.split() for key, value in pairs if key == "text" and value):
        if "".join(pieces) == "".join("".join(word.text.split()) for word in sentence):
            gaps, position = set(accumulate(map(len, pieces))), 0
            for word in sentence[:-1]:
                position += non_space_length(word.text)
                word.space_after &= position in gaps


def _syntax(
    sentences: list[list[Word]], words: dict[int, Word], length: int, source: Source
) -> dict[str, Any]:
    """Return the keyword arguments of `Doc` for the sentences and for the columns that are filled.

    It also sets each word's `main`.
    """
    tokens = {row: token for token, word in words.items() for row in word.rows}
    names = ("lemmas", "pos", "tags", "morphs")
    values: dict[str, list[Any]] = {name: [""] * length for name in names}
    heads, deps = list(range(-1, length - 1)), ["dep"] * length  # stays for paragraph breaks
    is_parsed = False
    for sentence in sentences:
        tree = _heads([row for word in sentence for row in word.rows], source)
        is_parsed |= bool(tree)
        for word in sentence:
            # The row nearest the root gives the word its syntax, so that the heads form no cycle.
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
    """Return a row's lemma, UPOS, XPOS and features in forms that spaCy accepts."""
    lemma, pos, tag, morph = ("" if cell == "_" else cell for cell in row.columns[LEMMA:HEAD])
    if pos not in UNIVERSAL_TAGS:  # spaCy takes no other, and some corpora have others
        pos, tag = "", tag or pos
    if not all(feature.count("=") == 1 for feature in morph.split("|")):
        morph = ""
    return lemma, pos, tag, morph


def _heads(sentence: list[Row], source: Source) -> dict[Row, tuple[Row, int]]:
    """Return each row's head and depth, or nothing if the sentence has no valid tree.

    spaCy allows one root in a sentence, so further roots are attached to the first.
    """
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
    """Tell whether a document's lines hold anything that its Doc cannot."""
    known = (*LABEL_KEYS, NO_SPACE.lower(), f"{discourse.KEY}=".lower())
    return any(
        row.multiword
        or row.after
        or row.columns[DEPS] != "_"
        or not all(value.lower().startswith(known) for value in row.misc)
        or not all(NEW_DOCUMENT.match(line) or NEW_PARAGRAPH.match(line) for line in row.before)
        for row in document.rows
    )

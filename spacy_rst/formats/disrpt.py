"""The DISRPT shared tasks' `.tok`, `.conll` and `.conllu` files: EDUs and connectives, no tree.

All three have CoNLL-U's ten columns, with the labels in the last. `.tok` has no sentences.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.tokens import Doc, Span, Token
from spacy.vocab import Vocab

from ..annotations import CONNECTIVES, get_connectives, get_edus, get_meta, update_meta
from ..errors import RstError
from ..words import Words
from .source import Source

# Each layer's outside, begin and inside label. 2019 leaves the outside unmarked.
EDU_LABELS = {"2019": ("", "BeginSeg=Yes"), "current": ("Seg=O", "Seg=B-seg")}
CONNECTIVE_LABELS = {
    "2019": ("", "Seg=B-Conn", "Seg=I-Conn"),
    "current": ("Conn=O", "Conn=B-conn", "Conn=I-conn"),
}
MEANINGS = {
    label.lower(): (layer, value, spelling)
    for layer, spellings in (("edus", EDU_LABELS), ("connectives", CONNECTIVE_LABELS))
    for spelling, labels in spellings.items()
    for value, label in enumerate(labels)
    if label
}
LABEL_KEYS = ("beginseg=", "seg=", "conn=")
NEW_DOCUMENT = re.compile(r"#\s*newdoc(?:[ _]id\s*=\s*(.*))?$")
NEW_PARAGRAPH = re.compile(r"#\s*newpar(?:[ _]id\s*=.*)?$")
NO_SPACE = "SpaceAfter=No"


@dataclass
class _Row:
    line: int
    columns: list[str]
    labels: dict[str, int]
    space_after: bool
    starts_sentence: bool
    starts_paragraph: bool


@dataclass
class _File:
    documents: list[tuple[str, list[_Row]]] = field(default_factory=list)
    spellings: dict[str, str] = field(default_factory=dict)  # of each layer that the file has


def read(source: Source) -> list[Doc]:
    """One Doc a `# newdoc`, with the file's tokens, sentences, syntax, EDUs and connectives."""
    path, vocab = source.path, source.nlp.vocab
    file = _parse(source.text().split("\n"), path)
    return [_to_doc(name, rows, file.spellings, path, vocab) for name, rows in file.documents]


def serialize(docs: Iterable[Doc], extension: str) -> Iterator[bytes]:
    """The EDUs and connectives that the Docs have.

    `.conll` takes 2019's spelling and `.conllu` the current one. `.tok` takes that of the file
    that the Doc was read from, or else the current one.
    """
    for number, doc in enumerate(docs, 1):
        meta = get_meta(doc)
        name = " ".join(str(meta.get("id", number)).split())
        own = "2019" if meta.get("disrpt_spelling") == "2019" else "current"
        spelling = {"conll": "2019", "conllu": "current"}.get(extension, own)
        lines = [f"# newdoc id = {name}", *_doc_lines(doc, spelling, plain=extension == "tok")]
        yield "\n".join([*lines, "", ""]).encode()


def relabelled(source: Source, docs: Iterable[Doc]) -> bytes:
    """The file with the Docs' labels in place of its own, as the task's scorer expects."""
    lines = source.text().split("\n")
    file = _parse(lines, source.path)
    spelling = next(iter(file.spellings.values()), "2019")
    for (_, rows), doc in zip(file.documents, docs, strict=True):
        for row, labels in zip(rows, _labels(Words.of(doc), spelling), strict=True):
            kept = [
                value
                for value in row.columns[9].split("|")
                if value != "_" and not value.lower().startswith(LABEL_KEYS)
            ]
            lines[row.line - 1] = "\t".join([*row.columns[:9], "|".join(labels + kept) or "_"])
    return "\n".join(lines).encode()


def _parse(lines: list[str], path: Path) -> _File:
    file = _File()
    after_blank = new_paragraph = False
    multiword = (range(0), "", True)  # the last one's word numbers, form and trailing space
    previous = 0
    for number, raw in enumerate(lines, 1):
        line = raw.strip().removeprefix("\ufeff")  # joined files keep their byte order marks
        if found := NEW_DOCUMENT.match(line):
            file.documents.append((found[1] or f"{path.stem}-{len(file.documents) + 1}", []))
            previous = 0
        new_paragraph |= bool(NEW_PARAGRAPH.match(line))
        after_blank |= not line
        if not line or line.startswith("#"):
            continue
        place = f"{path}, line {number}"
        columns = _columns(line, place)
        misc = [value.strip() for value in columns[9].split("|")]
        space_after = NO_SPACE not in misc
        if "-" in columns[0]:
            first, last = map(int, columns[0].split("-"))
            multiword = (range(first, last + 1), columns[1], space_after)
        if not columns[0].isdecimal():
            continue
        index = int(columns[0])
        if index not in (1, previous + 1):
            raise RstError(f"{place}: token {index} follows token {previous}. Is a line missing?")
        if not file.documents:
            file.documents.append((path.stem, []))
        rows = file.documents[-1][1]
        labels = _read_labels(misc, file.spellings, place)
        starts_sentence = index == 1 or after_blank
        rows.append(_Row(number, columns, labels, space_after, starts_sentence, new_paragraph))
        if multiword[0] and index == multiword[0][-1]:
            _join(rows[-len(multiword[0]) :], *multiword[1:])
            multiword = (range(0), "", True)
        previous, after_blank, new_paragraph = index, False, False
    if not file.documents:
        raise RstError(f"{path} holds no tokens. A DISRPT file has one token a line.")
    return file


def _columns(line: str, place: str) -> list[str]:
    columns = [column.strip() for column in line.split("\t")]
    if len(columns) != 10:
        raise RstError(f"{place}: expected 10 tab-separated columns, found {len(columns)}.")
    if not re.fullmatch(r"\d{1,9}([-.]\d{1,9})?", columns[0]):
        raise RstError(f"{place}: {columns[0]!r} is not a token number.")
    if not columns[1]:
        raise RstError(f"{place}: the token has no text in column 2.")
    return columns


def _read_labels(misc: list[str], spellings: dict[str, str], place: str) -> dict[str, int]:
    labels = {}
    for value in misc:
        if value.lower() in MEANINGS:
            layer, labels[layer], spellings[layer] = MEANINGS[value.lower()]
        elif value.lower().lstrip("\"'").startswith(LABEL_KEYS):
            raise RstError(
                f"{place}: unknown label {value!r}. DISRPT's labels are BeginSeg=Yes, "
                "Seg=B-Conn and Seg=I-Conn, or Seg=B-seg, Conn=B-conn and Conn=I-conn."
            )
    return labels


def _join(rows: list[_Row], form: str, space_after: bool) -> None:
    """The words of "aren't" touch. Those of French "du" (de le) cannot."""
    touching = "".join(row.columns[1] for row in rows) == form
    for row in rows:
        row.space_after = not touching
    rows[-1].space_after = space_after


def _to_doc(
    name: str, rows: list[_Row], spellings: dict[str, str], path: Path, vocab: Vocab
) -> Doc:
    words: list[str] = []
    spaces: list[bool] = []
    tokens = []
    for row in rows:
        if row.starts_paragraph and words:
            spaces[-1:] = [False, False]
            words.append("\n\n")
        tokens.append(len(words))
        words.append(row.columns[1])
        spaces.append(row.space_after)
    if spaces:
        spaces[-1] = False
    syntax: dict[str, Any] = {}
    if path.suffix.lower() != ".tok":
        syntax = _syntax(rows, tokens, len(words), path)
    doc = Doc(vocab, words=words, spaces=spaces, **syntax)
    update_meta(doc, id=name, disrpt_spelling=next(iter(spellings.values()), "current"))
    if "edus" in spellings and rows:
        starts = [i for i, row in zip(tokens, rows, strict=True) if row.labels.get("edus")]
        doc._.edus = [doc[a:b] for a, b in pairwise(sorted({0, *starts, len(doc)}))]
    if "connectives" in spellings:
        doc._.connectives = _connectives(doc, tokens, rows)
    return doc


def _syntax(rows: list[_Row], tokens: list[int], length: int, path: Path) -> dict[str, list]:
    """The Doc's arguments for sentences and for whichever columns are filled."""
    names = ("lemmas", "pos", "tags", "morphs", "deps")
    values: dict[str, list] = {name: [""] * length for name in names}
    for token, row in zip(tokens, rows, strict=True):
        lemma, pos, tag, morph, _, dep = ("" if c == "_" else c for c in row.columns[2:8])
        if pos not in UNIVERSAL_TAGS:  # spaCy takes no other, and some corpora have others
            pos, tag = "", tag or pos
        if not all(feature.count("=") == 1 for feature in morph.split("|")):
            morph = ""
        for name, value in zip(names, (lemma, pos, tag, morph, dep or "dep"), strict=True):
            values[name][token] = value
    starts = sorted({0, *(i for i, row in enumerate(rows) if row.starts_sentence), len(rows)})
    if any(row.columns[6] != "_" for row in rows):
        values["deps"] = [dep or "dep" for dep in values["deps"]]
        values["heads"] = list(range(-1, length - 1))  # a paragraph break hangs on the word before
        for first, end in pairwise(starts):
            for word, head in enumerate(_heads(rows[first:end], path), first):
                values["heads"][tokens[word]] = tokens[first + head]
                if word == first + head:
                    values["deps"][tokens[word]] = "ROOT"
                elif values["deps"][tokens[word]].lower() == "root":
                    values["deps"][tokens[word]] = "dep"
    else:
        del values["deps"]
        firsts = {tokens[start] for start in starts[:-1]}
        values["sent_starts"] = [token in firsts for token in range(length)]
    return {name: column for name, column in values.items() if name == "heads" or any(column)}


def _heads(sentence: list[_Row], path: Path) -> list[int]:
    """Positions in the sentence. spaCy allows one root, so any others hang on the first."""
    heads = []
    offset = int(sentence[0].columns[0])
    for row in sentence:
        head = row.columns[6]
        if head in ("0", "_"):
            heads.append(-1)
        elif re.fullmatch(r"\d{1,9}", head) and 0 <= int(head) - offset < len(sentence):
            heads.append(int(head) - offset)
        else:
            raise RstError(f"{path}, line {row.line}: head {head!r} is not in the sentence.")
    rooted = {-1}
    for word in range(len(heads)):
        chain = set()
        while word not in rooted:
            if word in chain:
                raise RstError(f"{path}, line {sentence[word].line}: the heads form a cycle.")
            chain.add(word)
            word = heads[word]
        rooted |= chain
    root = heads.index(-1)
    return [root if head < 0 else head for head in heads]


def _connectives(doc: Doc, tokens: list[int], rows: list[_Row]) -> list[Span]:
    spans: list[Span] = []
    previous = 0
    for token, row in zip(tokens, rows, strict=True):
        label = row.labels.get("connectives", 0)
        if label:
            start = spans.pop().start if label == 2 and previous else token
            spans.append(doc[start : token + 1])
        previous = label
    return spans


def _labels(words: Words, spelling: str) -> list[list[str]]:
    layers = []
    if edus := get_edus(words.doc):
        starts = words.flags_at([edu.start for edu in edus]).tolist()
        layers.append([EDU_LABELS[spelling][start] for start in starts])
    if CONNECTIVES.get(words.doc) is not None:
        outside, begin, inside = CONNECTIVE_LABELS[spelling]
        layers.append([outside] * len(words))
        for first, end in words.extents(get_connectives(words.doc)).tolist():
            layers[-1][first:end] = [begin] + [inside] * (end - first - 1)
    return [[layer[word] for layer in layers if layer[word]] for word in range(len(words))]


def _doc_lines(doc: Doc, spelling: str, *, plain: bool) -> Iterator[str]:
    words = Words.of(doc)
    tokens = words.tokens.tolist()
    labels = _labels(words, spelling)
    starts = [] if plain else words.sentence_starts().nonzero()[0].tolist()
    has_paragraphs = not plain and words.paragraph_starts[1:].any()
    for first, end in pairwise(sorted({0, *starts, len(words)})):
        if first:
            yield ""
        if has_paragraphs and words.paragraph_starts[first]:
            yield "# newpar"
        numbers = {token: number for number, token in enumerate(tokens[first:end], 1)}
        for word, token in enumerate(numbers, first):
            touches = word + 1 < len(words) and not words.space_before[word + 1]
            syntax = [""] * 6 if plain else _syntax_columns(doc[token], numbers)
            misc = "|".join(labels[word] + [NO_SPACE] * touches)
            columns = [str(numbers[token]), words.texts[word], *syntax, "", misc]
            yield "\t".join(" ".join(column.split()) or "_" for column in columns)


def _syntax_columns(token: Token, numbers: dict[int, int]) -> list[str]:
    head = dep = ""
    if token.has_dep():
        number = 0 if token.head.i == token.i else numbers.get(token.head.i, 0)
        head, dep = str(number), token.dep_ if number else "root"
    return [token.lemma_, token.pos_, token.tag_, str(token.morph), head, dep]

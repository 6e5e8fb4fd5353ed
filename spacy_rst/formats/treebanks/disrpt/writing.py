"""Writing Docs as CoNLL-U or DISRPT files.

Whatever has not changed since a Doc's file was read is written as it stood there.
"""

import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import filterfalse, pairwise
from typing import Any

from spacy.tokens import Doc, Token

from ....doc.annotations import SENSES, TREE, get_meta
from ....doc.erst import SECONDARY_EDGES, SIGNALS
from ....doc.internal_layers import LINES
from ....doc.record import Layer
from ....doc.words import Words
from . import discourse, pdtb
from .labels import LABELS, OUTSIDE, continued, labels_of, with_label
from .original import Original
from .rows import DEPREL, HEAD, ID, LEMMA, MISC, NEW_DOCUMENT, NO_SPACE, Row

OF_ONE_SENTENCE = re.compile(r"#\s*(?:(?:sent_id|text)\s*=|newpar\b)")


def serialize(docs: Iterable[Doc], extension: str) -> Iterator[bytes]:
    """Yield the lines of each Doc, for a file whose `extension` is "tok", "conll" or "conllu"."""
    for number, doc in enumerate(docs, 1):
        original = Original.of(doc)
        if extension == "tok" and original.extension != "tok":
            _strip_for_tok(original)
        _set_labels(doc, original, extension)
        lines = [*_sentence_lines(doc, original, extension), *original.document.last_comments]
        name = " ".join(str(get_meta(doc).get("id", number)).split())
        if " ".join((original.document.name or "").split()) != name:
            lines = [f"# newdoc id = {name}", *filterfalse(NEW_DOCUMENT.match, lines)]
        yield ("\n".join(lines).rstrip("\n") + "\n\n").encode()


def also_kept(doc: Doc, extension: str) -> list[Layer[Any]]:
    """Return the layers that the writer keeps only because of the file that the Doc came from.

    A file that had `Discourse=` gets its tree back, one that had `PDTB=` its senses, and a .tok
    file its own lines.
    """
    lines = LINES.get(doc)
    if lines and extension == "tok":
        return [LINES] * (lines["extension"] == "tok")
    has_tree = lines and re.search(rf"[\t|]{discourse.KEY}=", lines["text"])
    has_senses = lines and re.search(rf"[\t|]{pdtb.KEY}=", lines["text"])
    kept: list[Layer[Any]] = [TREE, SIGNALS, SECONDARY_EDGES] if has_tree else []
    return [*kept, SENSES] if has_senses else kept


def _strip_for_tok(original: Original) -> None:
    """Remove the comments and MISC values of another format, since .tok takes none of them."""
    original.document.name, original.document.last_comments = None, []
    for row in original.document.rows:
        row.before = []
        for each in filter(None, (row, row.multiword)):
            each.columns[MISC] = "_"


def _spelling(doc: Doc, extension: str, *, is_copy: bool) -> str:
    """Choose between the "2019" and the "current" spelling of the labels.

    A .conll file takes that of 2019. A .tok file keeps its source's, as does a copy of a .conllu.
    """
    keeps_spelling = extension == "tok" or is_copy
    is_old = extension == "conll" or (
        keeps_spelling and get_meta(doc).get("disrpt_spelling") == "2019"
    )
    return "2019" if is_old else "current"


def _set_labels(doc: Doc, original: Original, extension: str) -> None:
    """Write the Doc's EDUs and connectives into MISC, where the rows do not have them already."""
    spellings, is_copy = original.document.spellings, extension == original.extension
    spelling = _spelling(doc, extension, is_copy=is_copy)
    new_layers, old_layers = labels_of(doc), labels_of(original.doc)
    if _set_discourse(doc, original) and is_copy and "edus" not in spellings:
        new_layers.pop("edus", None)  # `Discourse=` marks the EDUs already
    is_unchanged = new_layers.get("connectives") == old_layers.get("connectives")
    if is_unchanged and is_copy and "connectives" not in spellings:
        new_layers.pop("connectives", None)  # and it, or `PDTB=`, marks these
    for layer in reversed(LABELS):
        labels = new_layers.get(layer, {})
        old_labels = old_layers.get(layer, {}) if layer in spellings else {}
        is_spelt_alike = is_copy and spellings.get(layer, spelling) == spelling
        for token, word in original.words.items():
            label = labels.get(token)
            is_same = label == old_labels.get(original.tokens.get(token, -1))
            if is_same and is_spelt_alike:
                continue
            values = [label, *[label and continued(layer, label)] * (len(word.rows) - 1)]
            if is_same and label == word.label(layer):  # keeps a boundary inside the token
                values = [row.labels.get(layer, OUTSIDE) for row in word.rows]
            for row, value in zip(word.rows, values, strict=True):
                row.misc = with_label(row.misc, layer, value, spelling)
                if row.multiword:
                    row.multiword.misc = with_label(row.multiword.misc, layer, None, spelling)


def _set_discourse(doc: Doc, original: Original) -> bool:
    """Bring `Discourse=` up to date if the source had it, and tell whether it had."""
    if not any(row.misc_value(discourse.KEY) for row in original.document.rows):
        return False
    rows = {token: word.rows for token, word in original.words.items()}
    values = discourse.values_of(doc, rows)
    if values != discourse.values_of(original.doc, original.rows):
        for token, word in original.words.items():
            for row in word.rows:
                new = [f"{discourse.KEY}={values.pop(token)}"] if token in values else []
                row.misc = new + [v for v in row.misc if not v.startswith(f"{discourse.KEY}=")]
    return True


def _sentence_lines(doc: Doc, original: Original, extension: str) -> Iterator[str]:
    """Yield the lines of each sentence, and a blank line after it. A .tok file is one sentence."""
    words, is_tok = Words.of(doc), extension == "tok"
    tokens = words.tokens.tolist()
    starts = [] if is_tok else words.sentence_starts().nonzero()[0].tolist()
    has_paragraphs = not is_tok and words.paragraph_starts[1:].any()
    had_sentences = not is_tok and original.extension not in ("", "tok")
    old_sentences = {rows[0]: rows for rows in original.document.sentences() if had_sentences}
    for first, end in pairwise(sorted({0, *starts, len(words)})):
        sentence = [doc[token] for token in tokens[first:end]]
        rows = [row for token in sentence for row in original.words[token.i].rows]
        is_intact = old_sentences.get(rows[0]) == rows
        if not is_intact:
            _renumber(rows, is_tok=is_tok)
            rows[0].before += ["# newpar"] * bool(has_paragraphs and words.paragraph_starts[first])
            touching = [*(~words.space_before[first + 1 : end + 1]).tolist(), False]
            _set_spaces([original.words[token.i].rows[-1] for token in sentence], touching, rows)
        if had_sentences and not is_intact:
            warnings.warn(
                "A sentence with other tokens loses its DEPS, empty nodes, sent_id and text.",
                stacklevel=1,
            )
        if not is_tok:
            _set_syntax(sentence, original, is_intact=is_intact)
        for row in rows:
            token_lines = ("\t".join(each.columns) for each in (row.multiword, row) if each)
            yield from (*row.before, *token_lines, *row.after)
        yield ""


def _renumber(rows: list[Row], *, is_tok: bool) -> None:
    """Number the rows of a sentence that the file did not have, and drop what no longer holds."""
    numbers = {row: str(number) for number, row in enumerate(rows, 1)}
    comments: list[str] = []
    for row in rows:
        row.columns[ID], row.columns[LEMMA:MISC] = numbers[row], "_" * (MISC - LEMMA)
        row.before, row.after = [line for line in row.before if line.startswith("#")], []
        if not is_tok:
            comments += filterfalse(OF_ONE_SENTENCE.match, row.before)
            row.before = []
        if row.multiword and all(part in numbers for part in row.multiword.parts):
            row.multiword.columns[ID] = f"{numbers[row]}-{numbers[row.multiword.parts[-1]]}"
            row.multiword.columns[LEMMA:MISC] = "_" * (MISC - LEMMA)
        else:
            row.multiword = None
    rows[0].before += comments


def _set_spaces(last_rows: list[Row], touching: list[bool], rows: list[Row]) -> None:
    """Add SpaceAfter=No for each token that touches the next.

    A multiword token carries the mark for its last part, and its other parts get none.

    last_rows: the last row of each token.
    touching: for each token, whether the next follows without a space.
    """
    carriers: dict[Row, Row | None] = {}
    for multiword in filter(None, (row.multiword for row in rows)):
        carriers |= dict.fromkeys(multiword.parts) | {multiword.parts[-1]: multiword}
    for row, touches in zip(last_rows, touching, strict=False):
        if touches and (carrier := carriers.get(row, row)) and carrier.space_after:
            carrier.misc += [NO_SPACE]


def _set_syntax(sentence: list[Token], original: Original, *, is_intact: bool) -> None:
    """Write the tokens' syntax into their rows. An intact sentence gets only the changed cells."""
    words = {token.i: original.words[token.i] for token in sentence}
    ids = {sentence[0].doc[i].idx: word.rows[word.main].columns[ID] for i, word in words.items()}
    for token in sentence:
        word, cells = words[token.i], _syntax_cells(token, ids)
        old = _syntax_cells(original.doc[original.tokens[token.i]], ids) if is_intact else None
        main = word.rows[word.main]
        for column, cell in enumerate(cells, LEMMA):
            if old is None or cell != old[column - LEMMA]:
                main.columns[column] = " ".join(cell.split()) or "_"
        for row in word.rows if token.has_dep() and not is_intact else ():
            if row is not main:
                row.columns[HEAD], row.columns[DEPREL] = main.columns[ID], "dep"


def _syntax_cells(token: Token, ids: dict[int, str]) -> list[str]:
    """Return a token's cells from LEMMA to DEPREL.

    ids: the row id of each word in the sentence, by its character offset.
    """
    head = dep = ""
    if token.has_dep():
        head = "0" if token.head.i == token.i else ids.get(token.head.idx, "0")
        dep = "root" if head == "0" else token.dep_
    return [token.lemma_, token.pos_, token.tag_, str(token.morph), head, dep]

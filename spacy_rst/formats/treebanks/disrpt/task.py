"""Files as the DISRPT shared task scores them, with a label for each syntactic word."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from spacy.tokens import Doc

from ...source import Source
from .labels import BEGIN, INSIDE, LABELS, OUTSIDE, continued, labels_of, with_label
from .reading import doc_of, set_meta, words_of
from .rows import ID, MISC, Document, Row, is_tok, read_documents


def read_words(source: Source) -> list[Doc]:
    """Read Docs with a token for each syntactic word, such as "a el" where the text has "al"."""
    docs = []
    for number, document in enumerate(_documents(source), 1):
        sentences = [words_of(rows, surface=False) for rows in document.sentences()]
        doc, _ = doc_of(sentences, document.spellings, source, source.nlp.vocab)
        set_meta(doc, document, source, number)
        docs.append(doc)
    return docs


def relabelled(source: Source, docs: Iterable[Doc]) -> bytes:
    """Return the file with the Docs' labels in place of its own, and all else unchanged.

    docs: one for each document of the file, with the tokens that `read_words` gives.
    """
    documents, lines = _documents(source), source.text().split("\n")
    spelling = next(iter(documents[0].spellings.values()), "2019")
    multiwords = [row.multiword for d in documents for row in d.rows if row.multiword]
    # A label goes on a multiword token or on its first part, whichever the file shows.
    on_token = any(any(row.labels.values()) for row in multiwords)
    on_part = not on_token and any(BEGIN in row.parts[0].labels.values() for row in multiwords)
    for document, doc in zip(documents, docs, strict=True):
        layers = labels_of(doc)
        for layer in reversed(LABELS):
            labels = (
                list(layers[layer].values()) if layer in layers else [None] * len(document.rows)
            )
            for row, label in zip(document.rows, labels, strict=True):
                if row.multiword and (on_token or _is_listed(row.multiword)):
                    outer = label and (INSIDE if label == INSIDE else OUTSIDE) if on_part else label
                    label = label if on_part else label and continued(layer, label)
                    row.multiword.misc = with_label(row.multiword.misc, layer, outer, spelling)
                row.misc = with_label(row.misc, layer, label, spelling)
        for row in filter(None, [*document.rows, *(word.multiword for word in document.rows)]):
            start, _, _ = lines[row.line - 1].strip().rpartition("\t")
            lines[row.line - 1] = f"{start}\t{row.columns[MISC]}"
    return "\n".join(lines).encode()


def _documents(source: Source) -> list[Document]:
    """Read a file's documents, and recognise the contractions of a .tok file.

    Some .tok files list a contraction and then its parts, all as plain tokens. The multiword tokens
    of the parsed file beside it show which these are.
    """
    documents = read_documents(source)
    beside = (source.path.with_suffix(suffix) for suffix in (".conll", ".conllu"))
    if is_tok(source) and (path := next(filter(Path.is_file, beside), None)):
        contractions = {
            tuple(each.form for each in (row.multiword, *row.multiword.parts))
            for document in read_documents(replace(source, path=path))
            for row in document.rows
            if row.multiword
        }
        for document in documents if contractions else ():
            document.rows = _without_listed(document.rows, contractions)
    return documents


def _without_listed(rows: list[Row], contractions: set[tuple[str, ...]]) -> list[Row]:
    """Turn each listed contraction into the multiword token of the rows that follow it.

    contractions: each is the form of a multiword token, and then the forms of its parts.
    """
    sizes = sorted({len(forms) for forms in contractions}, reverse=True)
    kept, reached = [], 0
    for index, row in enumerate(rows):
        runs = (rows[index : index + size] for size in sizes if index >= reached)
        run = next((run for run in runs if tuple(r.form for r in run) in contractions), None)
        if run and not row.multiword and not run[1].multiword:
            row.join(run[1:])
            run[1].starts_sentence, run[1].before = row.starts_sentence, row.before
            reached = index + len(run)
        else:
            kept.append(row)
    return kept


def _is_listed(multiword: Row) -> bool:
    """Tell whether a multiword token has a plain number in its file, instead of a range."""
    return "-" not in multiword.columns[ID]

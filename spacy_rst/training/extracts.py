"""The data on which the chunker and the summariser are fitted and measured, and the fit itself."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path

from sklearn.linear_model import LogisticRegression

from ..doc.annotations import get_meta
from ..errors import RstError
from ..formats.files import read
from ..formats.output import write_whole
from ..formats.source import Source
from ..formats.treebanks.segments import non_space_length

# A paragraph counts as a heading unless it has this many characters or ends in one of these marks.
SHORTEST_PARAGRAPH = 70
PARAGRAPH_ENDINGS = tuple('.:!"”)')
# A comment in GUM's CoNLL-U. The summary may follow its author's name in brackets.
SUMMARY = re.compile(r"^# meta::summary\d* = (?:\(\S+\) )?(.*)", re.M)


def cut_positions(parts: Sequence[str]) -> set[int]:
    """Return where a text's parts meet, in non-space characters, since splitters drop spaces."""
    return set(accumulate(map(non_space_length, parts[:-1])))


def without_headings(text: str) -> tuple[str, set[int]]:
    """Remove a text's headings, which must be paragraphs of their own between blank lines.

    Returns the rest of the text, and the `cut_positions` between its sections.
    """
    sections = [""]
    for paragraph in filter(None, text.split("\n\n")):
        if len(paragraph) >= SHORTEST_PARAGRAPH or paragraph.endswith(PARAGRAPH_ENDINGS):
            sections[-1] += paragraph + "\n\n"
        else:
            sections.append("")
    return "".join(sections), cut_positions(list(filter(None, sections)))


def read_sections(path: Path) -> Iterator[tuple[str, set[int]]]:
    """Yield `without_headings` of each "text" in a JSONL file.

    Raises RstError if a line is not a JSON object with a "text".
    """
    source = Source(path)
    for place, line in source.lines():
        try:
            text = json.loads(line)["text"]
        except (ValueError, KeyError, TypeError):
            text = None
        if not isinstance(text, str):
            raise source.error(place, 'expected a JSON object with a string under "text".')
        yield without_headings(text)


def read_summaries(gum: Path, corpus: Path) -> Iterator[tuple[str, list[str]]]:
    """Yield the text of each document in a `.spacy` file, with GUM's summaries of it.

    gum: the folder with the copy of GUM from which `convert_gum` made the file.
    """
    for doc in read(corpus):
        conllu = gum / "dep" / f"{get_meta(doc)['id']}.conllu"
        yield doc.text, SUMMARY.findall(conllu.read_text("utf-8"))


def fit_and_write(
    output: Path,
    features: Sequence[str],
    rows: Sequence[Sequence[float]],
    labels: Sequence[bool],
    *,
    inverse_penalty: float = 1,
) -> None:
    """Fit a logistic regression, write its weights as `extracts.logistic` reads them, and say so.

    features: the name of each column of `rows`. One is the bias, so no intercept is added.
    rows: the examples' feature values, of shape (examples, features).
    inverse_penalty: scikit-learn's `C`, the inverse of the strength of the L2 penalty.
    Raises RstError unless both labels occur.
    """
    if len(set(labels)) < 2:
        raise RstError(
            f"The data gives {sum(labels)} positive and {len(labels) - sum(labels)} negative "
            "examples, and a fit needs both. See --help for what the data must hold."
        )
    model = LogisticRegression(fit_intercept=False, C=inverse_penalty).fit(rows, labels)
    weights = dict(zip(features, model.coef_[0].round(2).tolist(), strict=True))
    write_whole(output, f"{json.dumps(weights, indent=2)}\n".encode())
    print(f"Wrote {output}, fitted on {len(labels):,} examples, {sum(labels):,} of them positive.")

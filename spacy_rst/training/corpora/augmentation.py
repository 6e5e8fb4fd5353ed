"""Data augmentation: edits that make a training text more like the ones that users have.

`rewriting.rewritten` applies them to a Doc.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from random import Random

from spacy.tokens import Doc, Span

from ...doc.annotations import get_connectives
from ...doc.blocks import get_blocks
from ...ml.parser.sections import headings
from ...text.structure import Edit

MARKERS = ["• ", "- ", "* ", "{}. ", "{}) ", "({}) "]
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
ABBREVIATIONS = {
    "approximately": "approx.",
    "around": "ca.",
    "century": "cent.",
    "chapter": "ch.",
    "department": "dept.",
    "especially": "esp.",
    "figure": "fig.",
    "for example": "e.g.",
    "government": "govt.",
    "hours": "hrs.",
    "including": "incl.",
    "information": "info.",
    "international": "intl.",
    "maximum": "max.",
    "minutes": "min.",
    "number": "no.",
    "professor": "prof.",
    "university": "univ.",
    "years": "yrs.",
}
LONG_FORM = re.compile(rf"\b({'|'.join(ABBREVIATIONS)})(?= \w)", re.IGNORECASE | re.ASCII)
TOKENISED = re.compile(r"(?P<opens>“|(?<!\S)\")|(?P<closes>[”\"])|(?<=\w)(?=[,.;:!?]\s)")
UNSPOKEN = re.compile(r"(?:[^\w\s'’]|_)+")
FINAL_STOP = re.compile(r"(?<=[^.])\.(?=[\"”)]*\s*\Z)")
DICTATED = 0.7  # the share of rough texts that have no punctuation at all
LOWERED_STARTS = 0.3  # the share of sentences, in a text in which some start in lower case
FOOTNOTED = 0.2  # the share of sentences, in a text that has footnotes
LONGEST_LIST = 5


def heading_deletions(doc: Doc) -> list[Edit]:
    """Return the edits that delete each section heading, up to the block that follows it."""
    starts = [block.start_char for block in get_blocks(doc)]
    return [Edit(h.start_char, starts[bisect_left(starts, h.end_char)]) for h in headings(doc)]


def noise_edits(doc: Doc, rng: Random) -> list[Edit]:
    """Return the edits that add one kind of noise, drawn at random.

    The kinds are list markers, footnote numbers, abbreviations, tokenised punctuation, and
    sentences that start in lower case. No edit replaces a part of a connective.
    """
    kind = rng.choice([_list_markers, _footnotes, _abbreviations, _tokenised, _lowered_starts])
    marked = {at for span in get_connectives(doc) for at in range(span.start_char, span.end_char)}
    return [edit for edit in kind(doc, rng) if marked.isdisjoint(range(edit.start, edit.end))]


def punctuation_deletions(doc: Doc, rng: Random) -> list[Edit]:
    """Return the edits that make a text rough, in one of two ways, drawn at random.

    Either all punctuation goes, as in dictation, or most sentences lose their stop, as in a chat.
    """
    text = doc.text
    if rng.random() < DICTATED:
        return [Edit(*match.span(), " ") for match in UNSPOKEN.finditer(text)]
    share = rng.uniform(0.5, 1)
    stops = (FINAL_STOP.search(text, span.start_char, span.end_char) for span in _sentences(doc))
    return [Edit(*stop.span()) for stop in stops if stop and rng.random() < share]


def _sentences(doc: Doc) -> list[Span]:
    return list(doc.sents) if doc.has_annotation("SENT_START") else []


def _lowered_starts(doc: Doc, rng: Random) -> Iterator[Edit]:
    for first in (sentence[0] for sentence in _sentences(doc)):
        if first.is_title and rng.random() < LOWERED_STARTS:
            yield Edit(first.idx, first.idx + 1, first.text[0].lower())


def _list_markers(doc: Doc, rng: Random) -> Iterator[Edit]:
    blocks, marker = get_blocks(doc), rng.choice(MARKERS)
    first = rng.randrange(len(blocks))
    for number, block in enumerate(blocks[first : first + rng.randint(2, LONGEST_LIST)], 1):
        if block.label_ == "paragraph":
            yield Edit(block.start_char, block.start_char, marker.format(number))


def _footnotes(doc: Doc, rng: Random) -> Iterator[Edit]:
    digits = rng.choice([{}, SUPERSCRIPTS])
    stops = re.finditer(r"(?<=[^\W\d_]{2})[.,][”\"]?(?=\s)", doc.text)
    for number, stop in enumerate((stop for stop in stops if rng.random() < FOOTNOTED), 1):
        yield Edit(stop.end(), stop.end(), str(number).translate(digits))


def _abbreviations(doc: Doc, rng: Random) -> Iterator[Edit]:
    for match in LONG_FORM.finditer(doc.text):
        short = ABBREVIATIONS[match[0].lower()]
        yield Edit(*match.span(), short.capitalize() if match[0][0].isupper() else short)


def _tokenised(doc: Doc, rng: Random) -> Iterator[Edit]:
    opens, closes = rng.choice([("`` ", " ''"), ('" ', ' "')])
    for match in TOKENISED.finditer(doc.text):
        yield Edit(*match.span(), opens if match["opens"] else closes if match["closes"] else " ")

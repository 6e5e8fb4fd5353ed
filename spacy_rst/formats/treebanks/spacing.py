"""Spaces for rstWeb in the scripts that have none, such as Chinese, Japanese and Thai.

rstWeb splits an EDU, and counts a signal's tokens, only at spaces. So such a text is written with a
space between all its characters. rstWeb's export keeps nothing but the text of the segments, which
must therefore tell by itself which spaces were added:

- A file is spaced out if its characters stand alone. A tokenised treebank has longer words.
- In such a file, a space that the text really has follows the invisible character U+2060.
"""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise

from spacy.tokens import Doc

from ...doc.annotations import get_edus
from ...text.languages import IDEOGRAPHIC, SYLLABIC
from .annotated import Tokens, token_extents
from .segments import BLANK_LINE, Segment, non_space_length, segments_of

REAL = "\u2060"
LETTER = f"[{IDEOGRAPHIC}{SYLLABIC}]"
UNSPACED = f"[{IDEOGRAPHIC}{SYLLABIC}\uff00-\uffef“”…—]"  # with the punctuation that they use
# What stays with the character before it: Thai's trailing vowels, marks and variation selectors.
TRAILING = (
    f"[ะาำ{REAL}\u0300-\u036f\u200d\u3099\u309a\ufe00-\ufe0f\U000e0100-\U000e01ef]"
    rf"|(?!\w)[{SYLLABIC}]"
)
WIDE = "\u3000\xa0"  # spaces at which rstWeb does not split
CUT = re.compile(
    rf"(?<=[^\s{REAL}เ-ไ]|[{WIDE}])(?:(?<={UNSPACED})(?=\S)|(?={UNSPACED}))(?!{TRAILING})"
)
SPACE = re.compile(rf"(?<!{REAL})(?:(?<={UNSPACED}) (?=\S)|(?<=[\S{WIDE}]) (?={UNSPACED}))")
MARK = re.compile(rf"{REAL}(?=\s|\Z)")
TOUCHING = re.compile(rf"(?<={LETTER}){CUT.pattern}(?={LETTER})")
APART = re.compile(rf"{LETTER}{REAL}? (?={LETTER})")
MIN_SHARE = 0.1  # of a text's characters, which must be in these scripts
SPACED_OUT = 0.95  # the least share of their neighbours that stand apart in a file that we wrote
TOKENISED = 0.25  # and in a text that has spaces between its words already


def spaced_segments(doc: Doc) -> tuple[list[str], Tokens]:
    """Return the text to write for each EDU, and the tokens that rstWeb will count in those.

    Raises RstError if the Doc has text but no EDUs.
    """
    texts, tokens = [segment.text for segment in segments_of(doc)], Tokens.between_spaces(doc)
    share = _share_apart(texts)
    if share is None or TOKENISED <= share < SPACED_OUT:
        return texts, tokens
    spaced = [CUT.sub(" ", SPACE.sub(f"{REAL} ", text)) for text in texts]
    edus, whole = get_edus(doc), doc.text
    for index, (edu, after) in enumerate(pairwise(edus)):
        is_plain_break = texts[index + 1].startswith(BLANK_LINE) and not _needs_space(texts[index])
        has_space = edu.end_char < after.start_char and not is_plain_break
        spaced[index] += REAL * (has_space and _would_glue(texts[index], texts[index + 1]))
    if not _is_spaced_out(spaced):
        return texts, tokens
    cuts = [
        cut.start()
        for start, end in zip(tokens.starts, tokens.ends, strict=True)
        for cut in CUT.finditer(whole, start + 1, end)
    ]
    return spaced, Tokens(doc, sorted(tokens.starts + cuts), sorted(tokens.ends + cuts))


def remove_added_spaces(segments: Sequence[Segment]) -> list[int] | None:
    """Take the spaces that `spaced_segments` added out of a file's segments, in place.

    Returns how many characters other than whitespace each of the file's tokens has, for
    `tokens_of`. Returns None, and changes nothing, if the file is not spaced out.
    """
    if not _is_spaced_out([segment.text for segment in segments]):
        return None
    sizes, before = [], ""
    for segment in (segment for segment in segments if segment.text.strip()):
        text = MARK.sub("", segment.text).strip()
        own = [non_space_length(text[start:end]) for start, end in token_extents(text)]
        segment.token_starts = list(accumulate(own))
        segment.is_glued, before = _would_glue(before, segment.text), segment.text
        segment.text = MARK.sub("", SPACE.sub("", segment.text))
        sizes += own
    return sizes


def tokens_of(doc: Doc, sizes: list[int] | None) -> Tokens:
    """Return the tokens of the Doc's file, given the result of `remove_added_spaces`."""
    if sizes is None:
        return Tokens.between_spaces(doc)
    places = [index for index, character in enumerate(doc.text) if not character.isspace()]
    edges = list(pairwise(accumulate(sizes, initial=0)))
    return Tokens(doc, [places[a] for a, _ in edges], [places[b - 1] + 1 for _, b in edges])


def has_no_words(doc: Doc) -> bool:
    """Tell whether a Doc's text lacks spaces between words, so that its tokens are phrases."""
    share = _share_apart([edu.text for edu in get_edus(doc)])
    return share is not None and share < TOKENISED


def bare(text: str) -> str:
    """Return a text without all that writing it, or rstWeb, may add or remove."""
    return "".join(text.replace(REAL, "").split())


def _would_glue(before: str, after: str) -> bool:
    """Tell whether a space between two segments is read as an added one."""
    return bool(SPACE.match(f"{before.rstrip()[-1:]} {after.lstrip()[:1]}", 1))


def _needs_space(paragraph: str) -> bool:
    """Tell whether a paragraph needs a space after it, should rstWeb strip the blank line."""
    return not re.match(f"[{IDEOGRAPHIC}”]", paragraph[-1])


def _is_spaced_out(texts: list[str]) -> bool:
    return (_share_apart(texts) or 0) >= SPACED_OUT


def _share_apart(texts: list[str]) -> float | None:
    """Return the share of neighbouring characters of these scripts that have a space between them.

    Returns None for a text that has hardly any such characters.
    """
    text = "\n".join(texts)
    letters = len(re.findall(LETTER, text))
    if not letters or letters < MIN_SHARE * len(bare(text)):
        return None
    apart, touching = len(APART.findall(text)), len(TOUCHING.findall(text))
    return apart / (apart + touching) if apart + touching > 1 else None

"""Putting back the paragraph breaks that rstWeb strips from a file's segments."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate

from ..source import Source
from .segments import BLANK_LINE, Segment
from .spacing import REAL, bare

CONTEXT = 12  # how many characters on either side of a break must be the same in both texts
REACH = 2_000  # how far from its expected place a break is looked for
NEAR = 100  # and how far if the text is the same on only one side of it
PARAGRAPH_BREAK = re.compile(r"\n\s*\n")


def paragraphs_of(segments: Sequence[Segment]) -> list[str]:
    """Return the `bare` text of each paragraph of the segments."""
    text = REAL.join(segment.text for segment in segments)  # two single line breaks are no break
    return list(filter(None, map(bare, PARAGRAPH_BREAK.split(text))))


def restore_paragraphs(segments: Sequence[Segment], source: Source) -> None:
    """Give the segments, in place, the paragraph breaks of `source.original`.

    A break is left out, with a warning, where the text around it has been changed. Between two
    segments, one unchanged side is enough.
    """
    if len(source.original) < 2:
        return
    texts = [bare(segment.text) for segment in segments]
    starts = list(accumulate(map(len, texts), initial=0))
    breaks = sorted(set(_breaks_in("".join(texts), starts[1:-1], source.original)))
    if lost := len(source.original) - 1 - len(breaks):
        source.warn("contents", f"the text has changed at {lost} of its original paragraph breaks.")
    for segment, text, start in zip(segments, texts, starts, strict=False):
        if own := breaks[bisect_left(breaks, start) : bisect_left(breaks, start + len(text))]:
            places = [match.start() for match in re.finditer(rf"[^\s{REAL}]", segment.text)]
            cuts = [places[offset - start] for offset in own]
            parts = zip([0, *cuts], [*cuts, None], strict=True)
            segment.text = BLANK_LINE.join(segment.text[a:b].rstrip() for a, b in parts)


def _breaks_in(text: str, edges: list[int], paragraphs: Sequence[str]) -> Iterator[int]:
    """Yield where each paragraph but the first starts in a text that may differ a little.

    edges: the places between the text's segments.
    """
    original, drift = "".join(paragraphs), 0
    for at in accumulate(map(len, paragraphs[:-1])):
        before, after = original[max(0, at - CONTEXT) : at], original[at : at + CONTEXT]
        expected = max(0, at + drift - len(before))
        ahead = text.find(before + after, expected, expected + REACH)
        behind = text.rfind(
            before + after, max(0, expected - REACH), expected + len(before + after)
        )
        near = edges[bisect_left(edges, at + drift - NEAR) : bisect_left(edges, at + drift + NEAR)]
        found = [place + len(before) for place in (ahead, behind) if place >= 0] or [
            edge for edge in near if text.endswith(before, 0, edge) or text.startswith(after, edge)
        ]
        if found:
            drift = min(found, key=lambda place: abs(place - len(before) - expected)) - at
            yield at + drift

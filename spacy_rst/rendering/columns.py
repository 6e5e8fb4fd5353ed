"""A column for each EDU, fitted to a width."""

from collections.abc import Sequence
from itertools import accumulate

from ..text.display import width_of, words_of
from .shapes import EDU_SIZE

MARGIN = 12
GUTTER = 8
ROOMY = 140  # where no width is asked for
NARROWEST, WIDEST = 68, 200
ALWAYS_FIT = 10  # EDUs, even if a long word has to be cut
LINES = 8  # that an EDU should not run over
PAGE = 605  # 16 cm
LEAST_SCALE = 0.62  # EDUs are then in 6 pt
FIT_PAGE = "page"


class Columns:
    """`width` is in pixels, or "page": no wider than a page while the text stays legible."""

    def __init__(
        self, texts: Sequence[str], width: float | str | None, *, margin: int, mirrored: bool
    ) -> None:
        roomy = 2 * margin + ROOMY * len(texts)
        target = min(roomy, PAGE) if isinstance(width, str) else width or roomy
        rooms = target - 2 * margin, target / LEAST_SCALE - 2 * margin - 1
        widths = [float(ROOMY)] * len(texts) if target == roomy else _fitted(texts, *rooms)
        edges = [round(edge) for edge in accumulate(widths, initial=margin)]
        self.width = edges[-1] + margin
        self.scale = max(target / self.width, LEAST_SCALE * (width == FIT_PAGE))
        self._edges = [self.width - edge for edge in edges] if mirrored else edges

    def extent(self, first: int, last: int) -> tuple[int, int]:
        """The left and right of some columns, which count from 0."""
        left, right = sorted([self._edges[first], self._edges[last + 1]])
        return left + GUTTER // 2, right - GUTTER // 2


def _fitted(texts: Sequence[str], room: float, most_room: float) -> list[float]:
    """`most_room` is what there is once the type has shrunk as far as it may."""
    narrow = [float(NARROWEST)] * len(texts)
    for_words = [_column_for(max(map(width_of, words_of(text)))) for text in texts]
    for_lines = list(map(max, for_words, (_column_for(width_of(text) / LINES) for text in texts)))
    if sum(for_lines) <= room:
        return _between(for_lines, [width + room for width in for_lines], room)
    if sum(for_words) <= most_room:
        return _between(for_words, for_lines, most_room)
    if sum(narrow) <= most_room and len(texts) <= ALWAYS_FIT:
        return _between(narrow, for_words, most_room)
    return for_words


def _column_for(ems: float) -> float:
    return min(max(GUTTER + 2 + EDU_SIZE * ems, NARROWEST), WIDEST)


def _between(least: list[float], most: list[float], total: float) -> list[float]:
    """Widths that add up to `total`, or `most` if that is less."""
    if sum(most) <= total:
        return most
    share = (total - sum(least)) / (sum(most) - sum(least))
    return [low + share * (high - low) for low, high in zip(least, most, strict=True)]

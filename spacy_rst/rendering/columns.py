"""Choose a column for each EDU of a diagram, so that together they fit a width."""

from collections.abc import Sequence
from itertools import accumulate

from ..text.display import width_of, words_of
from .shapes import EDU_SIZE

# Lengths are in pixels.
MARGIN = 12
GUTTER = 8
DEFAULT_WIDTH = 140.0  # of a column, if no width is asked for
NARROWEST, WIDEST = 68, 200  # bounds on the width that a column's text asks for
ALWAYS_FIT = 10  # up to this many EDUs are fitted to the width, even if a long word has to be cut
LINES = 8  # an EDU should not take more lines than this
PAGE = 605  # 16 cm
LEAST_SCALE = 0.62  # the smallest legible scale, at which EDUs are in 6 pt
FIT_PAGE = "page"


class Columns:
    """The columns of a diagram. `width` is their total with the margins, and `scale` fits that.

    texts: the text of each EDU.
    width: pixels; or "page", for no wider than a page while the text stays legible; or None, for
        columns of `DEFAULT_WIDTH`.
    margin: the pixels to leave on each side.
    mirrored: whether the columns run from right to left.
    """

    def __init__(
        self, texts: Sequence[str], width: float | str | None, *, margin: int, mirrored: bool
    ) -> None:
        natural = 2 * margin + DEFAULT_WIDTH * len(texts)
        target = min(natural, PAGE) if isinstance(width, str) else width or natural
        rooms = target - 2 * margin, target / LEAST_SCALE - 2 * margin - 1
        widths = [DEFAULT_WIDTH] * len(texts) if target == natural else _fitted(texts, *rooms)
        edges = [round(edge) for edge in accumulate(widths, initial=margin)]
        self.width = edges[-1] + margin
        self.scale = max(target / self.width, LEAST_SCALE * (width == FIT_PAGE))
        self._edges = [self.width - edge for edge in edges] if mirrored else edges

    def extent(self, first: int, last: int) -> tuple[int, int]:
        """Return the left and right edge of the columns from `first` to `last`, counted from 0."""
        left, right = sorted([self._edges[first], self._edges[last + 1]])
        return left + GUTTER // 2, right - GUTTER // 2


def _fitted(texts: Sequence[str], room: float, most_room: float) -> list[float]:
    """Return the columns' widths, which keep words whole and lines few as far as there is room.

    room: the width to fill at full scale.
    most_room: the width that there is once the type has shrunk as far as it may.
    """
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
    """Return widths between `least` and `most` that sum to `total`, or `most` if that is less."""
    if sum(most) <= total:
        return most
    share = (total - sum(least)) / (sum(most) - sum(least))
    return [low + share * (high - low) for low, high in zip(least, most, strict=True)]

"""The reading order of a PDF's page.

Nearly all programs draw text in reading order, so that order is kept unless the layout contradicts
it: what stands above or to the left of other text is read first.
"""

from collections.abc import Callable

import numpy

from .pdf_lines import LEAST_COLUMN, RIGHT_TO_LEFT, Line

Flow = list[Line]  # lines that are drawn one after the other, each closely below the last

FLOW_GAP = 3.2  # ems between baselines
MOST_FLOWS = 500  # a page with more is a map or a chart, and stays as it is drawn


def flows_of(lines: list[Line]) -> list[Flow]:
    """Return a page's lines in flows, and the flows in reading order."""
    parts = _joined([[line] for line in lines], _is_in_column)
    return _joined(_ordered(parts) if 1 < len(parts) <= MOST_FLOWS else parts, _is_below)


def _joined(parts: list[Flow], goes_on: Callable[[Flow, Line], bool]) -> list[Flow]:
    flows: list[Flow] = []
    for part in parts:
        if flows and goes_on(flows[-1], part[0]):
            flows[-1] += part
        else:
            flows.append(part)
    return flows


def _is_in_column(flow: Flow, line: Line) -> bool:
    """Tell whether a line goes on with a flow, and no gap marks where columns begin or end."""
    reach = max(abs(line.left - flow[-1].left), line.right - max(a.right for a in flow[-5:]))
    is_close = line.y - flow[-1].y < 1.7 * line.size
    return _is_below(flow, line) and (is_close or reach < LEAST_COLUMN * line.size)


def _is_below(flow: Flow, line: Line) -> bool:
    above = flow[-1]
    size = max(above.size, line.size)
    overlaps = line.left < above.right + 4 * size and above.left < line.right + 4 * size
    return overlaps and 0 < line.y - above.y < FLOW_GAP * size


def _ordered(flows: list[Flow]) -> list[Flow]:
    left = numpy.array([min(line.left for line in flow) for flow in flows])
    right = numpy.array([max(line.right for line in flow) for flow in flows])
    top = numpy.array([flow[0].y - flow[0].size / 2 for flow in flows])
    bottom = numpy.array([flow[-1].y for flow in flows])
    is_left, is_above = right[:, None] < left, bottom[:, None] < top
    if 2 * sum(bool(RIGHT_TO_LEFT.search(flow[0].text)) for flow in flows) > len(flows):
        is_left = is_left.T
    precedes = (is_above & ~is_left & ~is_left.T) | (is_left & ~is_above & ~is_above.T)
    waiting = precedes.sum(axis=0)  # for each flow, how many must still come before it
    order = []
    for _ in flows:
        index = int(waiting.argmin())
        order.append(flows[index])
        waiting -= precedes[index]
        waiting[index] = 3 * len(flows)
    return order

"""A dynamic oracle: the best move in any state, also after mistakes (Cross and Huang 2016)."""

from bisect import bisect_left

from ...tree.node import SPAN, Node, fold, label_of
from .transitions import REDUCES, Action, State, Transition

Extent = tuple[int, int]  # the first EDU, and the one after the last

SHIFT = (Transition(Action.SHIFT),)
ANY_REDUCE = tuple(Transition(action) for action in REDUCES)


class Oracle:
    def __init__(self, gold: Node) -> None:
        self.size = 0
        self.labels: dict[Extent, Transition] = {}
        self._parents: dict[Extent, Extent] = {}
        fold(gold.binarize(), self._add)

    def best(self, state: State) -> tuple[Transition, ...]:
        """The moves that lose no gold constituent that is still within reach."""
        if len(state.starts) < 2:
            return SHIFT
        s2_start, s1_start, front, _, _ = state.focus
        start, end = self._smallest_reachable(state)
        if end == front:
            return (self.labels[start, end],) if start == s2_start else ANY_REDUCE
        return SHIFT if start == s1_start else SHIFT + ANY_REDUCE

    def _smallest_reachable(self, state: State) -> Extent:
        starts, front = state.starts, state.queue_front
        extent = front - 1, front
        while True:
            start = extent[0]
            is_on_stack = start <= starts[-1] and starts[bisect_left(starts, start)] == start
            if is_on_stack and extent != (starts[-1], front):
                return extent
            extent = self._parents[extent]

    def _add(self, node: Node, parts: list[Extent]) -> Extent:
        if not node.nuclearity:
            self.size += 1
            return self.size - 1, self.size
        extent = parts[0][0], parts[1][1]
        self._parents.update(dict.fromkeys(parts, extent))
        # MEGA-DT calls every relation "span": it has nothing to say about them.
        relation = None if label_of(node) == SPAN else label_of(node)
        self.labels[extent] = Transition(Action[node.nuclearity], relation)
        return extent

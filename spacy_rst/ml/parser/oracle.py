"""The dynamic oracle of Cross and Huang (2016), which knows the best moves in any state.

A gold constituent is reachable if some sequence of actions can still build it. After any move of
the oracle's, each such constituent is either built or still reachable. So from any state the oracle
leads to a tree with as many gold constituents as are still possible.
"""

from bisect import bisect_left

from ...tree.node import SPAN, Node, fold, label_of
from ...tree.partial import is_open
from .transitions import REDUCES, Action, State, Transition

Extent = tuple[int, int]  # the first EDU, and the one after the last

SHIFT = (Transition(Action.SHIFT),)
ANY_REDUCE = tuple(Transition(action) for action in REDUCES)


class Oracle:
    """The dynamic oracle for one gold tree, which is binarised first.

    The attribute `size` is the number of EDUs, and `labels` has the reduce transition that builds
    each gold constituent. A node that only joins unattached parts is no constituent.
    """

    def __init__(self, gold: Node) -> None:
        self.size = 0
        self.labels: dict[Extent, Transition] = {}
        self._parents: dict[Extent, Extent] = {}
        fold(gold.binarize(), self._add)

    def best(self, state: State) -> tuple[Transition, ...]:
        """Return the moves that lose no reachable gold constituent.

        A reduce that builds a gold constituent is the only best move, and has that constituent's
        nuclearity and relation. Where a reduce builds none, all three are returned, with no
        relation. Nothing is known of how unattached parts join, so there all moves are returned.
        The first is always a legal one.
        """
        if len(state.starts) < 2:
            return SHIFT
        s2_start, s1_start, front, _, _ = state.focus
        start, end = self._smallest_reachable(state)
        if (start, end) not in self.labels:
            return ANY_REDUCE + SHIFT if end == front else SHIFT + ANY_REDUCE
        if end == front:
            return (self.labels[start, end],) if start == s2_start else ANY_REDUCE
        return SHIFT if start == s1_start else SHIFT + ANY_REDUCE

    def _smallest_reachable(self, state: State) -> Extent:
        """Return the smallest reachable gold constituent that holds the top subtree and more."""
        starts, front = state.starts, state.queue_front
        extent = front - 1, front
        while True:
            start = extent[0]
            is_on_stack = start <= starts[-1] and starts[bisect_left(starts, start)] == start
            if is_on_stack and extent != (starts[-1], front):
                return extent
            extent = self._parents[extent]

    def _add(self, node: Node, parts: list[Extent]) -> Extent:
        """Record a gold node, given its children's extents, and return its own extent."""
        if not node.nuclearity:
            self.size += 1
            return self.size - 1, self.size
        extent = parts[0][0], parts[1][1]
        self._parents.update(dict.fromkeys(parts, extent))
        if is_open(node):
            return extent
        # MEGA-DT calls every relation "span", which gives no relation to learn.
        relation = None if label_of(node) == SPAN else label_of(node)
        self.labels[extent] = Transition(Action[node.nuclearity], relation)
        return extent

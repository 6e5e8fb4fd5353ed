"""The shift-reduce transition system of Guz, Huber and Carenini (2020), apart from any network.

A state is a stack of subtrees and a queue of EDUs. Shift moves the queue's first EDU, Q1, onto the
stack. Reduce joins the top subtree, S1, with the one below it, S2. The stack's subtrees always
cover the EDUs before the queue, in order, so n EDUs take n shifts and n - 1 reduces.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from ...tree.flat import FlatTree
from ...tree.node import SPAN


class Action(IntEnum):
    """Shift, or reduce with S2 and S1 in these roles: N is a nucleus and S a satellite."""

    SHIFT = 0
    NN = 1
    NS = 2
    SN = 3


REDUCES = (Action.NN, Action.NS, Action.SN)


class Transition(NamedTuple):
    """An action, with the relation of a reduce and the parser's probability, where known."""

    action: Action
    relation: str | None = None
    score: float | None = None


class Focus(NamedTuple):
    """The part of a parser state that a classifier sees, as five EDU numbers.

    S2 and S1 are the two top subtrees. A subtree's `nucleus` is its head EDU, which is reached by
    always taking the first nucleus.
    """

    s2_start: int
    s1_start: int
    queue_front: int  # where S1 ends
    s2_nucleus: int
    s1_nucleus: int


class Bracket(NamedTuple):
    """A constraint: the EDUs in `range(start, end)` must form a subtree.

    Its parts are the brackets and EDUs that lie directly in it.
    """

    start: int
    end: int
    action: Action | None = None  # the only reduce that may join its parts
    relation: str = ""  # a regular expression for their relation; ignored if no label matches
    anchor: int | None = None  # an EDU whose part must stay the first nucleus


class State:
    """A parser state, which `apply` changes in place.

    Actions are legal only inside the smallest bracket around the top subtree. So every sequence of
    legal actions ends in a tree that contains all the brackets.

    size: the document's number of EDUs.
    brackets: they must not cross. Of several with one extent, the first counts.
    first: the EDU to start at. Those before it are left out.
    """

    def __init__(self, size: int, brackets: Sequence[Bracket] = (), first: int = 0) -> None:
        self.starts: list[int] = []  # of the subtrees on the stack
        self.nuclei: list[int] = []  # their head EDUs
        self.queue_front = first
        distinct = {bracket[:2]: bracket for bracket in reversed(brackets)}.values()
        self._ahead = sorted(distinct, key=lambda bracket: (-bracket.start, bracket.end))
        self._open = [Bracket(0, size)]

    @property
    def bracket(self) -> Bracket:
        """The smallest bracket that holds the top subtree and more, or else the whole document."""
        return self._open[-1]

    @property
    def legal(self) -> list[bool]:
        """Whether each `Action` may come next. At least one may until the tree is complete."""
        start, end, only, _, anchor = self.bracket
        can_reduce = len(self.starts) > 1 and self.starts[-2] >= start
        reduces = [can_reduce and move == only for move in REDUCES] if only else [can_reduce] * 3
        if can_reduce and anchor is not None and self.starts[-2] <= anchor < self.queue_front:
            reduces = [(move == Action.SN) == (anchor >= self.starts[-1]) for move in REDUCES]
        return [self.queue_front < end, *reduces]

    @property
    def focus(self) -> Focus:
        """What a classifier sees of this state. The stack must hold two subtrees or more."""
        starts, nuclei = self.starts, self.nuclei
        return Focus(starts[-2], starts[-1], self.queue_front, nuclei[-2], nuclei[-1])

    def apply(self, action: Action) -> None:
        """Carry out an action, which the caller must have checked to be legal."""
        if action == Action.SHIFT:
            while self._ahead and self._ahead[-1].start == self.queue_front:
                self._open.append(self._ahead.pop())
            self.starts.append(self.queue_front)
            self.nuclei.append(self.queue_front)
            self.queue_front += 1
        else:
            self.starts.pop()
            self.nuclei.pop(-2 if action == Action.SN else -1)
        if len(self._open) > 1 and self.bracket[:2] == (self.starts[-1], self.queue_front):
            self._open.pop()


def tree_of(transitions: Sequence[Transition]) -> FlatTree:
    """Return the binary tree that a complete sequence of transitions builds."""
    children: dict[int, list[int]] = {}
    stack: list[int] = []
    for step, transition in enumerate(transitions):
        if transition.action != Action.SHIFT:
            children[step], stack[-2:] = stack[-2:], []
        stack.append(step)
    tree: FlatTree = {"arities": [], "roles": "", "relations": [], "scores": []}
    roles = []
    pending: list[tuple[int, str, str | None]] = [(stack[0], "R", None)]
    while pending:
        step, role, attachment = pending.pop()
        action, relation, score = transitions[step]
        roles.append(role)
        tree["arities"].append(2 if step in children else 0)
        tree["relations"].append(attachment)
        tree["scores"].append(score)
        for side in (1, 0) if step in children else ():
            role = action.name[side]
            is_labelled = role == "S" or action == Action.NN
            pending.append((children[step][side], role, relation if is_labelled else SPAN))
    tree["roles"] = "".join(roles)
    return tree

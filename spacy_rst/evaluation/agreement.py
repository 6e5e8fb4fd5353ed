"""Agreement beyond chance between two annotators: Cohen's kappa, and what they confuse."""

from collections import Counter
from collections.abc import Callable

from ..doc.record import Json
from .alignment import Alignment
from .parseval import ClassOf, Label, TreeScores

Choices = Counter[tuple[str, str]]  # how many items got each pair of labels, A's first


def boundary_choices(alignment: Alignment) -> Choices:
    """An item is a gap between two tokens of either Doc."""
    a, b = alignment.a.edu_starts(), alignment.b.edu_starts()
    gaps = (alignment.a.word_starts() | alignment.b.word_starts()) - {0} if a and b else ()
    names = {True: "boundary", False: "none"}
    return Counter((names[gap in a], names[gap in b]) for gap in gaps)


def label_choices(trees: TreeScores, class_of: ClassOf) -> dict[str, Choices]:
    """An item is a span that both trees have."""
    views: dict[str, Callable[[Label], str]] = {
        "nuclearity": lambda label: label[0],
        "relation": lambda label: label[1],
        "relation_class": lambda label: class_of(label[1]),
    }
    choices: dict[str, Choices] = {name: Counter() for name in views}
    for (b, a), count in trees.pairs["parseval"].items():
        if a and b:
            for name, view in views.items():
                choices[name][view(a), view(b)] += count
    return choices


def agreement(choices: Choices) -> Json:
    """Kappa is (observed - expected) / (1 - expected), and None where chance explains all."""
    by_a: Counter[str] = Counter()
    by_b: Counter[str] = Counter()
    for (a, b), count in choices.items():
        by_a[a] += count
        by_b[b] += count
    items = choices.total()
    same = sum(count for (a, b), count in choices.items() if a == b)
    chance = sum(by_a[label] * by_b[label] for label in by_a)
    commonest = sorted(choices, key=lambda pair: (-choices[pair], pair))
    return {
        "kappa": (items * same - chance) / (items**2 - chance) if chance < items**2 else None,
        "observed": same / items if items else None,
        "expected": chance / items**2 if items else None,
        "items": items,
        "counts": [{"a": a, "b": b, "count": choices[a, b]} for a, b in commonest],
    }

"""Agreement beyond chance between two annotators: Cohen's kappa, and their confusion matrices."""

from collections import Counter
from collections.abc import Callable

from ..doc.record import Json
from .alignment import Alignment
from .parseval import ClassOf, Label, TreeScores

ConfusionMatrix = Counter[tuple[str, str]]  # the count of each pair of labels, A's first


def boundary_confusions(alignment: Alignment) -> ConfusionMatrix:
    """Count how the two sides label each gap between tokens: as "boundary" (of an EDU) or "none".

    A gap counts if either Doc has it. Nothing is counted unless both Docs have EDUs.
    """
    a, b = alignment.a.edu_starts(), alignment.b.edu_starts()
    gaps = (alignment.a.word_starts() | alignment.b.word_starts()) - {0} if a and b else ()
    names = {True: "boundary", False: "none"}
    return Counter((names[gap in a], names[gap in b]) for gap in gaps)


def label_confusions(trees: TreeScores, class_of: ClassOf) -> dict[str, ConfusionMatrix]:
    """Count how the two sides label the spans that both trees have. Side A is the gold of `trees`.

    Returns a matrix each for "nuclearity", "relation" and "relation_class".
    """
    views: dict[str, Callable[[Label], str]] = {
        "nuclearity": lambda label: label[0],
        "relation": lambda label: label[1],
        "relation_class": lambda label: class_of(label[1]),
    }
    matrices: dict[str, ConfusionMatrix] = {name: Counter() for name in views}
    for (b, a), count in trees.pairs["parseval"].items():
        if a and b:
            for name, view in views.items():
                matrices[name][view(a), view(b)] += count
    return matrices


def agreement(matrix: ConfusionMatrix) -> Json:
    """Return Cohen's kappa, the observed and expected agreement, and the counts, commonest first.

    Kappa is (observed - expected) / (1 - expected). It is None if chance explains all agreement.
    """
    by_a: Counter[str] = Counter()
    by_b: Counter[str] = Counter()
    for (a, b), count in matrix.items():
        by_a[a] += count
        by_b[b] += count
    items = matrix.total()
    same = sum(count for (a, b), count in matrix.items() if a == b)
    chance = sum(by_a[label] * by_b[label] for label in by_a)
    commonest = sorted(matrix, key=lambda pair: (-matrix[pair], pair))
    return {
        "kappa": (items * same - chance) / (items**2 - chance) if chance < items**2 else None,
        "observed": same / items if items else None,
        "expected": chance / items**2 if items else None,
        "items": items,
        "counts": [{"a": a, "b": b, "count": matrix[a, b]} for a, b in commonest],
    }

"""Calibrating a parser's node scores on a dev set."""

from collections import defaultdict
from collections.abc import Iterable

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..doc.annotations import INVENTORY, TREE, get_tree
from ..evaluation.parseval import constituents
from ..ml.parser.calibration import fit_weights
from ..ml.parser.labels import DEFAULT
from ..pipeline.component import trainable
from ..pipeline.parser import RstParser


def calibrate(nlp: Language, examples: Iterable[Example]) -> None:
    """Fit the last parser's calibration, so that a node's score is its probability of being right.

    Each relation inventory gets weights of its own, since some treebanks are much harder than
    others. Examples without a gold tree are skipped, and a pipeline without a trained parser stays
    as it is.
    """
    parsers = list(trainable(nlp, RstParser).values())
    if not parsers:
        return
    parsers[-1].calibration.clear()
    judged = defaultdict(list)
    pairs = ((e.predicted, e.reference) for e in examples if TREE.get(e.reference))
    for doc, reference in nlp.pipe(pairs, as_tuples=True):
        if tree := TREE.get(doc):
            judged[INVENTORY.get(doc) or DEFAULT].append((tree, correct_nodes(doc, reference)))
    for name, trees in judged.items():
        if weights := fit_weights(trees):
            parsers[-1].calibration[name] = weights


def correct_nodes(parsed: Doc, reference: Doc) -> list[bool]:
    """Tell for each node of a parsed binary tree, in pre-order, whether the gold tree has it.

    A node is right if its span, nuclearity and relation all match, as in Parseval's full score. An
    EDU counts as not right.
    """
    root = get_tree(parsed)
    predicted, gold = (
        [(*node[:3], node.relation.lower()) for node in constituents(tree)["parseval"]]
        for tree in (root, get_tree(reference))
    )
    inner = map(set(gold).__contains__, predicted)
    return [bool(node.children) and next(inner) for node in root.walk()] if root else []

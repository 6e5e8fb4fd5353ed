"""Signals and secondary edges in `stats` and `compare`."""

import json
from pathlib import Path

import pytest
from sklearn.metrics import cohen_kappa_score
from strategies import doc_from

from spacy_rst import SecondaryEdge, Signal, write

FLAT = "[N:span we left] [S:Cause [N:list as it rained] [N:list and blew] [N:list and froze]]"
NESTED = FLAT.replace("[N:list and blew]", "[N:list [N:list and blew]") + "]"


def annotated(path, signals=(), edges=(), brackets=FLAT):
    """Write a tree. A signal is a type, a token, and its highest node's first token or "edge"."""
    doc = doc_from(brackets)
    nodes = list(doc._.rst_tree.walk())[1:]
    highest = {node.span.start: node for node in reversed(nodes)}
    edus = [node for node in nodes if not node.children]
    doc._.secondary_edges = made = [SecondaryEdge(edus[a], edus[b], name) for a, b, name in edges]
    doc._.signals = [
        Signal(
            type, type, [doc[at : at + 1]], *([None, made[0]] if of == "edge" else [highest[of]])
        )
        for type, at, of in signals
    ] or None
    write(doc, path)


def counts(score):
    return score["shared"], score["predicted"], score["gold"]


@pytest.fixture
def report(run):
    return lambda command: json.loads(run(f"{command} --json")[1])


def test_stats_counts_them_by_type_and_relation(run, report):
    signals = [("dm", 2, 2), ("dm", 5, 5), ("lexical", 4, 2), ("orphan", 7, "edge")]
    annotated("bank/x/a.rs4", signals, [(3, 2, "list")])
    annotated("bank/y/b.rs4", signals[:1])
    result = report("stats bank --by-folder")
    assert result["signals"] == {
        "total": 5,
        "by_type": {"dm": 3, "lexical": 1, "orphan": 1},
        "by_subtype": {"dm": {"dm": 3}, "lexical": {"lexical": 1}, "orphan": {"orphan": 1}},
        "by_relation": {"cause": {"dm": 2, "lexical": 1}, "list": {"dm": 1, "orphan": 1}},
    }
    assert result["secondary_edges"] == {"total": 1, "by_relation": {"list": 1}}
    assert result["by_folder"]["y"]["signals"]["total"] == 1
    run("stats bank -o out.csv --table signals")
    assert Path("out.csv").read_text("utf-8-sig").splitlines() == [
        "Signals of,dm,lexical,orphan,total",
        *["cause,2,1,0,3", "list,1,0,1,2", "(all),3,1,1,5"],
    ]


def test_a_treebank_without_them_shows_no_table_of_them(run):
    annotated("a.rs4")
    assert "signal" not in (run("stats a.rs4")[1] + run("compare a.rs4 a.rs4")[1]).lower()


def test_agreement_on_signals_across_a_flat_and_a_nested_list(run, report):
    annotated("a.rs4", [("dm", 2, 2), ("dm", 5, 5), ("dm", 7, 7), ("lexical", 4, 2)])
    annotated("b.rs4", [("dm", 3, 2), ("dm", 5, 5), ("dm", 7, 5)], brackets=NESTED)
    result = report("compare a.rs4 b.rs4")
    assert [counts(result["signals"][name]) for name in ("type", "words", "full")] == [
        (2, 3, 4),
        (2, 3, 4),
        (1, 3, 4),
    ]
    assert counts(result["signals"]["by_type"]["lexical"]) == (0, 0, 1)
    labels = ["none", "dm+lexical", "dm", "dm"], ["none", "dm", "dm", "none"]
    assert result["agreement"]["signals"]["kappa"] == pytest.approx(cohen_kappa_score(*labels))
    assert result["secondary_edges"] is None
    assert "full: dm 33.3 33.3 33.3 3" in " ".join(run("compare a.rs4 b.rs4")[1].split())


def test_an_edge_is_missed_in_a_document_where_the_other_side_has_none(report):
    annotated("a/1.rs4", edges=[(3, 2, "list"), (1, 0, "cause"), (2, 0, "cause")])
    annotated("b/1.rs4", edges=[(2, 3, "list"), (1, 0, "list"), (2, 0, "cause")])
    annotated("a/2.rs4", edges=[(3, 2, "list")])
    annotated("b/2.rs4")
    result = report("compare a b")
    measures = ("span", "direction", "relation", "full")
    assert [counts(result["secondary_edges"][m]) for m in measures] == [
        (n, 3, 4) for n in (3, 2, 2, 1)
    ]
    assert result["agreement"]["secondary_edges"]["observed"] == pytest.approx(2 / 3)


def test_what_only_one_side_has_is_told_and_not_scored(report):
    annotated("a/1.rs4", [("dm", 2, 2)], [(3, 2, "list")])
    annotated("b/1.rs4")
    result = report("compare a b")
    assert result["signals"] is result["secondary_edges"] is None
    assert "signals" not in result["agreement"]
    for side in "ab":
        annotated(f"{side}/2.rs4", [("dm", 2, 2)])
    result = report("compare a b")
    assert (result["signals"]["documents"], result["signals"]["full"]["f1"]) == (1, 1)
    assert result["notes"][-2:] == [
        "Signals are not compared in the documents where only one side has them: 1 of 2.",
        "Secondary edges are not compared, since only one side has them.",
    ]

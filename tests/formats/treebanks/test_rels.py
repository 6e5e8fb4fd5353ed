"""The label columns of .rels files."""

import pytest
from strategies import doc_from

from spacy_rst import dumps


def labels(brackets):
    return [row.split("\t")[-2:] for row in dumps(doc_from(brackets), "rels").splitlines()[1:]]


def test_any_treebanks_relation_gets_its_shared_label_and_same_unit_no_row():
    unit = "[N:Same-Unit [N:span a] [S:Purpose-e b]] [N:Same-Unit c]"
    assert labels(f"[S:context-background x] [N:span {unit}] [S:evaluation-N d]") == [
        ["context-background", "frame"],
        ["Purpose-e", "purpose"],
        ["evaluation-N", "comment"],
    ]


def test_a_relation_that_the_task_lacks_keeps_its_row_and_its_name():
    with pytest.warns(UserWarning, match="no label for the relation 'same-time'"):
        assert labels("[N:same-time a] [N:same-time b]") == [["same-time", "same-time"]]


def test_unattached_edus_have_no_relation():
    assert labels("[N:unattached a] [N:unattached b]") == []

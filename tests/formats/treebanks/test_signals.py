import re
import warnings
from xml.etree import ElementTree

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from strategies import docs_with_trees

from spacy_rst import read, write
from spacy_rst.doc.erst import SecondaryEdge, Signal
from spacy_rst.tree.node import Node, join

RS4 = """<rst><header><relations>
<rel name="cause" type="rst"/><rel name="list" type="multinuc"/></relations>
<sigtypes><sig type="dm" subtypes="dm"/><sig type="own" subtypes="pair;unused"/></sigtypes>
</header><body>
<segment id="a" parent="top" relname="span">We stayed  in,</segment>
<segment id="b" parent="both" relname="list">as it\nrained</segment>
<segment id="c" parent="both" relname="list">and so 5\u00a0km flooded.</segment>
<group id="both" type="multinuc" parent="a" relname="cause"/><group id="top" type="span"/>
<secedges><secedge id="b-c" source="b" target="c" relname="cause"/></secedges>
<signals>
<signal source="both" type="dm" subtype="dm" tokens="4" status="gold"/>
<signal source="c" type="own" subtype="pair" tokens="10,6,9"/>
<signal source="b-c" type="orphan" subtype="orphan" tokens="8"/>
</signals></body></rst>"""
RSD = """\
1\tWe stayed  in,\t0\t_\t_\t_\t0\tROOT\t_\t_
2\tas it rained\t0\t_\t_\t_\t1\tcause_r\t3:cause:0:0:orphan-so-8-_\tdm-as-4-gold
3\tand so 5\u00a0km flooded.\t0\t_\t_\t_\t2\tlist_m\t_\town-pair-6,9-10-_
"""
SIGNALS = {
    ("dm", "dm", ("as",), "as it rained and so 5\u00a0km flooded.", "gold"),
    ("own", "pair", ("rained", "5\u00a0km flooded."), "and so 5\u00a0km flooded.", None),
    ("orphan", "orphan", ("so",), ("as it rained", "and so 5\u00a0km flooded.", "cause"), None),
}


def edge_of(edge):
    return edge.source.span.text, edge.target.span.text, edge.relation


def signals_of(doc):
    return {
        (
            signal.type,
            signal.subtype,
            tuple(span.text for span in signal.tokens),
            signal.node.span.text if signal.node else edge_of(signal.edge),
            signal.status,
        )
        for signal in doc._.signals
    }


def load(path, content):
    path.write_text(content, "utf-8")
    return read(path)[0]


def again(doc, path):
    write(doc, path)
    return read(path)[0]


@pytest.mark.parametrize(("name", "content"), [("a.rs4", RS4), ("a.rsd", RSD)])
def test_both_notations_give_the_same_and_are_written_back(tmp_path, name, content):
    with warnings.catch_warnings(action="error"):
        doc = again(load(tmp_path / name, content), tmp_path / "b.json")
        assert signals_of(doc) == signals_of(again(doc, tmp_path / "b.rs4")) == SIGNALS
        write(doc, tmp_path / "b.rsd")
    assert (tmp_path / "b.rsd").read_text("utf-8") == RSD


def test_the_header_keeps_its_types_and_gains_those_in_use(tmp_path):
    write(again(load(tmp_path / "a.rs4", RS4), tmp_path / "b.json"), tmp_path / "b.rs4")
    types = [
        tuple(sig.attrib.values()) for sig in ElementTree.parse(tmp_path / "b.rs4").iter("sig")
    ]
    assert types == [("dm", "dm"), ("own", "pair;unused"), ("orphan", "orphan")]


@pytest.mark.parametrize(
    ("name", "old", "new", "message", "left"),
    [
        ("a.rs4", 'source="both"', 'source="z"', "line 12: this signal belongs to no node", 2),
        ("a.rs4", 'tokens="4"', 'tokens="4,11"', "line 12: .*'4,11', and there are 10", 2),
        ("a.rs4", 'tokens="4"', 'tokens="four"', "line 12: .*'four'", 2),
        ("a.rs4", 'target="c"', 'target="z"', "line 10: this secondary edge does not join", 2),
        ("a.rsd", "3:cause:0:0", "3:cause:0:7", "line 2, EDU 2: this secondary edge", 2),
        ("a.rsd", "dm-as-4", "dm-as-0-999999999", "line 2, EDU 2: this signal names", 2),
        ("a.rsd", "dm-as", "what;dm-as", "line 2, EDU 2: this signal .*'what'.* is not written", 3),
    ],
)
def test_what_points_at_nothing_is_reported_and_the_rest_kept(
    tmp_path, name, old, new, message, left
):
    with pytest.warns(UserWarning) as caught:
        doc = load(tmp_path / name, (RS4 if name == "a.rs4" else RSD).replace(old, new))
    assert re.search(f"{name}, {message}", str(caught[0].message))
    assert len(signals_of(doc) & SIGNALS) == left == len(doc._.signals)
    assert doc._.rst_tree.nuclearity == "NS"


def test_a_copy_keeps_ids_that_skip_and_tokens_that_repeat(tmp_path):
    content = RS4.replace('tokens="4"', 'tokens="4,5,5"')
    for name, number in {"a": 1, "b": 2, "c": 3, "both": 9, "top": 7, "b-c": "2-3"}.items():
        content = content.replace(f'"{name}"', f'"{number}"')
    write(again(load(tmp_path / "a.rs4", content), tmp_path / "b.json"), tmp_path / "b.rs4")
    copy = ElementTree.parse(tmp_path / "b.rs4")
    groups = [(group.get("id"), group.get("parent")) for group in copy.iter("group")]
    assert groups == [("9", "1"), ("7", None)]
    signal = next(copy.iter("signal"))
    assert (signal.get("source"), signal.get("tokens")) == ("9", "4,5,5")


def test_a_parsers_connectives_are_written_as_signals(tmp_path):
    doc = spacy.blank("en")("It rained. However, we left.")
    rained, left = (
        Node(doc[:3], (), "satellite", "concession"),
        Node(doc[3:], (), "nucleus", "span"),
    )
    doc._.rst_tree, doc._.connectives = join([rained, left], score=0.5), [doc[3:4]]
    with pytest.warns(UserWarning, match="conversion: scores.$"):
        write(doc, tmp_path / "a.rs4")
    [signal] = ElementTree.parse(tmp_path / "a.rs4").iter("signal")
    assert signal.attrib == {"source": "1", "type": "dm", "subtype": "dm", "tokens": "3"}


@given(doc=docs_with_trees(min_edus=2, awkward=True), data=st.data())
def test_any_signals_and_edges_round_trip(tmp_path_factory, doc, data):
    nodes = list(doc._.rst_tree.walk())
    pairs = data.draw(st.lists(st.permutations(nodes).map(lambda nodes: nodes[:2]), max_size=3))
    doc._.secondary_edges = [SecondaryEdge(*pair, f"r{n}") for n, pair in enumerate(pairs)]
    owners = [{"node": node} for node in nodes if node.role == "satellite"]
    owners += [{"edge": edge} for edge in doc._.secondary_edges]
    spans = st.integers(0, len(doc) - 1).map(lambda start: [doc[start : start + 2]])
    doc._.signals = [Signal("dm", "dm", data.draw(spans), **owner) for owner in owners]
    for format in ("rs4", "rsd", "json"):
        with warnings.catch_warnings(action="ignore"):
            copy = again(doc, tmp_path_factory.getbasetemp() / f"signals.{format}")
        assert signals_of(copy) == signals_of(doc), format
        assert set(copy._.secondary_edges) == set(doc._.secondary_edges), format


def test_rsd_keeps_names_that_gum_has_as_abbreviations(tmp_path):
    doc = load(tmp_path / "a.rsd", RSD.replace("own-pair", "ref-count"))
    assert ("ref", "count") in {signal[:2] for signal in doc._.signals}


def test_rsd_tells_that_it_has_no_room_for_a_markers_subtype(tmp_path):
    doc = load(tmp_path / "a.rs4", RS4.replace('subtype="dm"', 'subtype="causal"'))
    with pytest.warns(UserWarning, match="subtypes of dm"):
        write(doc, tmp_path / "a.rsd")

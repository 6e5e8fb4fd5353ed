import warnings
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc
from strategies import VOCAB, brackets_of, doc_from

from spacy_rst import RstError, read, write
from spacy_rst.doc.annotations import RELATIONS

HEADER = """<header><relations>
<rel name="cause" type="rst"/><rel name="unused" type="rst"/><rel name="list" type="multinuc"/>
<rel name="both" type="rst"/><rel name="both" type="multinuc"/><rel name="part"/>
</relations></header>"""


def xml(elements, extra=""):
    """Each element is "id parent relname content", with "-" for none and "@type" for a group."""
    lines = []
    for element in elements.split(";"):
        name, parent, relation, content = element.strip().split(" ", 3)
        links = f'id="{name}"' + f' parent="{parent}"' * (parent != "-")
        links += f' relname="{relation}"' * (relation != "-")
        is_group = content.startswith("@")
        group = f'<group {links} type="{content[1:]}"/>'
        lines.append(group if is_group else f"<segment {links}>{content}</segment>")
    return "<rst>{}<body>\n{}{}</body></rst>".format(HEADER, "\n".join(lines), extra)


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("rs3") / "a.rs3"

    def load(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read(path)[0]

    return load


@pytest.mark.parametrize(
    ("elements", "expected"),
    [
        ("7 0 cause a; 0 - cause b", "[S:cause a] [N:span b]"),
        ("1 2 cause a; 2 - - b; 3 2 Cause c", "[S:cause a] [N:span b] [S:Cause c]"),
        ("1 3 span a; 2 1 cause b; 3 4 span @span; 4 - - @span", "[N:span a] [S:cause b]"),
        ("1 3 list a; 2 3 list b; 3 - - @span", "[N:list a] [N:list b]"),
        ("1 3 list a; 2 3 both b; 3 - - @multinuc", "[N:list a] [N:both b]"),
        ("1 3 list a; 2 3 cause b; 3 - - @multinuc", "[N:span a] [S:cause b]"),
        ("1 3 part a; 2 3 part b; 3 - - @constit", "[N:part a] [N:part b]"),
        ("1 3 both a; 2 3 both b; 3 - - @multinuc", "[N:both a] [N:both b]"),
        (
            "1 - - T; 2 - - a; 3 2 cause b",
            "[N:unattached T] [N:unattached [N:span a] [S:cause b]]",
        ),
        ("1 2 cause a; 2 - - \u00a0 <!-- -->; 3 2 cause b", "[N:span a] [S:cause b]"),
    ],
)
def test_structures(load, elements, expected):
    with warnings.catch_warnings(action="error"):
        assert brackets_of(load(xml(elements))._.rst_tree) == expected


@pytest.mark.parametrize(
    ("extra", "role", "expected"),
    [
        ("3 5 both c", "satellite", "[N:span [N:list a] [N:list b]] [S:both c]"),
        ("3 5 new c", "satellite", "[N:span [N:list a] [N:list b]] [S:new c]"),
        ("3 5 both c; 4 5 both d", "nucleus", "[N:list a] [N:list b] [N:both c] [N:both d]"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*not in the header")
def test_a_guessed_role_is_told(load, extra, role, expected):
    with pytest.warns(UserWarning, match=rf"a\.rs3, line 7, segment 3: .*read as a {role}"):
        doc = load(xml(f"1 5 list a; 2 5 list b; {extra}; 5 - - @multinuc"))
    assert brackets_of(doc._.rst_tree) == expected


@given(
    nuclei=st.lists(st.sampled_from(["list", "both", "too", "span"]), min_size=2, max_size=5),
    satellite=st.sampled_from(["cause", "both"]),
)
def test_nuclei_with_mixed_labels_round_trip(tmp_path_factory, nuclei, satellite):
    row = " ".join(f"[N:{name} w]" for name in nuclei)
    brackets = f"[S:too a] [S:both b] [N:span [N:span {row}] [S:{satellite} c]]"
    with warnings.catch_warnings(action="error"):
        write(doc_from(brackets), path := tmp_path_factory.getbasetemp() / "mixed.rs3")
        assert brackets_of(read(path)[0]._.rst_tree) == brackets


def test_a_group_has_no_attribute_but_the_four_that_rstweb_counts(tmp_path):
    brackets = "[S:both a] [N:span [N:list b] [N:list c] [N:both [N:span d] [S:cause e]]]"
    groups = written(doc_from(brackets), tmp_path).iter("group")
    assert {key for group in groups for key in group.attrib} == {"id", "type", "parent", "relname"}
    assert brackets_of(read(tmp_path / "out.rs3")[0]._.rst_tree) == brackets


def test_an_element_may_mark_itself_as_a_nucleus(load):
    content = xml("1 5 list a; 2 5 list b; 3 4 span c; 4 5 both @span; 5 - - @multinuc")
    with warnings.catch_warnings(action="error"):
        doc = load(content.replace('id="4"', 'id="4" role="nucleus"'))
    assert doc._.rst_tree.nuclearity == "NNN"


def test_a_subtree_with_a_gap_keeps_its_text_and_is_named(load):
    with pytest.warns(UserWarning, match=r"a\.rs3, line 5, segment 1: .*not contiguous"):
        doc = load(xml("1 2 both a; 2 - - b; 3 1 cause c"))
    assert brackets_of(doc._.rst_tree) == "[S:both a] [N:span b] [S:cause c]"


@given(data=st.data())
def test_any_acyclic_file_gives_a_valid_tree_that_round_trips(load, tmp_path_factory, data):
    contents = st.sampled_from(["w", "w", "w", "<!---->", "@span", "@multinuc"])
    relations = st.sampled_from(["span", "cause", "list", "both"])
    kinds = data.draw(st.lists(contents, min_size=1, max_size=10))
    elements = [
        f"{n} {data.draw(st.sampled_from([*range(n), '-']))} {data.draw(relations)} {kind}"
        for n, kind in enumerate(kinds)
    ]
    path = tmp_path_factory.getbasetemp() / "again.rs3"
    with warnings.catch_warnings(action="ignore"):
        doc = load(xml(";".join(data.draw(st.permutations(elements)))))
        write(doc, path)
        assert read(path)[0]._.rst_tree == doc._.rst_tree
    doc._.rst_tree = doc._.rst_tree  # the setter checks it
    assert len(doc._.edus) == kinds.count("w")


def test_a_group_that_is_repeated_word_for_word_counts_once(load):
    doc = load(xml("1 3 span a; 2 1 cause b; 3 - - @span; 3 - - @span"))
    assert brackets_of(doc._.rst_tree) == "[N:span a] [S:cause b]"


def test_an_element_that_is_its_own_parent_is_a_root(load):
    with pytest.warns(UserWarning, match="line 7, group 3: it names itself"):
        doc = load(xml("1 3 span a; 2 1 cause b; 3 3 span @span"))
    assert brackets_of(doc._.rst_tree) == "[N:span a] [S:cause b]"


def test_text_after_the_end_is_left_out_with_a_warning(load):
    with pytest.warns(UserWarning, match=r"a\.rs3, line 5: the text after </rst>"):
        assert load(xml("1 - - a") + "\nSent from my phone\n").text == "a"


def test_an_undeclared_relation_is_told_and_not_taken_for_declared(load):
    with pytest.warns(UserWarning, match="line 6, segment 2: the relation 'cuase' is not in"):
        doc = load(xml("1 - - a; 2 1 cuase b"))
    assert brackets_of(doc._.rst_tree) == "[N:span a] [S:cuase b]"
    assert "cuase" not in RELATIONS.get(doc).names


def test_bare_ampersands_are_text(load):
    text = "R&D &lt; x?a=1&b=2 &nbsp; <![CDATA[& <i>]]>"
    doc = load(xml("1 - - TEXT").replace("TEXT", text))
    assert doc.text == "R&D < x?a=1&b=2 &nbsp; & <i>"


def test_only_a_blank_line_is_a_paragraph_break(load):
    doc = load(xml("1 - - \n  a\n  b\n  ; 2 - - \n c; 3 - - \n\nd"))
    assert doc.text == "a b c\n\nd"


@pytest.mark.parametrize(
    ("encoding", "text"),
    [("ISO-8859-1", "für"), ("UTF-16", "雨 &amp; R&D …"), ("GB2312", "雨 & 雪")],
)
def test_declared_encodings(load, encoding, text):
    content = f'<?xml version="1.0" encoding="{encoding}"?>' + xml("1 - - X").replace("X", text)
    assert load(content.encode(encoding)).text == text.replace("&amp;", "&")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (xml("1 2 cause a; 2 1 cause b"), "line 5, segment 1: .*cycle: 1 -> 2 -> 1"),
        (xml("1 - - a; 2 9 cause b"), "line 6, segment 2: its parent 9 is missing"),
        (xml("1 - - a; 1 - - @span"), "line 6, group 1: duplicate id"),
        (xml("1 - - a; 1 - - a"), "line 6, segment 1: duplicate id"),
        (xml("1 - - a; 2 - - @span; 2 - - @multinuc"), "line 7, group 2: duplicate id"),
        (xml("1 - - a") + xml("1 - - b"), "line 5: .*not well-formed"),
        (xml("1 - - a; 2 1 - b"), "line 6, segment 2: .*no relname"),
        (xml("1 - - a < b"), "line 5: .*not well-formed"),
        (xml("1 - - a")[:-9], "line 5: .*not well-formed"),
        (xml("1 - - a", " b"), "line 5: the text 'b' stands outside"),
        (xml("1 - - a").replace("segment", "Segment"), "line 5: the text 'a' stands outside"),
        (f'<?xml version="1.0"?>{xml("1 - - R&D")}'.encode("utf-16-le"), "line 5: .*well-formed"),
        ("", "line 1: "),
        ("<html/>", "line 1: expected <rst>"),
    ],
)
def test_broken_files(load, content, message):
    with pytest.raises(RstError, match=rf"a\.rs3, {message}"):
        load(content)


def test_entities_are_neither_fetched_nor_expanded(load, tmp_path):
    (other := tmp_path / "other.txt").write_text("elsewhere")
    laughs = "".join(f'<!ENTITY e{n} "{f"&e{n + 1};" * 10}">' for n in range(9))
    for entities in (f'<!ENTITY e0 SYSTEM "{other.as_uri()}">', f'{laughs}<!ENTITY e9 "ha">'):
        with pytest.raises(RstError, match="entities are not expanded"):
            load(f"<!DOCTYPE rst [{entities}]>" + xml("1 - - X").replace("X", "&e0;"))


def written(doc, tmp_path):
    write(doc, tmp_path / "out.rs3")
    return ElementTree.parse(tmp_path / "out.rs3")


def declared(doc, tmp_path):
    return {(rel.get("name"), rel.get("type")) for rel in written(doc, tmp_path).iter("rel")}


def test_the_header_holds_the_whole_inventory(load, tmp_path):
    assert ("unused", "rst") in declared(load(xml("1 - - a")), tmp_path)
    assert len(declared(doc_from("[N:span a] [S:causal-cause b]"), tmp_path)) == 32
    own = declared(doc_from("[N:span a] [S:why b]"), tmp_path)
    assert own == {("why", "rst"), ("joint", "multinuc")}


def test_several_roots_are_written_back(load, tmp_path):
    body = written(load(xml("1 - - T; 2 - - a; 3 2 cause b")), tmp_path).find("body")
    assert [element.tag for element in body if not element.get("parent")] == ["segment", "group"]


def test_losses_are_told(load, tmp_path):
    doc = load(xml("1 - - a", '<signals><signal source="1" type="unsure"/></signals>'))
    with pytest.warns(UserWarning, match="Dropped.*: signals.$"):
        written(doc, tmp_path)
    doc = Doc(VOCAB, ["a\x1bb"])
    doc._.edus = [doc[:]]
    with pytest.warns(UserWarning, match="control characters"):
        assert written(doc, tmp_path).find("body/segment").text == "a\ufffdb"

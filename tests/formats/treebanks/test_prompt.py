import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc
from strategies import VOCAB, brackets_of, deep_doc, docs_with_trees

from spacy_rst import Node, RstError, dumps, loads, read, write
from spacy_rst.formats.treebanks.prompt import LONG_NAMES, SHORT_NAMES
from spacy_rst.tree.inventory import GUM
from spacy_rst.tree.node import join

pytestmark = pytest.mark.filterwarnings("ignore:Dropped in this conversion. sentences")

WORDS = [
    *"{}<>|\\a雨\0\ufeff",
    "\\r",
    "r",
    "<cause",
    "cause>",
    "|list",
    "verbatim",
    "b c",
    "d\r\ne",
]
GAPS = ["", "", " ", " ", "  ", "\n", "\n\n", "\r\n", "\r", "\t", "\xa0", "\u2028"]
GUM_NAMES = ["causal-cause", "joint-list", "same-unit", "span", "span", "unattached"]
ODD_NAMES = ["cause", "causal-cause", "span", "Span", "a b", " {<|>}\\ ", "x\r\n", "原因"]


@st.composite
def odd_docs(draw):
    """A Doc with any whitespace, our marks in its text, and any tree that a Doc accepts."""
    names = st.sampled_from(draw(st.sampled_from([GUM_NAMES, ODD_NAMES])))
    edus = draw(st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=3), min_size=1))
    words, extents = [], []
    for edu in [*edus, []]:
        words += filter(None, [draw(st.sampled_from(GAPS))])
        extents.append((len(words), len(words) + len(edu)))
        words += edu
    doc = Doc(VOCAB, words, [False] * len(words))
    nodes = [Node(doc[start:end]) for start, end in extents[:-1]]
    while len(nodes) > 1:
        roles = draw(st.sampled_from(["NS", "SN", "NN", "NNN", "SNS", "NSS", "NSN", "SNNS"]))
        if len(roles) > len(nodes):
            roles = "NS"
        first = draw(st.integers(0, len(nodes) - len(roles)))
        is_usual, shared, children = draw(st.integers(0, 3)), draw(names), []
        for node, letter in zip(nodes[first:], roles, strict=False):
            usual = "span" if "S" in roles else shared
            relation = usual if letter == "N" and is_usual else draw(names)
            role = "nucleus" if letter == "N" else "satellite"
            children.append(Node(node.span, node.children, role, relation))
        nodes[first : first + len(roles)] = [join(children)]
    doc._.rst_tree = nodes[0]
    return doc


@settings(max_examples=300)
@given(doc=st.one_of(odd_docs(), odd_docs(), docs_with_trees(awkward=True)))
def test_the_text_and_the_tree_come_back_exactly(doc):
    text = dumps(doc, "prompt")
    for saved in (text, "\ufeff" + text.replace("\n", "\r\n")):
        [again] = loads(saved, "prompt")
        assert (again.text, again._.rst_tree) == (doc.text, doc._.rst_tree)


@pytest.mark.parametrize(
    ("brackets", "text"),
    [
        ("one EDU", "{one EDU}"),
        ("[N:span a] [S:causal-cause b]", "{a <cause b}"),
        ("[S:adversative-concession a] [N:span b]", "{a concession> b}"),
        ("[N:joint-list a] [N:joint-list b] [N:joint-list c]", "{a |list b |list c}"),
        (
            "[N:joint-list a] [N:joint-list [N:joint-list b] [N:joint-list c]]",
            "{a |list {b |list c}}",
        ),
        ("[S:x a] [N:span [N:span [N:span b] [S:y c]] [S:z d]]", "verbatim {a x> b <y c <z d}"),
        ("[N:span [S:x a] [N:span b]] [S:y c]", "verbatim {{a x> b} <y c}"),
        ("[N:span a] [S:x [N:span b] [S:y c]]", "verbatim {a <x {b <y c}}"),
        ("[N:z [N:span a] [S:x b]] [N:z [S:y c] [N:span d]]", "verbatim {a <x b |z c y> d}"),
        ("[S:x a] [N:span b] [S:y c]", "verbatim {a x> |span b <y c}"),
        ("[N:span a|{b}] [S:cause <c>\\]", r"verbatim {a\|\{b\} <cause \<c\>\\}"),
    ],
)
def test_the_notation(brackets, text):
    [doc] = loads(text, "prompt")
    assert brackets_of(doc._.rst_tree) == brackets
    assert dumps(doc, "prompt") == text + "\n"


def test_every_gum_relation_has_a_short_name_of_its_own():
    assert SHORT_NAMES.keys() - {"span", "unattached"} == GUM.names
    assert len(LONG_NAMES) == len(SHORT_NAMES)


def test_a_script_without_spaces():
    [doc] = loads(text := "{因为下雨， cause>我们没出门。}\n", "prompt")
    assert (doc.text, doc._.edus[1].text) == ("因为下雨，我们没出门。", "我们没出门。")
    assert dumps(doc, "prompt") == text


def test_a_file_keeps_carriage_returns_and_null_characters(tmp_path):
    doc = spacy.blank("xx")("\r\n\0\0\0\0 a\r\nb ")
    doc._.rst_tree = Node(doc[1:])
    write(doc, tmp_path / "a.prompt")
    assert read(tmp_path / "a.prompt")[0].text == doc.text


def test_edus_without_a_tree_and_a_blank_text():
    for text, edus in [("{{a b}\n{c}}\n", ["a b", "c"]), ("{ \n}\n", []), ("{}\n", [])]:
        [doc] = loads(text, "prompt")
        assert ([edu.text for edu in doc._.edus], doc._.rst_tree) == (edus, None)
        assert dumps(doc, "prompt") == text


def test_deep_trees():
    doc = deep_doc(2001)
    assert loads(dumps(doc, "prompt"), "prompt")[0]._.rst_tree == doc._.rst_tree
    [chain] = loads(text := "{a" + " <cause b" * 2000 + "}\n", "prompt")
    assert chain[:1]._.rst_node.depth == 2000
    assert dumps(chain, "prompt") == text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", 'line 1: expected "{"'),
        ("\nHere it is: {a}", 'line 2: expected "{"'),
        ("{a\n<cause {b\n<cause c", "line 2: unbalanced braces"),
        ("{a}\n\n{b}", "line 3: unbalanced braces"),
        ("{a\n<because b}", "line 2: unknown relation 'because'. Choose from: alternative"),
        ("{a\n< b}", 'line 2: this "<"'),
        ("{a\n\\q}", r'line 2: this "\\"'),
        ("verbatim {a\n<\\  b}", 'line 2: this "<"'),
        ("{a\n<cause }", "line 2: expected parts"),
        ("{a\n<cause {}}", "line 2: expected parts"),
        ("{a <cause b\ncause> c}", "line 2: expected parts"),
        ("{a <cause b\n{c}}", "line 2: expected parts"),
        ("{\n<cause a}", "line 2: expected parts"),
    ],
)
def test_malformed_text_names_its_line(text, message):
    with pytest.raises(RstError, match=message):
        loads(text, "prompt")


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*"{{}}a \n\\>", " <cause ", " cause> ", " |list ", " a "])))
def test_any_text_is_refused_or_read_as_a_valid_tree(pieces):
    try:
        [doc] = loads("{" + "".join(pieces) + "}", "prompt")
    except RstError as error:
        assert "line" in str(error)
    else:
        doc._.rst_tree = tree = doc._.rst_tree  # the setter checks it
        assert loads(dumps(doc, "prompt"), "prompt")[0]._.rst_tree == tree

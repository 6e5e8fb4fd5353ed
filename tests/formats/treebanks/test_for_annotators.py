"""What .rs3 and .rs4 files do for annotators: spaces to split at, flat lists, and markers."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rstweb import Session
from strategies import brackets_of, doc_from

from spacy_rst import Signal, dumps, loads
from spacy_rst.doc.annotations import CONNECTIVES, EDUS, TREE, set_connectives
from spacy_rst.formats.treebanks.segments import tokenized
from spacy_rst.text.languages import blank
from spacy_rst.tree.node import Node, join

pytestmark = pytest.mark.filterwarnings("ignore:Dropped")


def listed(marked, lang="xx"):
    """A Doc whose EDUs, between the "|", form a list. Words in braces are its dm signals."""
    text = re.sub("[|{}]", "", marked)

    def offsets(pattern):
        edges = (edge for match in re.finditer(pattern, marked) for edge in match.span())
        return [len(re.sub("[|{}]", "", marked[:edge])) for edge in edges]

    edus, words = offsets(r"[^|\s](?:[^|]*[^|\s])?"), offsets(r"\{.*?\}")
    doc = tokenized(text, blank(lang), edus + words)
    EDUS.set(doc, edus)
    doc._.rst_tree = join([Node(edu, (), "nucleus", "joint-list") for edu in doc._.edus])
    spans = map(doc.char_span, words[::2], words[1::2])
    doc._.signals = [Signal("dm", "dm", [span], doc._.rst_tree.children[1]) for span in spans]
    return doc


def texts(spans):
    return [span.text for span in spans]


@pytest.mark.parametrize(
    "marked",
    [
        "{如果}下雨，|我就不去。|{然而}他去了。",
        "他说：“用 Python 3写吧。”|“{但是}iPhone 不行，” |我说。",
        "雨が降った。|{しかし}、Tomは出かけた。",
        "ฝนตกหนักมาก |{แต่}เราไปตลาดเมื่อวานนี้ 2 ครั้ง|{เพราะ}หิวข้าว",
    ],
)
def test_a_script_without_spaces_can_be_split_and_comes_back_as_it_was(marked):
    doc = listed(marked)
    session, markers = Session(dumps(doc, "rs4")), re.findall(r"\{(.*?)\}", marked)
    assert [words.replace(" ", "") for words in session.signalled()] == markers
    for segment in session.segments:
        session.split(segment, 2)
    [again] = loads(session.text(), "rs4")
    assert again.text == doc.text
    assert texts(again._.connectives) == markers
    assert Session(dumps(again, "rs4")).signalled() == session.signalled()


def test_chinese_is_written_with_nothing_but_spaces():
    session = Session(dumps(listed("下雨了，|我不去。|\n\n他去了。"), "rs3"))
    assert [s.text for s in session.segments] == ["下 雨 了 ，", "我 不 去 。", "他 去 了 。"]


@pytest.mark.parametrize(
    "marked",
    [
        "如果 下雨 ， |我们 就 不去 。",
        "雨 雪 风 |雷 电",
        "The sign 雨 means rain, |and 雨天 a wet day.",
    ],
)
def test_spaces_that_a_text_has_are_kept(marked):
    doc = listed(marked)
    assert loads(dumps(doc, "rs4"), "rs4")[0].text == doc.text


def test_a_tokenised_treebank_is_written_as_it_is():
    session = Session(dumps(listed("如果 下雨 ， |我们 就 不去 。"), "rs3"))
    assert [segment.text for segment in session.segments] == ["如果 下雨 ，", "我们 就 不去 。"]


PIECES = st.sampled_from(["下雨", "去", "。", "ฝนตก", "เก่า", "がっ", "ab", "3", " ", "\u3000", "”"])


@settings(max_examples=200)
@given(st.lists(st.tuples(st.lists(PIECES, max_size=4), st.booleans()), min_size=2, max_size=4))
def test_any_mix_of_scripts_comes_back_with_its_signals(edus):
    parts = (f"我们{''.join(pieces)}{{然而}}好{' ' * space}" for pieces, space in edus)
    doc = listed("|".join(parts).strip())
    session = Session(dumps(doc, "rs4"))
    [again] = loads(session.text(), "rs4")
    if "我 们" in session.text():
        assert again.text == doc.text
        assert texts(again._.connectives) == ["然而"] * len(edus)
    assert texts(again._.edus) == texts(doc._.edus)


@pytest.mark.parametrize("format", ["rs4", "rsd"])
def test_markers_are_connectives_without_their_punctuation(format):
    doc = listed("It rained. |{However}, we left |({as a result}, wet) |{&} cold.", "en")
    [again] = loads(dumps(doc, format), format)
    assert texts(again._.connectives) == ["However", "as a result", "&"]
    assert texts(loads(dumps(again, "tok"), "tok")[0]._.connectives)[0] == "However"


def test_a_file_without_markers_says_nothing_of_connectives():
    xml = dumps(listed("It rained. |{Later} we left.", "en"), "rs4")
    assert CONNECTIVES.get(loads(xml.replace('type="dm"', 'type="lexical"'), "rs4")[0]) is None


def test_a_signal_over_a_whole_phrase_is_no_connective():
    rsd = dumps(listed("下雨了。|{然而}他去了。"), "rsd")
    assert CONNECTIVES.get(loads(rsd, "rsd")[0]) is None


CHAIN = "[N:list a] [N:list [N:list [N:list b] [N:list c]] [N:list [N:list and d] [N:list e]]]"


def scored(doc):
    TREE.set(doc, {**(tree := TREE.get(doc)), "scores": [0.5] * len(tree["arities"])})
    return doc


def test_a_predicted_list_is_one_group_whose_members_take_its_signals():
    set_connectives(doc := scored(doc_from(CHAIN)), [doc[3:4]])
    [again] = loads(dumps(doc, "rs4"), "rs4")
    assert again._.rst_tree.nuclearity == "NNNNN"
    assert [signal.node.span.text for signal in again._.signals] == ["and d"]


def test_an_annotators_nesting_stays():
    assert brackets_of(loads(dumps(doc_from(CHAIN), "rs3"), "rs3")[0]._.rst_tree) == CHAIN


@pytest.mark.parametrize(
    "marked", ["Hi. |\n\nA. |B. |C.", "- Hi |\n- Ho |\n  - A |\n  - B |\n  - C"]
)
def test_a_paragraph_or_a_sublist_stays_a_list_of_its_own(marked):
    doc = listed(marked, "en")
    *before, a, b, c = doc._.rst_tree.children
    parts = [*before, join([a, b, c], "nucleus", "joint-list")]
    doc._.rst_tree = join(parts).binarize()
    root = loads(dumps(scored(doc), "rs3"), "rs3")[0]._.rst_tree
    assert [node.nuclearity for node in root.walk() if node.span.text.strip("- ")[0] == "A"] == [
        "NNN",
        None,
    ]

"""The rows that `relations` returns."""

from dataclasses import replace

import pandas
import pytest
from flat_docs import flat_doc
from hypothesis import given
from spacy.tokens import Doc
from strategies import VOCAB, deep_doc, doc_from, docs_with_trees

from spacy_rst import RstError, relations
from spacy_rst.doc.erst import Signal
from spacy_rst.doc.pages import PAGES
from spacy_rst.tree.node import join

TREE = """[N:span [S:condition If it rains ,] [N:span we stay .]]
    [S:reason [N:list Roads flood] [N:list and paths slip] [N:list and trees fall .]]"""


def test_a_row_a_relation():
    rows = relations(doc_from(TREE))
    assert [(*row[:2], row.same_sentence, row.first_head, row.second_head) for row in rows] == [
        ("condition", "SN", True, "If it rains ,", "we stay ."),
        ("reason", "NS", False, "we stay .", "Roads flood"),
        ("list", "NN", True, "Roads flood", "and paths slip"),
        ("list", "NN", True, "and paths slip", "and trees fall ."),
    ]
    assert rows[1].first == "If it rains , we stay ."
    assert rows[1].second == "Roads flood and paths slip and trees fall ."


def test_each_of_several_satellites_goes_with_the_nucleus():
    rows = relations(doc_from("[S:cause a] [N:span b] [S:means c] [S:result d]"))
    assert [row.first + row.second for row in rows] == ["ab", "bc", "bd"]


def test_unattached_roots_have_no_relation():
    rows = relations(doc_from("[N:unattached a] [N:unattached [N:span b] [S:cause c]]"))
    assert [row.name for row in rows] == ["cause"]


def test_connectives_go_to_their_relations():
    doc = doc_from(TREE)
    doc._.connectives = [doc[0:1], doc[12:13]]
    assert [row.connective for row in relations(doc)] == ["If", None, None, "and"]


def test_a_treebanks_own_signals_are_used():
    doc = doc_from(TREE)
    reason = doc._.rst_tree.children[1]
    doc._.signals = [
        Signal("dm", "dm", [doc[9:10], doc[12:13]], reason),
        Signal("lexical", "indicative_word", [doc[8:9]], reason),
    ]
    assert [row.connective for row in relations(doc)] == [None, "and … and", None, None]


def test_rows_make_a_data_frame():
    doc = doc_from(TREE)
    doc._.rst_tree = replace(doc._.rst_tree, score=0.75)
    table = pandas.DataFrame(relations(doc))
    assert table[table.score > 0.5].second_head.str.upper().tolist() == ["ROADS FLOOD"]


@given(docs_with_trees(awkward=True))
def test_offsets_point_into_the_text(doc):
    rows = relations(doc)
    assert len(rows) == len(doc._.edus) - 1
    for row in (row._asdict() for row in rows):
        for side in ("first", "first_head", "second", "second_head"):
            text, parts = (
                doc.text[row[f"{side}_start"] : row[f"{side}_end"]],
                row[side].split(" … "),
            )
            assert text.startswith(parts[0]) and text.endswith(parts[-1])
            assert text == row[side] or (side.endswith("head") and len(parts) > 1)


def test_sources():
    assert [row.name for row in relations(doc_from(TREE)._.rst_tree.children[0])] == ["condition"]
    assert relations(Doc(VOCAB)) == []
    with pytest.raises(RstError, match="no tree"):
        relations(Doc(VOCAB, ["unparsed"]))


def test_rows_say_which_text_is_the_nucleus():
    rows = relations(doc_from(TREE))
    assert [(row.nucleus, row.satellite) for row in rows[:3]] == [
        ("we stay .", "If it rains ,"),
        ("If it rains , we stay .", "Roads flood and paths slip and trees fall ."),
        ("Roads flood and paths slip", None),
    ]


@pytest.mark.parametrize(
    "tree",
    [
        "[N:span [N:same-unit {0}] [N:same-unit broke]] [S:cause as it froze]",
        "[N:Same-Unit {0}] [N:Same-Unit [N:span broke] [S:cause as it froze]]",
    ],
)
def test_a_head_is_a_whole_clause(tree):
    doc = doc_from(tree.format("[N:span The pipe] [S:elaboration that we laid]"))
    rows = relations(doc)
    assert {row.first_head for row in rows} == {"The pipe … broke"}
    cause = rows[-1]
    assert doc.text[cause.first_head_start : cause.first_head_end] == "The pipe that we laid broke"
    assert cause.second_head == "as it froze"


def test_texts_hold_no_markup():
    text = "**If** it leaks, **shut the [main\ntap](https://example.org/t)** now."
    doc = flat_doc(text, "markdown")
    doc._.connectives = [doc.char_span(0, 6)]
    first, second = (
        replace(leaf, role="nucleus", relation="span") for leaf in doc._.rst_tree.children
    )
    doc._.rst_tree = join([replace(first, role="satellite", relation="condition"), second])
    [row] = relations(doc)
    assert (row.satellite, row.nucleus) == ("If it leaks,", "shut the main tap now.")
    assert (row.first_head, row.second_head, row.connective) == (row.first, row.second, "If")
    assert text[row.second_start : row.second_end] == text[text.index("**shut") :]


def test_no_row_holds_a_comment():
    doc = flat_doc("We ship <!-- secret --> today.\n\nPlease wait.\n\n<!-- secret -->", "markdown")
    assert [(row.first, row.second) for row in relations(doc)] == [
        ("We ship today.", "Please wait.")
    ]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("However ,", "However"),
        ("(so,", "so"),
        ("e.g. ,", "e.g."),
        ("क्योंकि ,", "क्योंकि"),
        ("&", "&"),
    ],
)
def test_a_connective_has_no_punctuation_around_it(words, expected):
    doc = doc_from(f"[N:span a] [S:cause {words} b]")
    doc._.connectives = [doc[1:-1]]
    assert relations(doc)[0].connective == expected
    doc._.connectives = []
    doc._.signals = [Signal("dm", "dm", [doc[1:-1]], doc._.rst_tree.children[1])]
    assert relations(doc)[0].connective == expected


def test_rows_have_the_pages_of_their_texts():
    doc = doc_from(TREE)
    assert {row.pages for row in relations(doc)} == {()}
    PAGES.set(doc, [[0, 1], [doc.text.index("Roads"), 2], [doc.text.index("fall"), 4]])
    assert [row.pages for row in relations(doc)] == [(1,), (1, 2, 4), (2,), (2, 4)]


def chain(nodes, labels, leftwards=False):
    """Join nodes two at a time. `labels` gives the two children's roles and relations, in turn."""
    root = nodes[0 if leftwards else -1]
    for index, node in enumerate(nodes[1:] if leftwards else reversed(nodes[:-1])):
        pair = zip(
            (root, node) if leftwards else (node, root), labels[index % len(labels)], strict=True
        )
        root = join([replace(child, role=role, relation=name) for child, (role, name) in pair])
    return root


def nuclei(name):
    return [("nucleus", name)] * 2


@pytest.mark.parametrize("leftwards", [False, True])
def test_each_item_of_a_list_goes_with_the_next(leftwards):
    doc = flat_doc("".join(f"- wash {n}, dry it\n" for n in range(200)), "markdown")
    edus = doc._.rst_tree.children
    items = [chain(edus[at : at + 2], [nuclei("list")]) for at in range(0, len(edus), 2)]
    doc._.rst_tree = chain(items, [nuclei("list"), nuclei("sequence")], leftwards)
    assert [(row.first, row.second) for row in relations(doc) if not row.same_sentence] == [
        (f"wash {n}, dry it", f"wash {n + 1}, dry it") for n in range(199)
    ]


def test_a_binary_chain_has_the_rows_of_a_flat_list():
    doc = doc_from(TREE)
    flat = relations(doc)
    doc._.rst_tree = doc._.rst_tree.binarize()
    assert relations(doc) == flat


def test_a_group_within_a_list_stays_a_group():
    rows = relations(doc_from("[N:list a] [N:list [N:contrast b] [N:contrast c]]"))
    assert [(row.first, row.second) for row in rows] == [("a", "b c"), ("b", "c")]


@pytest.mark.parametrize(
    ("labels", "leftwards"),
    [
        ([("nucleus", "span"), ("satellite", "elaboration")], False),
        ([("nucleus", "span"), ("satellite", "elaboration")], True),
        (nuclei("same-unit"), False),
        (nuclei("contrast"), True),
    ],
)
def test_the_table_of_a_deep_tree_grows_as_its_text_does(labels, leftwards):
    sizes = []
    for count in (1100, 2200):
        doc = deep_doc(count)
        edus = [node for node in doc._.rst_tree.walk() if not node.children]
        doc._.rst_tree = chain(edus, [labels], leftwards)
        PAGES.set(doc, [[edu.span.start_char, page] for page, edu in enumerate(edus, 1)])
        rows = relations(doc)
        assert len(rows) == count - 1
        sizes.append(len(str(rows)) / len(doc.text))
    assert sizes[1] < 1.1 * sizes[0]


def test_an_abridged_text_says_so_and_keeps_its_offsets():
    doc = deep_doc(400)
    text, rows = doc.text, relations(doc)
    assert "abridged" in rows[0].satellite
    for row in rows:
        whole = text[row.second_start : row.second_end]
        opening, mark, closing = row.second.partition(" [… abridged …] ")
        assert whole.endswith("unit 399")
        if mark:
            assert len(whole) > 1000
            assert whole.startswith(f"{opening} ") and whole.endswith(f" {closing}")
        else:
            assert row.second == whole


def test_long_texts_of_a_shallow_tree_stay_whole():
    long = " ".join(["word"] * 5000)
    [row] = relations(doc_from(f"[N:span {long}] [S:cause {long}]"))
    assert row.nucleus == row.satellite == row.first_head == long


def test_a_dangling_clause_goes_with_its_whole_list():
    doc = flat_doc("if:\n\n- it rains\n- it snows", "markdown")
    lead_in, *items = doc._.rst_tree.children
    doc._.rst_tree = chain([lead_in, chain(items, [nuclei("list")])], [nuclei("same-unit")])
    assert [(row.first, row.second) for row in relations(doc)] == [
        ("if:", "it rains it snows"),
        ("it rains", "it snows"),
    ]


@pytest.mark.parametrize("unseen", ["---", "~~Go home~~"])
@pytest.mark.parametrize("leftwards", [False, True])
@pytest.mark.parametrize("labels", [nuclei("list"), [("nucleus", "span"), ("satellite", "cause")]])
def test_a_block_with_nothing_to_see_is_passed_over(unseen, leftwards, labels):
    doc = flat_doc(f"{unseen}\n\nStop\n\n{unseen}\n\nWait\n\nRest", "markdown")
    doc._.rst_tree = chain(doc._.rst_tree.children, [labels], leftwards)
    rows = relations(doc)
    assert [row.second_head for row in rows] == ["Wait", "Rest"]
    assert {row.first_head for row in rows} <= {"Stop", "Wait"}

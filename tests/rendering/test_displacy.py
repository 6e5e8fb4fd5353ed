import pytest
import toy
from lxml import etree, html

from spacy_rst import RstError, displacy, loads

STYLES = ["edus", "connectives", "dependencies"]


def parsed(text):
    [doc] = loads(text, "prompt")
    doc._.connectives = []
    return doc


def marks(markup):
    found = html.fromstring(markup).iter("mark")
    return [(mark.text.strip(), mark.find("span").text) for mark in found]


def words_and_arcs(markup):
    """Return each word's lines, and each label with the number of the word at its arrow's tip."""
    svg = etree.fromstring(markup)
    words = svg.findall("{*}text")
    places = [float(word[0].get("x")) for word in words]
    arcs = []
    for arrow in svg.findall("{*}g"):
        tip = float(arrow[-1].get("d")[1:].split(",")[0])
        arcs.append((arrow[1][0].text, places.index(min(places, key=lambda x: abs(x - tip)))))
    return [[line.text for line in word if line.text] for word in words], arcs


def test_the_three_styles():
    doc = toy.gold_docs()[0]
    relations = ["ROOT", "causal-cause", "elaboration-additional", "joint-list"]
    texts = [edu.text for edu in doc._.edus]
    assert marks(displacy(doc, "edus")) == list(zip(texts, relations, strict=True))
    assert marks(displacy(doc, "connectives")) == [("because", "connective"), ("and", "connective")]
    words, arcs = words_and_arcs(displacy(doc))
    assert [" ".join(lines) for lines in words] == texts
    assert arcs == list(zip(relations[1:], [1, 2, 3], strict=True))


def test_a_node():
    node = toy.gold_docs()[0]._.rst_tree.children[1]
    assert marks(displacy(node, "connectives")) == [("and", "connective")]
    assert marks(displacy(node, "edus"))[1] == ("and the bus was late.", "joint-list")
    assert words_and_arcs(displacy(node))[1] == [("joint-list", 1)]


def test_text_and_labels_stay_text():
    tag = r"\<script\>&amp;"
    doc = parsed(f"verbatim {{{tag} {tag} {tag} <{tag} b\x1b}}")
    for style in STYLES:
        markup = displacy(doc, style, page=True)
        assert "<script" not in markup and "\x1b" not in markup
    assert marks(displacy(doc, "edus"))[1] == ("b\ufffd", "<script>&amp;")
    words, arcs = words_and_arcs(displacy(doc))
    assert (words[0], arcs) == (["<script>&amp;"] * 3, [("<script>&amp;", 1)])


def test_long_edus_get_wider_columns_and_then_an_ellipsis():
    def lines(count, **options):
        return words_and_arcs(displacy(parsed(f"{{{'word ' * count}}}"), options=options))[0][0]

    assert " ".join(lines(18)) == ("word " * 18).strip()
    assert lines(18, distance=200)[2].endswith("word…")
    assert lines(100)[2].endswith("word…")


def test_right_to_left_text_starts_at_the_right():
    doc = parsed("{יצאנו לטייל <purpose לראות את הים.}")
    assert "direction: rtl" in displacy(doc, "edus")
    words, arcs = words_and_arcs(displacy(doc))
    assert (words[1][0], arcs) == ("\u2067יצאנו לטייל\u2069", [("purpose-goal", 0)])


def test_displacys_own_arguments():
    doc, options = toy.gold_docs()[0], {"colors": {"causal-cause": "gold"}, "bg": "navy"}
    markup = displacy(doc, "edus", page=True, minify=True, jupyter=False, options=options)
    assert markup.startswith("<!DOCTYPE") and "\n" not in markup and markup.count("gold") == 1
    assert "background: navy" in displacy(doc, options=options)


@pytest.mark.parametrize("style", STYLES)
def test_blank_unparsed_and_copied_docs(style):
    for text in ("", " \n"):
        assert not html.fromstring(displacy(toy.ENGLISH(text), style)).text_content().strip()
    with pytest.raises(RstError, match="Run a pipeline"):
        displacy(toy.ENGLISH("Not parsed."), style)
    with pytest.raises(RstError, match="as_doc"):
        displacy(toy.gold_docs()[0][:3].as_doc(), style)


def test_edus_without_a_tree_and_wrong_arguments():
    doc = parsed("{{a} {b}}")
    assert marks(displacy(doc, "edus")) == [("a", "EDU"), ("b", "EDU")]
    for arguments, message in [((doc,), "no tree"), ((doc, "dep"), "edus"), (([doc],), "not list")]:
        with pytest.raises(RstError, match=message):
            displacy(*arguments)

import pytest
import spacy
from hypothesis import example, given
from hypothesis import strategies as st

import spacy_rst
from spacy_rst import RstError
from spacy_rst.doc.blocks import mark_paragraphs
from spacy_rst.doc.reading import Reading
from spacy_rst.doc.words import Words
from spacy_rst.text.markdown import read_markdown, without_comments

ENGLISH = spacy.blank("en")
PAGE = [
    ("front_matter", "---\ntitle: Tea\n---"),
    ("heading_1", "# Tea"),
    ("paragraph", "Boil the water\nfirst."),
    ("heading_2", "Steps\n-----"),
    ("item_1", "1. Warm the pot."),
    ("item_2", "   - Rinse it."),
    ("code_2", "     ```\n     # rinse\n\n     ```"),
    ("paragraph_1", "   Then dry it."),
    ("item_1", "2. Pour."),
    ("quote", "> # Not a section\n>"),
    ("quote", "> Wait."),
    ("table", "| tea | minutes |\n|---|---|\n| green | 2 |"),
    ("code", "    brew --strong"),
    ("formula", "$$\nB\n=\nP\n+ I\n$$"),
    ("code", "[a]: http://example.org\n[b]: http://example.org"),
    ("note", "[^1]: Ibid."),
    ("note", "[^n-2]: See\nabove."),
    ("note", "    - And below."),
]


def markdown(text):
    doc = ENGLISH(text)
    mark_paragraphs(doc, "markdown")
    return doc


def blocks(text):
    return [(block.label_, block.text) for block in markdown(text)._.blocks]


def read(text):
    words = Reading.of(Words.of(markdown(text))).words
    gaps = zip(words.paragraph_starts, words.space_before, strict=True)
    gaps = ["¶" if opens else " " * int(spaced) for opens, spaced in gaps]
    return "".join(gap + word for gap, word in zip(gaps, words.texts, strict=True))[1:]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_every_kind_of_block_is_found(line_end, mark):
    text = mark + "\n\n".join(text for _, text in PAGE) + "\n"
    found = blocks(text.replace("\n", line_end))
    found = [(label, text.replace(line_end, "\n").removeprefix(mark)) for label, text in found]
    assert found == [(label, text.strip()) for label, text in PAGE]


def test_an_item_that_opens_with_another_block_leaves_no_marker_alone():
    found = blocks("- - a\n- ```\n  b\n  ```\n-")
    assert found == [("item_2", "- - a"), ("code_1", "- ```\n  b\n  ```\n-")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## The *big* **one** ##", "The big one"),
        (
            'See [the `uv run` docs](http://a.org/b-c "Title"), please.',
            "See the uv run docs, please.",
        ),
        (
            "A [note][1] and ![a cat](cat.png).\n\n[1]: http://a.org",
            "A note and a cat.¶This is an example.",
        ),
        ("Salt &amp; ~~pepper~~ \\* 2 * snake_case_name", "Salt & * 2 * snake_case_name"),
        ('Go <a href="x y">home</a>,<br>now\\\nor never', "Go home, now or never"),
        ("> One\n> two\n>\n> - three", "One two¶three"),
        ("Run:\n```\nrm -r # all\n```\nDone.", "Run:¶This is an example.¶Done."),
        ("- [x] Boil it[^1] now\n\n[^1]: Or else wait.", "Boil it now¶Or else wait."),
        ("# Tea {#tea}\n> [!NOTE]\n> Take care.", "Tea¶Take care."),
        ("<!-- a note --> Take care.", "Take care."),
        (
            '!!! tip "Hot tea"\n    Take care.\n\n??? note\n\n    Wait.',
            "Hot tea¶Take care.¶note¶Wait.",
        ),
        ("Rain[^n-2] on `[^a-z]`.", "Rain on [^a-z]."),
        ("Go <!-- not --> <del>there</del> home.", "Go home."),
        ("It is *just* 2*3*4, or [5*6*7](a.md) and *8*.", "It is just 2*3*4, or 5*6*7 and 8."),
        ("a\n\n***\n\nb", "a¶*¶b"),
        ("今天下雨，\n我们在家。", "今天下雨，我们在家。"),
    ],
)
def test_the_models_read_the_words_and_not_the_markup(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("start", "labels"),
    [
        ("---\n---", ["front_matter", "paragraph"]),
        ("---\n\ntitle: Tea\n---", ["front_matter", "paragraph"]),
        ("---", ["paragraph", "paragraph"]),
    ],
)
def test_front_matter_takes_in_no_prose(start, labels):
    found = blocks(f"{start}\n\nBoil it.\n\n---\n\nPour.")
    assert found[:2] == list(zip(labels, [start, "Boil it."], strict=True))


@pytest.mark.parametrize("prose", ["We stayed in.", "Note: we stayed.\n\nIt was late.", "# Rain"])
def test_prose_between_two_rules_is_not_front_matter(prose):
    assert "front_matter" not in dict(blocks(f"---\n{prose}\n\n---\n\nThe end."))


def test_a_legal_list_in_a_paragraph_has_items():
    found = blocks("7.1 We end it if:\n(a) you leave; or\n(b) you stay.\n\n7.2 We pay.\n\nSigned.")
    assert [label for label, _ in found] == ["item_1", "item_2", "item_2", "item_1", "paragraph"]


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        ("One <!-- secret --> two.", "One two."),
        ("One <!-- secret\nsecret\nsecret --> two.", "One two."),
        ("<!-- secret --> <!-- secret --> One.", "One."),
        ("One.\n<!-- secret\n\n# secret\n-->\nTwo.", "One.¶Two."),
        ("One.\n\n<!-- secret\n\nsecret", "One."),
        ("- <!-- secret --> One\n- <!-- secret -->\n  Two", "One¶Two"),
        ("> One <!-- secret\n> secret --> two", "One two"),
        ("# One <!-- secret -->", "One"),
        ("- One\n\n<!-- secret -->\n\n    code", "One¶This is an example."),
        ("| a |\n|---|\n| <!-- secret --> b |", "This is a table."),
        ("<div>\n<!-- secret -->\n    <p>One</p>\n</div>", "One"),
        ("<div>\n<!-- secret\n\nsecret -->\n</div>\n\nOne", "<¶One"),
        ('One\n\n[//]: # (secret)\n[secret]: <> "secret"\n\nTwo', "One¶Two"),
        ("One.\n[comment]: # (a (secret) one)\nTwo.", "One. Two."),
        ("<script>\nsecret\n\n</script>\n\nOne<style>secret</style>", "One"),
        ('One <span style="display: none">*secret*</span> two', "One two"),
        ("<div hidden>\n\n<div>secret</div>\n\n- secret\n\n</div>\n\nOne", "One"),
        ("One[^1]\n\n[^1]: Two <!-- secret -->", "One¶Two"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_comments_are_blanked_and_the_blocks_stay(text, seen, line_end):
    text = text.replace("\n", line_end)
    blanked = without_comments(text)
    assert "secret" not in blanked
    assert all(new == old or new.isspace() for old, new in zip(text, blanked, strict=True))
    assert read_markdown(blanked).blocks == read_markdown(text).blocks
    assert read(blanked) == read(text) == seen


@pytest.mark.parametrize(
    "text",
    [
        "Write `<!-- a -->` or \\<!-- b -->.\n\n```\n<!-- c -->\n```\n\n    <!-- d -->",
        "An open <!-- is text.\n\nSo is its --> end.",
        'Go [up].\n\n[up]: #\n\n<p class="hidden" aria-hidden="true">Shown</p>',
    ],
)
def test_what_a_reader_sees_is_no_comment(text):
    assert without_comments(text) == text


def test_a_markdown_file_is_read_without_its_comments(tmp_path):
    (path := tmp_path / "plan.md").write_text("We ship. <!-- really not --> Wait.")
    (doc,) = spacy_rst.read(path)
    assert (doc.text.split(), doc.text.index("Wait")) == (["We", "ship.", "Wait."], 29)


def test_an_admonition_is_a_quote_and_not_code():
    found = blocks('=== "Linux"\n\n    Run:\n\n    ```\n    brew\n    ```\n\n    - Wait.\n\n!!! So')
    assert [label for label, _ in found] == ["quote", "quote", "code", "item_1", "paragraph"]


def test_an_unclosed_fence_runs_to_the_end():
    assert blocks("Text.\n```\n# a\n\nb") == [("paragraph", "Text."), ("code", "```\n# a\n\nb")]


@pytest.mark.parametrize("step", ["- ", "> "])
def test_nesting_has_a_stated_limit(step):
    assert blocks(step * 30 + "a\n\n# Next")[-1] == ("heading_1", "# Next")
    with pytest.raises(RstError, match="Line 3 nests lists and quotes more than 30 deep"):
        markdown("Text.\n\n" + step * 1000 + "a")


BITS = [
    *"\n\n\r\t\0\xa0\f#>-*_`[]()<!|\\:=a",
    "  ",
    "- ",
    "1. ",
    "```",
    "---",
    "b-\n",
    "&lt;",
    "<b>",
    "!!! a\n    ",
    "[^a]",
    "[^a]: ",
    "$$",
    "~~",
    "<!--",
    "-->",
    "(a) ",
    "[//]: #",
    "<p hidden>",
]


@given(st.lists(st.sampled_from(BITS), max_size=40).map("".join))
@example(">")
def test_any_text_is_covered_by_blocks_that_each_have_a_word_to_read(text):
    doc = markdown(text)
    assert "".join("".join(block.text for block in doc._.blocks).split()) == "".join(text.split())
    reading = Reading.of(Words.of(doc))
    assert reading.words.paragraph_starts.sum() == len(doc._.blocks)
    assert all(reading.firsts <= reading.places) and all(reading.places < reading.ends)

import textwrap

import pytest

from spacy_rst.text.plain import read_plain

ENGLISH = [
    "The New Bridge",
    "The council met on Friday to talk about the bridge, which has been closed since the flood "
    "of last March. Nobody from the ministry came. The engineers said that the piers were sound.",
    "Work will begin in the spring if the money can be found, and the ferry will keep running "
    "until Mayor Holt opens the road again. It ends there.",
]
RUSSIAN = [
    "Совет собрался в пятницу, чтобы обсудить мост, который закрыт после наводнения. Никто не "
    "приехал из министерства в срок.",
    "Работы начнутся весной, если удастся найти деньги, а паром будет ходить до осени.",
]
GERMAN = [
    "Der Rat der Stadt traf sich am Freitag im Rathaus, um über die Zukunft der Brücke zu "
    "sprechen, die seit dem Hochwasser im März für den Verkehr gesperrt ist. Vom Ministerium kam "
    "niemand. Die Ingenieure legten am 3. Oktober ein Gutachten über die Pfeiler vor."
]
HINDI = ["परिषद की बैठक शुक्रवार को हुई और उसमें पुल पर लंबी बात हुई जो बाढ़ के बाद से बंद है।"] * 3
CHINESE = [
    "市议会周五开会讨论去年三月洪水以来一直关闭的大桥，工程师说桥墩完好，渡船将继续运行到秋天。"
] * 3


def blocks(text, paragraphs="auto"):
    found = read_plain(text, paragraphs).blocks
    ends = [block.start for block in found[1:]] + [None]
    return [
        (label, text[start:end].strip()) for (start, label), end in zip(found, ends, strict=True)
    ]


def texts(text, paragraphs="auto"):
    return [" ".join(text.split()) for _, text in blocks(text, paragraphs)]


def read(text):
    characters = list(text)
    for start, end, reading in read_plain(text, "auto").edits:
        characters[start:end] = [reading] + [""] * (end - start - 1)
    return " ".join("".join(characters).split())


@pytest.mark.parametrize(
    ("paragraphs", "width"),
    [(ENGLISH, 36), (ENGLISH, 80), (RUSSIAN, 50), (GERMAN, 58), (HINDI, 32), (CHINESE, 18)],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", " \n"])
def test_wrapped_text_has_the_paragraphs_of_the_unwrapped(paragraphs, width, line_end):
    lines = [line for paragraph in paragraphs for line in textwrap.wrap(paragraph, width)]
    assert [read(text) for _, text in blocks(line_end.join(lines))] == paragraphs


@pytest.mark.parametrize(
    "lines",
    [
        ENGLISH,
        CHINESE,
        ["Council closes the bridge after the flood", "It will open in May."],
        ["市议会周五开会讨论大桥问题", "工程师说桥墩完好。"],
        ["apples", "pears", "a bag of flour"],
        [
            "The wind is on the water now",
            "And all the boats are gone",
            "The gulls have left the bay",
        ],
    ],
)
def test_a_paragraph_a_line_stays_so(lines):
    assert texts("\n".join(lines)) == lines


def test_an_indent_starts_a_paragraph_after_a_full_line():
    text = "The council met on Friday to talk\nabout the bridge over the river.\n  Nobody came."
    assert texts(text)[1:] == ["Nobody came."]


@pytest.mark.parametrize("gap", ["\f", "\n\f", "\n\n\f", "\n\n12\n\n\f", "\n\f- 13 -\n"])
@pytest.mark.parametrize("title", ["", "Report\n\n"])
def test_a_page_break_in_mid_sentence_ends_nothing(gap, title):
    text = f"{title}The council met on Friday to talk about the{gap}bridge."
    assert len(blocks(text)) == 1 + bool(title)
    assert read(text).endswith("about the bridge.")


def test_a_page_break_does_not_make_line_breaks_count_for_less():
    assert texts("One.\nTwo.\n\fThree.") == ["One.", "Two.", "Three."]


@pytest.mark.parametrize(
    ("broken", "word"),
    [("be-\nyond", "beyond"), ("be\xad\r\n\fyond", "beyond"), ("Anglo-\nSaxon", "Anglo-Saxon")],
)
def test_a_word_broken_at_a_lines_end_is_read_whole(broken, word):
    assert read(f"Title\n\nIt lay {broken} the hill.") == f"Title It lay {word} the hill."


@pytest.mark.parametrize("marker", ["- ", "* ", "•", "1. ", "2) ", "(a) ", "iv) ", "一、"])
@pytest.mark.parametrize("paragraphs", ["auto", "blank_lines", "line_breaks"])
def test_a_list_marker_starts_its_item(marker, paragraphs):
    text = f"Do this\n{marker}Stop it\n  {marker}Wait\n{marker}Start it\n\nDone."
    labels = [label for label, _ in blocks(text, paragraphs)]
    assert labels == ["paragraph", "item_1", "item_2", "item_1", "paragraph"]
    assert len(blocks(text, "none")) == 1


@pytest.mark.parametrize("start", ["- or so they said.", "12. It was cold."])
def test_a_dash_or_number_that_a_wrapped_line_starts_with_is_no_marker(start):
    assert len(blocks(f"Title\n\nThe bridge was closed on May\n{start}")) == 2


def test_a_named_setting_does_not_guess():
    text = "The council met on Friday to talk\nabout the bridge.\nIt Fell."
    assert len(blocks(text, "line_breaks")) == 3
    assert len(blocks(text, "blank_lines")) == 1

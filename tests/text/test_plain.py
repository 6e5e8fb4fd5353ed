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
    [
        ("be-\nyond", "beyond"),
        ("be\xad\r\n\fyond", "beyond"),
        ("Anglo-\nSaxon", "Anglo-Saxon"),
        ("well-\nknown", "well-known"),
        ("pre-\nand post-war", "pre- and post-war"),
        ("re-cover, re-\ncover", "re-cover, re-cover"),
    ],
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


def outline(text):
    """Each block's label, with its words as the models read them."""
    characters, (found, edits) = list(text), read_plain(text, "auto")
    for start, end, reading in edits:
        characters[start:end] = [reading] + [""] * (end - start - 1)
    ends = [block.start for block in found[1:]] + [None]
    return [
        (label, " ".join("".join(characters[start:end]).split()))
        for (start, label), end in zip(found, ends, strict=True)
    ]


TURNS = [("Ana", "is the pump still running after the storm"), ("Ben", "no"), ("Ana", "can you go")]


@pytest.mark.parametrize(
    "form",
    [
        "[09:01] {}: {}",
        "\u200e[03/04/2024, 09:01:22] {} Lim: {}",
        "3/4/24, 9:01\u202fAM - {}: {}",
        "09:01:22 From {} to Everyone:\n\t{}",
        "09:01:22\t From  {}  to  Cy Featherstonehaugh, Head of Audit(Direct Message) : {}",
        "{} Lim\n  9:01 AM\n{}",
        "09:01 <@{}> {}",
        "<{}> {}",
        "09:01 {}: {}",
        "{} (00:01:22): {}",
        "{} Lim  9:01 AM\n{}",
        "{} [9:01 AM]\n{}",
        "{} — Today at 9:01 AM\n{}",
        "{}: {}",
        "Dr. {} (chair): {}",
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\r\n\r\n"])
def test_a_turn_is_a_block_without_its_speaker_and_time(form, gap):
    text = gap.join(form.format(*turn) for turn in TURNS)
    assert outline(text) == [("paragraph", said) for _, said in TURNS]


@pytest.mark.parametrize(
    "text",
    [
        "Note: you need a key.\nWarning: we lock up at six.\nNote: I have one.",
        "Pump: a device.\nValve: another.\nSeal: do you know it?",
        "Author: Ode\nYear: 1990\nAuthor: Lim\nYear: 1991",
        "09:00 Welcome: why we meet\n10:00 Panel: what you think",
        "Doors open 9:00\nLunch 12:30\nDoors open 14:00",
        "Lunch\n12:30\nIn the hall\nBreak\n15:00\nOutside\nLunch\n12:45\nIn the hall",
        "Impact: we lose a day.\nMitigation: we hire.\nImpact: we pay more.",
        "It was over.\n\n--\n\nWe went home.",
        "Title\n\nWe ask that they\n(a) pay on time and then\nalso\n(b) leave.",
        "From: London\nTo: Paris",
        "Title\n\nThe error is small when n is\n> 5 in all trials.",
        "Try it.\n\n>>> pump()",
        "Title\n\n3.5 million people came.\n\n2.4 GHz is enough.",
        "$$ is what the place costs for two\nand no more than $$",
        "Set x = 1 and then run it again.",
    ],
)
def test_prose_is_not_mistaken_for_a_layout(text):
    found = outline(text)
    assert {label for label, _ in found} == {"paragraph"}
    assert " ".join(words for _, words in found) == " ".join(text.split())


HEADER = "From: Ben <ben@example.org>\nTo: Ana,\n Cy\nX-Mailer: Post\nSubject: Pump"


def test_a_mail_has_a_header_and_a_quoted_message():
    quoted = "On 3 May, Ana\nwrote:\n> It is well-\n> known.\n>\n> Go.\n>> Why?"
    assert outline(f"{HEADER}\n\nWait.\n\n{quoted}\nNo.") == [
        ("front_matter", " ".join(HEADER.split())),
        ("paragraph", "Wait."),
        ("quote", "On 3 May, Ana wrote:"),
        ("quote", "It is well-known."),
        ("quote", "Go."),
        ("quote", "Why?"),
        ("paragraph", "No."),
    ]


@pytest.mark.parametrize(("rule", "kind"), [("Original", "quote"), ("Forwarded", "paragraph")])
def test_what_follows_an_earlier_header_is_quoted_unless_it_is_forwarded(rule, kind):
    found = outline(f"Wait.\n\n-----{rule} Message-----\n{HEADER}\n\nGo.\n\nNow.")
    assert [label for label, _ in found] == ["paragraph", "front_matter", kind, kind]


@pytest.mark.parametrize(
    "formula",
    [
        "$$\nB\n=\nP\n\n+ I\n- f\n$$",
        "\\[ a + b \\] (1)",
        "\\begin{align*}\na \\\\[2pt]\nb\n\\end{align*}",
        "    E = m c^2\n    p = m v",
    ],
)
def test_a_display_formula_is_one_block(formula):
    assert blocks(f"Title\n\nIt is\n{formula}\nat rest.")[1:] == [
        ("paragraph", "It is"),
        ("formula", formula.strip()),
        ("paragraph", "at rest."),
    ]


def test_a_footnote_is_a_note():
    found = outline("It rained[^n-2] on [^a-z].\n\n[^n-2]: Ibid.")
    assert found == [("paragraph", "It rained on [^a-z]."), ("note", "Ibid.")]


def test_legal_lists_nest_by_their_numbering():
    markers = ["7.", "7.1", "(a)", "(i)", "(ii)", "(h)", "(i)", "7.2", "7.2.1", "7.3", "8."]
    found = blocks("\n".join(f"{marker} Pay" for marker in markers))
    assert [int(label[-1]) for label, _ in found] == [1, 2, 3, 4, 4, 3, 3, 2, 3, 2, 1]


def test_an_item_takes_in_the_line_after_its_marker_and_what_is_indented_below_it():
    assert blocks("Do:\n\na)\n\nStop.\n\n   Wait.\n\nb)\nGo.\n\nDone.")[1:] == [
        ("item_1", "a)\n\nStop."),
        ("paragraph_1", "Wait."),
        ("item_1", "b)\nGo."),
        ("paragraph", "Done."),
    ]


def test_a_time_alone_starts_another_message_in_slack():
    text = "Ana\n9:01\nDid you?\nOk.\n9:02\nWhen?\n\nBen\n9:03\n10:30\n\nAna\n9:04\nThanks"
    assert [said for _, said in outline(text)] == ["Did you? Ok.", "When?", "10:30", "Thanks"]


@pytest.mark.parametrize(
    "notice",
    [
        "Messages and calls are end-to-end encrypted. " + "Tap to learn more. " * 12,
        "Ben: <Media omitted>",
        "Ben: \u200eimage omitted",
        "Ben: This message was deleted",
    ],
)
def test_a_chat_programs_notices_are_not_read(notice):
    turns = ["Ana: is it on", notice, "Ben: the media omitted it"]
    text = "\n".join(f"3/4/24, 9:01 - {turn}" for turn in turns)
    assert read(text) == "is it on the media omitted it"


@pytest.mark.parametrize(("dashes", "quoted"), [("-- ", ""), ("--", "\n\nAna wrote:\n> Go.")])
def test_a_signature_is_a_note(dashes, quoted):
    found = outline(f"Wait.\n\n{dashes}\nBen Ode\nHead of Audit{quoted}")
    assert found[:2] == [("paragraph", "Wait."), ("note", "-- Ben Ode Head of Audit")]


@pytest.mark.parametrize("markers", [("(a)", "(b)"), ("1.", "2."), ("i)", "ii)")])
def test_a_list_of_wrapped_items_needs_no_colon_before_it(markers):
    items = [f"{markers[0]} the rent\nis unpaid; or", f"{markers[1]} the flat\nis sublet."]
    text = "Terms\n\nThe lease ends if\n" + "\n".join(items)
    assert blocks(text)[2:] == [("item_1", item) for item in items]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_conjunction_between_items_and_the_end_of_a_lead_in_keep_the_nesting(gap):
    lines = ["7. Rent", "7.1 If it is:", "(a) late;", "OR", "(b) short,", "we sue.", "7.2 Pay."]
    assert outline(gap.join(lines))[2:] == [
        ("item_3", "(a) late; OR"),
        ("item_3", "(b) short,"),
        ("paragraph_2", "we sue."),
        ("item_2", "7.2 Pay."),
    ]

"""Reading PDF files."""

import io
import textwrap
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest
from pdf_writer import PICTURE, line, lines, pdf, stream, wrapped

import spacy_rst
from spacy_rst.errors import RstError

pytest.importorskip("pypdfium2")
pypdf = pytest.importorskip("pypdf")
pytestmark = pytest.mark.filterwarnings("error::UserWarning")

SENTENCE = "We left because it rained."
ORCHARD = (
    "The orchard was planted on a slope that faces south, because the valley floor holds the frost "
    "until late in spring and the wind is weaker there than elsewhere on the hill."
)
BEES = (
    "Bees are kept in four hives near the gate, and they pollinate the blossom when the weather is "
    "warm enough for them to fly, although most of the work falls to wild ones."
)
HARVEST = (
    "The harvest begins in summer and ends in the middle of autumn, when the press yields less "
    "juice than the members would like and the committee has to buy some more."
)


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "a.pdf").write_bytes(content)
        [doc] = spacy_rst.read(tmp_path / "a.pdf")
        return doc

    return read


@pytest.fixture
def blocks(read):
    return lambda *pages, **parts: [
        (block.label_, block.text.strip()) for block in read(pdf(*pages, **parts))._.blocks
    ]


@pytest.fixture
def texts(blocks):
    return lambda *pages, **parts: [text for _, text in blocks(*pages, **parts)]


@pytest.mark.parametrize(
    "page",
    [
        wrapped(ORCHARD) + wrapped(BEES, 458),
        wrapped(ORCHARD, indent=15) + wrapped(BEES, 464, indent=15),
        wrapped(ORCHARD, width=75) + wrapped(BEES, 464, width=75),
        wrapped(BEES, 400) + wrapped(ORCHARD),
    ],
    ids=["gap", "indent", "short-line", "drawn-upwards"],
)
def test_paragraphs_are_told_apart(texts, page):
    assert texts(page) == [ORCHARD, BEES]


def test_double_spaced_lines_are_one_paragraph(texts):
    rows = enumerate(textwrap.wrap(ORCHARD, 40))
    assert texts("".join(line(row, 730 - 24 * n) for n, row in rows)) == [ORCHARD]


@pytest.mark.parametrize("drawn", ["in order", "right first", "row by row", "off the grid"])
def test_columns_are_read_one_after_the_other(texts, drawn):
    rows = textwrap.wrap(f"{ORCHARD} {BEES}", 35)
    half = len(rows) // 2 + 1
    left = [line(row, 600 - 12 * n) for n, row in enumerate(rows[:half])]
    top = 594 if drawn == "off the grid" else 600
    right = [line(row, top - 12 * n, 310) for n, row in enumerate(rows[half:])]
    in_turns = [part for pair in zip(left, [*right, "", ""], strict=False) for part in pair]
    columns = {"in order": left + right, "right first": right + left}.get(drawn, in_turns)
    page = line("The year", 650, 220, 18) + "".join(columns) + wrapped(HARVEST, 450, width=100)
    assert texts(page) == ["The year", f"{ORCHARD} {BEES}", HARVEST]


@pytest.mark.parametrize(
    ("turn", "entry"),
    [("", "/Rotate 90"), ("0 1 -1 0 600 0 cm ", "/Rotate 90"), ("-1 0 0 -1 600 800 cm ", "")],
)
def test_a_turned_page_is_read(texts, turn, entry):
    assert texts(turn + wrapped(ORCHARD) + wrapped(BEES, 440), page=entry) == [ORCHARD, BEES]


def test_a_paragraph_goes_on_past_a_note_a_header_and_a_caption(read):
    rows = textwrap.wrap(ORCHARD.replace("south,", "south,^{1}"), 50)
    header = line("Annual report", 760)
    first = header + lines(rows[:2], 200) + line("^{1}Or nearly so.", 100, size=8) + line("1", 50)
    second = header + line("Figure 1: The slope.", 600) + lines(rows[2:], 560) + line("2", 50)
    doc = read(pdf(first, second))
    assert [(block.label_, block.text.strip(), block._.pages) for block in doc._.blocks] == [
        ("paragraph", ORCHARD, (1, 2)),
        ("caption", "Figure 1: The slope.", (2,)),
        ("note", "Or nearly so.", (1,)),
    ]


def test_a_page_may_end_before_a_name_or_with_its_paragraph(texts):
    rows = textwrap.wrap(ORCHARD, 50)
    pages = lines(rows[:2]), line("April came."), wrapped(BEES)
    assert texts(*pages) == [f"{rows[0]} {rows[1]} April came.", BEES]


def test_headings_have_levels_by_type_and_number(blocks):
    page = (
        lines(["A Year in the Orchard:", "What We Did"], 700, size=20)
        + line("1 Trees", 640, size=14)
        + line("1.1 Apples", 610, size=14)
        + wrapped(ORCHARD, 590)
        + line("Bees", 540, font="B")
        + wrapped(BEES, 528)
        + line("Never touch a hive.", 470, font="B")
    )
    assert blocks(page) == [
        ("heading_1", "A Year in the Orchard: What We Did"),
        ("heading_2", "1 Trees"),
        ("heading_3", "1.1 Apples"),
        ("paragraph", ORCHARD),
        ("heading_4", "Bees"),
        ("paragraph", BEES),
        ("paragraph", "Never touch a hive."),
    ]


def test_the_outline_finds_headings_in_plain_type(blocks):
    outline = [
        "<</First 4 0 R>>",
        "<</Title(Trees)/Dest[6 0 R/Fit]/First 5 0 R/Next 4 0 R>>",
        "<</Title(Apples)/Dest[6 0 R/Fit]>>",
    ]
    page = line("1. Trees", 560) + line("Apples", 530) + wrapped(ORCHARD)
    assert blocks(page, catalog="/Outlines 3 0 R", extra=outline) == [
        ("heading_1", "1. Trees"),
        ("heading_2", "Apples"),
        ("paragraph", ORCHARD),
    ]


def test_items_keep_their_markers_and_depth(blocks):
    page = (
        line("Bring these:", 512)
        + line("•", 500)
        + wrapped(ORCHARD, 500, 90)
        + lines(["(a) a saw", "(b) a ladder"], 464, 100)
        + "72 441 4 4 re f "
        + line("Gloves", 440, 85)
    )
    assert blocks(page) == [
        ("paragraph", "Bring these:"),
        ("item_1", f"• {ORCHARD}"),
        ("item_2", "(a) a saw"),
        ("item_2", "(b) a ladder"),
        ("item_1", "• Gloves"),
    ]


def test_a_number_that_happens_to_start_a_line_starts_no_item(texts):
    rows = [
        "The rules for pruning old trees are given in section",
        "2. They also hold for all the young trees that stand",
        "near the wall.",
    ]
    assert texts(lines(rows)) == [" ".join(rows)]


def test_tables_and_code_keep_their_shape(blocks):
    rows = [("Kind", "Trees"), ("Apple", "120"), ("Pear", "12")]
    table = "".join(
        line(a, 440 - 12 * n) + line(b, 440 - 12 * n, 200) for n, (a, b) in enumerate(rows)
    )
    code = line("if dry:", 380, font="C") + line("water()", 368, 94, font="C")
    assert blocks(wrapped(ORCHARD) + table + code)[1:] == [
        ("table", "Kind\tTrees\nApple\t120\nPear\t12"),
        ("code", "if dry:\n    water()"),
    ]


def test_a_document_in_typewriter_type_is_prose(blocks):
    assert blocks(wrapped(ORCHARD, font="C")) == [("paragraph", ORCHARD)]


@pytest.mark.parametrize("opening", ["^{2}", "2 ", "2. "])
def test_a_mark_goes_and_an_exponent_stays(blocks, opening):
    body = line("We saw 10^{2} cells in 5 m^{2} of H_{2}O.^{2} It was the 3^{rd} try.")
    assert blocks(body + line(f"{opening}Counted twice.", 60, size=8)) == [
        ("paragraph", "We saw 10² cells in 5 m² of H₂O. It was the 3rd try."),
        ("note", "Counted twice."),
    ]


def test_a_note_goes_on_over_the_page_and_equal_notes_are_no_footer(blocks):
    rows = textwrap.wrap(BEES, 70)
    first = line("It rained.^{1}") + lines([f"^{{1}}{rows[0]}", rows[1]], 80, size=8)
    second = line("We left.^{2}") + lines([*rows[2:], "^{2}Ibid."], 80, size=8)
    third = line("We came back.^{3}") + line("^{3}Ibid.", 70.4, size=8)
    assert blocks(first, second, third)[3:] == [
        ("note", BEES),
        ("note", "Ibid."),
        ("note", "Ibid."),
    ]


@pytest.mark.parametrize(
    ("end", "start", "joined"),
    [
        ("well-", "known", "well-known"),
        ("long-", "term", "long-term"),
        ("pre-", "and post-war", "pre- and post-war"),
        ("har-", "vest", "harvest"),
        ("1990-", "1995", "1990-1995"),
        ("wet -", "cold", "wet - cold"),
    ],
)
def test_a_hyphen_stays_if_it_belongs_to_the_word(texts, end, start, joined):
    rows = [
        "The members met in the shed, where they all sat down",
        f"and talked for the rest of the evening about the {end}",
        f"{start} plan.",
    ]
    whole = [f"{rows[0]} and talked for the rest of the evening about the {joined} plan."]
    assert texts(lines(rows)) == whole
    assert texts(lines(rows[:2]), line(rows[2])) == whole


@pytest.mark.parametrize(
    "margins",
    [
        lambda n: line("Annual report", 740) + line(f"Page {n} of 3", 50),
        lambda n: line(f"- {n + 40} -", 120, 290),
        lambda n: line(["ix", "x", "xi"][n - 1], 60, 290),
        lambda n: line(["Even pages", "Odd pages"][n % 2], 720) + line(str(n + 7), 720, 500),
        lambda n: lines(["Hillside Trust", f"Report 2020, sheet {n}"], 60, size=8),
    ],
    ids=["words", "dashes", "roman", "alternating", "two-lines"],
)
def test_running_headers_and_page_numbers_are_left_out(texts, margins):
    body = [ORCHARD, BEES, HARVEST]
    assert texts(*(margins(n) + wrapped(text, 680) for n, text in enumerate(body, 1))) == body


def test_a_header_that_changes_with_the_section_is_left_out(texts):
    rows = textwrap.wrap(ORCHARD, 35)
    pages = line("TREES", 710) + lines(rows[:2], 680), line("WIND", 710) + lines(rows[2:], 680)
    assert texts(*pages) == [ORCHARD]


@pytest.mark.parametrize("top", [750, 500, 110])
def test_numbers_that_are_content_stay(texts, top):
    rows = ["The door code is:", "4711", "The firm was founded in:", "1998"]
    assert texts("".join(line(row, top - 24 * n) for n, row in enumerate(rows))) == rows


def test_what_only_looks_like_a_header_stays(texts):
    pages = [
        line(f"Chapter {n}", 740, size=16) + wrapped(t, 700) for n, t in [(1, BEES), (2, ORCHARD)]
    ]
    assert texts(*pages) == ["Chapter 1", BEES, "Chapter 2", ORCHARD]
    assert texts(*[line(SENTENCE, 750)] * 3) == [SENTENCE] * 3
    assert texts(line("Minutes", 750) + wrapped(BEES, 700)) == ["Minutes", BEES]


@pytest.mark.parametrize(
    "hidden",
    [
        line("A secret is 42", 300, state="3 Tr"),
        line("A secret is 42", 300, state="1 g"),
        line("secret words", 500, 72, state="1 g"),
        line("A secret is 42", 300, state="/Clear gs"),
        line("A secret is 42", 300, size=0.5),
        line("A secret is 42", 900),
        line("A secret is 42", 300, state="0 0 9 9 re W n"),
        line("A secret is 42", 300) + "68 296 80 14 re f ",
        line("A secret is 42", 300) + "q 1 g 68 296 80 14 re f Q ",
        "q .5 g 60 290 200 30 re f Q " + line("A secret is 42", 300, state=".5 g"),
        "/OC/Layer BDC " + line("A secret is 42", 300) + "EMC ",
        line("A secret is 42", 300) + "70 302.5 62.3 0.6 re f ",
        line("DRAFT", 0, 0, 60, state=".8 g .7 .7 -.7 .7 200 100 cm"),
    ],
    ids=[
        "inkless",
        "white",
        "overlaid",
        "clear",
        "tiny",
        "outside",
        "clipped",
        "blacked",
        "whited",
        "grey",
        "layer",
        "struck",
        "stamp",
    ],
)
def test_text_that_cannot_be_seen_is_left_out(texts, hidden):
    assert texts(
        hidden + line(SENTENCE),
        resources="/ExtGState<</Clear<</ca 0>>>>/Properties<</Layer 3 0 R>>",
        catalog="/OCProperties<</OCGs[3 0 R]/D<</OFF[3 0 R]>>>>",
        extra=["<</Type/OCG/Name(Layer)>>"],
    ) == [SENTENCE]


@pytest.mark.parametrize(
    "page",
    [
        "60 490 300 30 re f " + line("I l . _ - ' Ill x", state="1 g"),
        line("I l . _ - ' Ill x", state=".85 g", size=5),
        line("I l . _ - ' Ill x") + "70 498 50 0.5 re f 0 503 600 0.5 re f ",
    ],
    ids=["white-on-black", "faint", "underlined-and-crossed"],
)
def test_text_that_can_be_seen_stays(texts, page):
    assert texts(page) == ["I l . _ - ' Ill x"]


def test_a_box_hides_a_name_though_its_comma_shows(texts):
    assert texts(line("We met Robinson, then left.") + "105 497 42.4 12 re f") == [
        "We met then left."
    ]


def test_a_filled_field_is_read_and_a_comment_is_not(texts):
    font = "<</Subtype/Type1/BaseFont/Helvetica>>"
    form = f"/Subtype/Form/BBox[0 0 99 20]/Resources<</Font<</F{font}>>>>"
    annotations = (
        "/Annots[<</Subtype/Widget/FT/Tx/F 4/Rect[70 400 169 420]/AP<</N 3 0 R>>>>"
        "<</Subtype/FreeText/F 4/Rect[70 300 169 320]/AP<</N 4 0 R>>>>]"
    )
    extra = [stream(line(text, 5, 2), form) for text in ("Twelve crates.", "Say more.")]
    assert texts(line(SENTENCE), page=annotations, extra=extra) == [SENTENCE, "Twelve crates."]


def test_an_accent_over_a_letter_joins_it(texts):
    page = "BT /F 10 Tf 70 500 Td [(M) -110 (¨) 443 (uller said it´s late.)] TJ ET"
    assert texts(page) == ["Müller said it´s late."]


def test_a_page_whose_font_names_no_letters_is_not_read_as_nonsense(read):
    font = (
        "<</Type/Font/Subtype/Type0/BaseFont/X/Encoding/Identity-H/DescendantFonts[<</Type/Font"
        "/Subtype/CIDFontType2/BaseFont/X/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)>>>>]>>"
    )
    page = "BT /X 10 Tf 70 500 Td <003a00480003004f004800490057> Tj ET"
    with pytest.warns(UserWarning, match="page 2: left out, since its fonts do not name"):
        assert read(pdf(line(SENTENCE), page, fonts=f"/X{font}")).text == SENTENCE


def test_an_ocr_layer_is_the_text_of_a_scan_only(texts):
    assert texts(PICTURE + wrapped(ORCHARD, state="3 Tr")) == [ORCHARD]
    assert texts(PICTURE + wrapped(ORCHARD) + line("A secret", 300, state="3 Tr")) == [ORCHARD]


def test_only_scanned_pages_are_called_so(texts):
    pages = [
        line(SENTENCE),
        PICTURE,
        PICTURE + line("3", 40),
        "",
        "q Q",
        PICTURE + wrapped(BEES),
        PICTURE,
    ]
    with pytest.warns(UserWarning, match="a.pdf, pages 2-3, 7: scanned") as caught:
        assert texts(*pages) == [SENTENCE, BEES]
    assert len(caught) == 1


PACKED = zlib.compress(wrapped(ORCHARD).encode())


@pytest.mark.parametrize(
    "content",
    [
        stream(b"\x00garbage" * 9, "/Filter/FlateDecode"),
        stream(PACKED[:20] + b"\xff" * 20 + PACKED[40:], "/Filter/FlateDecode"),
        stream(PACKED[:50], "/Filter/FlateDecode"),
        stream("XXXXXXXXXXXXXXXX"),
        stream(b"\0" * 50),
        stream("abc", "/Filter/Unknown"),
        b"null",
    ],
    ids=["not-packed", "overwritten", "cut", "junk", "zeroed", "unknown-filter", "missing"],
)
def test_a_damaged_page_is_named_and_the_rest_is_read(texts, content):
    with pytest.warns(UserWarning, match="a.pdf, page 2: damaged"):
        found = texts(line(SENTENCE), content, wrapped(BEES))
    assert (found[0], found[-1]) == (SENTENCE, BEES)


def test_a_missing_page_is_named_and_the_others_keep_their_numbers(read):
    content = pdf(line(SENTENCE), line("Lost."), wrapped(BEES)).replace(b" 5 0 R 7", b" 9 0 R 7")
    with pytest.warns(UserWarning, match="a.pdf, page 2: damaged") as caught:
        assert [block._.pages for block in read(content)._.blocks] == [(1,), (3,)]
    assert len(caught) == 1


def test_a_page_that_unpacks_to_too_much_is_left_out(texts, monkeypatch):
    bomb = stream(zlib.compress(b"q Q " * 7_000_000, 1), "/Filter/FlateDecode")
    with pytest.warns(UserWarning, match="page 2: left out, since it unpacks to more than"):
        assert texts(line(SENTENCE), bomb) == [SENTENCE]
    monkeypatch.setattr("spacy_rst.formats.documents.pdf_damage.MAX_UNPACKED", 2_000_000)
    with pytest.raises(RstError, match="limit of 2 MB"):
        texts(bomb)


def encrypted(password):
    writer, result = pypdf.PdfWriter(io.BytesIO(pdf(line(SENTENCE)))), io.BytesIO()
    writer.encrypt(password, "owner", algorithm="RC4-128")
    writer.write(result)
    return result.getvalue()


def test_an_empty_password_opens_the_file(read):
    assert read(encrypted("")).text == SENTENCE


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (encrypted("secret"), "it is encrypted"),
        (pdf(line(SENTENCE))[:200], "it is cut short"),
        (b"%PDF-1.4\nnothing\n%%EOF\n", "it is damaged"),
        (pdf(PICTURE, PICTURE), "no text that can be read. Pages 1-2: scanned"),
        (pdf(""), "it holds no text that can be read.$"),
        (b"", "the file is empty"),
        (b"<!DOCTYPE html><p>Not found", "this is HTML"),
        (b"\x89PNG\r\n", "this is a picture"),
        (SENTENCE.encode(), "this is plain text"),
    ],
    ids=["locked", "cut", "damaged", "scanned", "blank", "empty", "html", "picture", "text"],
)
def test_the_cause_is_named(read, content, cause):
    with pytest.raises(RstError, match=cause):
        read(content)


def test_no_cut_loses_text_without_a_word(read):
    whole = pdf(line(SENTENCE), wrapped(BEES))
    for end in range(10, len(whole) - 2, 37):
        with pytest.raises((RstError, UserWarning), match="cut short"):
            read(whole[:end])


def test_threads_read_side_by_side(tmp_path):
    (path := tmp_path / "a.pdf").write_bytes(pdf(*[wrapped(BEES)] * 3))
    with ThreadPoolExecutor(4) as pool:
        found = set(pool.map(lambda _: next(iter(spacy_rst.read(path))).text, range(16)))
    assert found == {"\n\n".join([BEES] * 3)}


def test_a_fraction_stays_in_its_formula(blocks):
    formula = line("E =", 470, 200) + line("a", 477, 222) + line("b", 463, 222)
    formula += line("+ c", 470, 232) + line("(1)", 470, 330)
    assert blocks(line("We write it as") + formula + wrapped(BEES, 440)) == [
        ("paragraph", "We write it as"),
        ("formula", "E = a b + c (1)"),
        ("paragraph", BEES),
    ]


def test_a_large_sign_of_tex_is_named_and_parts_no_sentence(texts):
    font = "/X<</Type/Font/Subtype/Type3/BaseFont/CMEX10/FirstChar 80/LastChar 80/Widths[900]"
    font += "/FontMatrix[.001 0 0 .001 0 0]/FontBBox[0 -999 900 0]/CharProcs<</sum 3 0 R>>"
    font += "/Encoding<</Differences[80/sum]>>>>"
    glyph = stream("900 0 0 -999 900 0 d1 0 -999 900 999 re f")
    page = line("We know that the sum") + line("P", 507.5, 172, font="X")
    page += line("x is finite, and so it", 500, 184) + line("can be found.", 488)
    assert texts(page, fonts=font, extra=[glyph]) == [
        "We know that the sum ∑ x is finite, and so it can be found."
    ]


def test_spaced_letters_make_words(texts):
    heading = "BT /B 20 Tf 70 540 Td [(O)-180(U)-180(R)-700(B)-180(E)-180(E)-180(S)] TJ ET\n"
    page = heading + wrapped(BEES) + line("A B C D E", 440)
    assert texts(page) == ["OUR BEES", BEES, "A B C D E"]


def test_a_wrapped_cell_stays_in_its_row(blocks):
    page = line("Name") + line("Use", x=150) + line("Pump", 488)
    page += lines(["Shows the posi-", "tion of the water"], 488, 150)
    page += line("Valve", 464) + line("Stops it", 464, 150)
    assert blocks(page + wrapped(BEES, 430)) == [
        ("table", "Name\tUse\nPump\tShows the position of the water\nValve\tStops it"),
        ("paragraph", BEES),
    ]


def test_a_table_of_contents_is_no_prose(blocks):
    page = lines(["Bees . . . . . . . . 2", "Harvest . . . . . . 3"]) + wrapped(BEES, 450)
    assert [label for label, _ in blocks(page)] == ["table", "table", "paragraph"]

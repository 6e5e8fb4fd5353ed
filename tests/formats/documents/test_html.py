"""Web pages give the text and the blocks that a reader sees."""

from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_rst import RstError
from spacy_rst.formats.documents import html_tree
from spacy_rst.formats.documents.kinds import read_document
from spacy_rst.formats.source import Source

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

PROSE = "The library will open on Sundays from March, because the number of weekend visits has "
PROSE += "doubled since the spring."
LINKS = "".join(f'<li><a href="/{name}">{name}</a>' for name in ("News", "Sport", "Weather"))


@pytest.fixture(scope="module")
def blocks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")

    def read(page, name="a.html", encoding=None):
        (path := folder / name).write_bytes(page if isinstance(page, bytes) else page.encode())
        found = read_document(Source(path, encoding=encoding), path.suffix)
        return [(b["label"], found["text"][b["start"] : b["end"]]) for b in found["blocks"]]

    return read


@pytest.fixture
def texts(blocks):
    return lambda *arguments, **options: [text for _, text in blocks(*arguments, **options)]


MARKUP = ["#", "*a*", "__init__", "<style>", "</p>", "&amp;", "1.", "-", ">", "|", "```", "[a](b)"]
WORDS = st.lists(st.sampled_from([*MARKUP, "<!--", "tea", "e\u0301", "茶"]), min_size=1, max_size=5)
WRAPPERS = ["{}", "<b>{}</b>", "<span>{}</span><span hidden>x</span>", "{}<!-- x --><del>x</del>"]


@st.composite
def written(draw):
    words = draw(WORDS)
    html = "\n ".join(draw(st.sampled_from(WRAPPERS)).format(escape(word)) for word in words)
    return html, " ".join(words)


@st.composite
def structure(draw, depth=0):
    kind = draw(st.sampled_from(["p", "h", "quote", "code", "table", "ul", "ol"]))
    html, text = draw(written())
    if depth or kind in ("ul", "ol"):
        page, expected = "", []
        for number in range(1, draw(st.integers(2, 4))):
            html, text = draw(written())
            inner, below = (
                draw(structure(depth + 1)) if depth < 2 and draw(st.booleans()) else ("", [])
            )
            page += f"<li>{html}{inner}" + draw(st.sampled_from(["", "</li>"]))
            marker = f"{number}." if kind == "ol" else "•"
            expected += [(f"item_{depth + 1}", f"{marker} {text}"), *below]
        return (f"<ol>{page}</ol>" if kind == "ol" else f"<ul>{page}</ul>"), expected
    level = draw(st.integers(1, 6))
    return {
        "p": (f"<p>{html}</p>", [("paragraph", text)]),
        "h": (f"<h{level}>{html}</h{level}>", [(f"heading_{level}", text)]),
        "quote": (f"<blockquote><p>{html}</blockquote>", [("quote", text)]),
        "code": (f"<pre>x\n  {escape(text)}</pre>", [("code", f"x\n  {text}")]),
        "table": (
            f"<table><tr><th>a<th>b<tr><td>c<td>{html}</table>",
            [("table", f"a\tb\nc\t{text}")],
        ),
    }[kind]


@given(st.lists(structure(), max_size=5))
def test_a_random_structure_comes_back(blocks, parts):
    page = f"<p>{PROSE * 9}</p>" + "".join(f"<div>{html}</div>" for html, _ in parts)
    assert blocks(page)[1:] == [block for _, expected in parts for block in expected]


@pytest.mark.parametrize(
    "hidden",
    [
        "<p hidden>x</p>",
        '<p aria-hidden="true">x</p>',
        '<p style="color:red; DISPLAY : None">x</p>',
        '<div style="visibility:hidden"><b>x</b></div>',
        '<p style="text-decoration: line-through">x</p>',
        '<p style="position:absolute;left:-9999px">x</p>',
        '<p style="font-size:0">x</p><p style="max-height:0;overflow:hidden">x</p>',
        '<style>.a, div > #b {display:none}</style><p class="c a">x</p><div><p id=b>x</div>',
        "<style>@media screen {.a {text-decoration:line-through}}</style><p class=a>x</p>",
        "<template>x</template><script>x</script><noscript>x</noscript><!-- x -->",
        "<del>x</del><s>x</s><dialog>x</dialog><svg><text>x</text></svg><iframe>x</iframe>",
        "<form><label>x</label><select><option>x</select><textarea>x</textarea></form>",
        '<p style="opacity:0;height:0;overflow:hidden">x</p>',
        "<button>x</button><span class=sr-only>x</span>",
    ],
)
def test_hidden_text_is_left_out(texts, hidden):
    assert texts(f"{hidden}<p>Seen.</p>") == ["Seen."]


@pytest.mark.parametrize(
    "page",
    [
        '<style>.a{display:none} .a.on{display:block}</style><p class="a on">Seen.',
        "<style>.a{display:none} @media (min-width:9em){.a{display:block}}</style><p class=a>Seen.",
        "<style>@media print{p{display:none}} p::after{display:none}</style><p>Seen.",
        "<style media=print>p{display:none}</style><p>Seen.",
        "<style>body{display:none; visibility:hidden}</style><p>Seen.",
        '<div style="visibility:hidden">x<p style="visibility:visible">Seen.',
        '<div style="font-size:0"><p style="font:12px serif">Seen.',
        '<p class="hidden md:block">Seen.',
        "<form><button>Go</button>Seen.",
        "<nav>Seen.",
    ],
)
def test_text_that_only_seems_hidden_is_kept(texts, page):
    assert texts(page) == ["Seen."]


def test_a_page_under_an_open_notice_is_read(texts):
    page = f'<div aria-hidden="true"><main>{f"<p>{PROSE}" * 9}</main></div><div role=dialog>Hello'
    assert texts(page) == [PROSE] * 9


@pytest.mark.parametrize("opening", ["<p>", "<div>", "<font size=2><br><br>", "<table><td>"])
def test_unclosed_tags_lose_and_leak_nothing_at_any_depth(texts, opening):
    lines = [f"Line {number}." for number in range(700)]
    page = "".join(f"{opening}{line}<script>x</script><i hidden>x</i>" for line in lines)
    assert texts(page) == lines


def test_structure_survives_deep_wrappers(blocks):
    page = "<div>" * 2000 + "<h1>A</h1><div hidden><div>x</div>x</div>" + "</div>" * 2000 + "B"
    assert blocks(page) == [("heading_1", "A"), ("paragraph", "B")]


@pytest.mark.parametrize(
    ("page", "text"),
    [
        (
            "10<sup>6</sup> cells in H<sub>2</sub>O on the 2<sup>nd</sup>",
            "10⁶ cells in H₂O on the 2nd",
        ),
        ('5 m<span style="vertical-align:super">2</span>', "5 m²"),
        ('It costs $<div style="display:inline">4</div> a day', "It costs $4 a day"),
        ('<p style="display:flex"><b>One</b><b>two</b>', "One two"),
        ("A <q>well</q>-known <ruby>茶<rt>cha</rt></ruby>", "A “well”-known 茶"),
        ("One\nline<br>and an<wbr>oth&shy;er", "One line\nand another"),
        ("<p>Click <button>Save</button> now", "Click Save now"),
        ('<h2><a href="/a">Cans</a> &amp; hoses<a href="#b">¶</a></h2>', "Cans & hoses"),
        ("So <math><msup><mi>x</mi><mn>2</mn></msup><annotation>x^2</annotation></math>", "So x²"),
        ("<pre><div>if a:</div><div>  b</div></pre>", "if a:\n  b"),
    ],
)
def test_inline_markup(texts, page, text):
    assert texts(page) == [text]


def test_headlines_leads_and_questions_are_kept(texts):
    page = "<header><h1>Bikes</h1><p>All year.</p></header><h2><button>Prices</button></h2>"
    page += "<details><summary>When?</summary>Now.</details><dl><dt>Who?<dd>You.</dl>"
    page += "<button>Why?</button>"
    assert texts(page) == ["Bikes", "All year.", "Prices", "When?", "Now.", "Who?", "You.", "Why?"]


def test_items_have_the_numbers_that_are_shown(blocks):
    page = (
        "<ol start=3><li><p>A<p>B<li value=9>C<ol type=a><li>D</ol></ol><ol type=I start=49><li>E"
    )
    assert blocks(page) == [
        ("item_1", "3. A"),
        ("paragraph_1", "B"),
        ("item_1", "9. C"),
        ("item_2", "a. D"),
        ("item_1", "XLIX. E"),
    ]


def test_a_table_for_layout_gives_prose_and_one_of_data_a_table(blocks):
    data = "<table><caption>Fees</caption><tr><td>Day<td><p>4</p><tr><td>Week<td>20</table>"
    assert blocks(f"<table><tr><td><h1>Hire</h1><p>{PROSE}{data}</table>") == [
        ("heading_1", "Hire"),
        ("paragraph", PROSE),
        ("caption", "Fees"),
        ("table", "Day\t4\nWeek\t20"),
    ]


def test_a_text_file_shown_in_pre_is_prose(blocks):
    assert blocks("<pre>" + f"{PROSE}\n\n" * 5) == [("paragraph", PROSE)] * 5


@pytest.mark.parametrize(
    ("mark", "note"),
    [
        ('<sup><a href="#n">1</a></sup>', '<p id=n>Or so. <a href="#r">↩</a></p>'),
        ('<sup>[<a href="#n">1</a>]</sup>', "<p><a name=n></a>Or so.</p>"),
        ('<a href="#n">[1]</a>', "<div id=n><p>Or so.</div>"),
        ('<a role=doc-noteref href="#n">see</a>', "<aside role=doc-footnote>Or so.</aside>"),
        ("<sup>1</sup>", "<p><sup>1</sup> Or so.</p>"),
        ("<span class=sidenote>Or so.</span>", ""),
    ],
)
def test_a_note_leaves_the_body_and_its_mark_is_no_exponent(blocks, mark, note):
    *body, (label, text) = blocks(f"<p id=r>Ten boats{mark} left.</p>{note}<p>None sank.</p>")
    assert body == [("paragraph", "Ten boats left."), ("paragraph", "None sank.")]
    assert (label, text.lstrip("¹ ")) == ("note", "Or so.")


def test_a_link_to_a_section_or_figure_is_no_mark(blocks):
    page = '<p>See step <a href="#s">2</a> (<a href="#s">b</a>).<p id=s>Stir.'
    assert blocks(page) == [("paragraph", "See step 2 (b)."), ("paragraph", "Stir.")]


@pytest.mark.parametrize(
    "furniture",
    [
        f"<nav><ul>{LINKS * 30}</ul></nav>",
        f"<ul>{LINKS}</ul>",
        '<header><a href="/">Courier</a> Since 1900</header><footer>All rights reserved.</footer>',
        f"<aside>{PROSE}</aside>",
        f"<div class=rightSidebar>{PROSE}</div>",
        "<div id=cookie-bar>Diese Seite nutzt Cookies.</div>",
        "<div><p>We use cookies.</p><button>Accept</button></div>",
    ],
)
def test_a_sites_furniture_is_left_out(texts, furniture):
    page = f"{furniture}<article><h1>Library</h1><p>{PROSE}<p>{PROSE}</article>"
    assert texts(page) == ["Library", PROSE, PROSE]


@pytest.mark.parametrize(
    ("part", "text"),
    [
        ("<section id=cookies><h2>Cookies</h2><p>We use cookies.</section>", "We use cookies."),
        ("<div class=cookie-recipe>Bake the cookies.</div>", "Bake the cookies."),
        ("<section id=related-work><h2>Related work</h2><p>None.</section>", "None."),
        (f"<p>Read these:</p><ul>{LINKS}</ul>", "• Weather"),
        (f"<h2>Sources</h2><ul>{LINKS}</ul>", "• Weather"),
        ("<aside>A tip.</aside>", "A tip."),
        ("<blockquote>No.<footer>The mayor</footer></blockquote>", "The mayor"),
    ],
)
def test_text_that_resembles_furniture_is_kept(texts, part, text):
    assert texts(f"<div class=has-sidebar><h1>Library</h1><p>{PROSE}</p>{part}</div>")[-1] == text


@pytest.mark.parametrize(
    ("head", "text", "saved"),
    [
        ("", "“Café”", "utf-8"),
        ("", "“Café”", "utf-16"),
        ("<meta charset=ISO-8859-1>", "“Café”", "cp1252"),
        ("<meta charset=utf-16>", "“Café”", "utf-8"),
        (f"<!--{' ' * 3000}--><meta charset=gb2312>", "镕", "gbk"),
    ],
    ids=["undeclared", "marked", "latin-1", "impossible", "late"],
)
def test_the_encoding_is_the_one_that_a_browser_takes(texts, head, text, saved):
    assert texts(f"{head}<p>{text}".encode(saved)) == [text]


def test_the_users_encoding_wins_and_a_guess_or_loss_is_reported(texts):
    page = "<p>Привет, как дела у вас сегодня".encode("cp1251")
    assert texts(b"<meta charset=utf-8>" + page, encoding="cp1251")[0].startswith("Привет")
    with pytest.warns(UserWarning, match="windows-1251 was guessed"):
        assert texts(page)[0].startswith("Привет")
    with pytest.warns(UserWarning, match="not valid UTF-8"):
        texts(b"<meta charset=utf-8>" + page)


def test_xhtml_may_close_any_tag_and_no_entity_is_expanded(texts):
    page = '<!DOCTYPE html [<!ENTITY e "x">]><html><head><title/><script src="a"/></head>'
    assert texts(f"{page}<p>A<br/><![CDATA[<b>]]> &e;</p></html>", "a.xhtml") == ["A\n<b> &e;"]


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        (b"%PDF-1.4", "a PDF file"),
        ("<p>a" * 1001, "limit of 1,000 tags"),
        ("".join(f"<x{number}>" for number in range(600)), "nested over 512 deep"),
        ("<style>" + "a b{display:none}" * 9000 + "</style>" + "<p>a" * 900, "style rules"),
    ],
    ids=["misnamed", "large", "deep", "styled"],
)
def test_the_cause_of_a_refusal_is_named(texts, monkeypatch, page, cause):
    monkeypatch.setattr(html_tree, "MAX_TAGS", 1000)
    monkeypatch.setattr(html_tree, "MAX_MATCHES", 10**7)
    with pytest.raises(RstError, match=cause):
        texts(page)


def test_the_comments_of_google_docs_are_left_out_and_its_notes_stay(blocks):
    page = '<p>Seen.<sup><a href="#cmnt1" id="cmnt_ref1">[a]</a></sup>'
    page += '<sup><a href="#ftnt1" id="ftnt_ref1">[1]</a></sup></p>'
    page += '<div><p><a href="#ftnt_ref1" id="ftnt1">[1]</a> A note.</p></div>'
    page += '<div><p><a href="#cmnt_ref1" id="cmnt1">[a]</a>Private.</p><p>Also private.</p></div>'
    assert blocks(page) == [("paragraph", "Seen."), ("note", "[1] A note.")]


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ('It is <span class="comment-start" author="A">Private</span>so.', "It is so."),
        ('It is so.<sup class="Inline-Template">[<a href="/a">when?</a>]</sup>', "It is so."),
        ('<i class="material-icons">check_circle</i> It is so.', "It is so."),
        ('<div class="ad-slot">Advertisement</div><p>It is so, we hear.', "It is so, we hear."),
        ("<table><tr><td class=linenos><pre>1</pre><td><pre>x = 2</pre></table>", "x = 2"),
        ('I <img class="emoji" alt="❤"> it.<img alt="A hall">', "I ❤ it."),
        ('<span aria-hidden="true">Seen.</span><span class="sr-only">Heard.</span>', "Seen."),
        ("<b>By Staff</b><time>3 May 2024</time><b>4 min</b>", "By Staff 3 May 2024 4 min"),
        ('The hall.<span class="credit">Photo: Agency</span>', "The hall. Photo: Agency"),
        ('<span class="a">On You</span><span class="b">Tube</span>', "On YouTube"),
        ('<span class="a">os.</span><span class="b">PathLike</span>', "os.PathLike"),
    ],
)
def test_inline_parts_read_as_they_are_shown(texts, page, text):
    assert texts(page) == [text]


def test_the_title_and_lists_of_word_are_found(blocks):
    item = "<p style='mso-list:l0 level{} lfo1'>{}</p>".format
    page = f"<p class=MsoTitle>Plan</p>{item(1, '1. Dig')}{item(2, 'a. Deep')}{item(1, '')}<p>End."
    assert blocks(page) == [
        ("heading_1", "Plan"),
        ("item_1", "1. Dig"),
        ("item_2", "a. Deep"),
        ("paragraph", "End."),
    ]


def test_merged_cells_leave_the_others_in_their_columns(blocks):
    table = """<table><thead><tr><th colspan=2 rowspan=9>Part<th>Price<tbody>
        <tr><td rowspan=2>Seal<td>small<td>3<tr><td>large<td>5<tr><td colspan=999999>All<td>8"""
    rows = ["Part\t\tPrice", "Seal\tsmall\t3", "\tlarge\t5", "All" + "\t" * 50 + "8"]
    assert blocks(f"<p>{PROSE}</p>{table}")[1:] == [("table", "\n".join(rows))]

"""PowerPoint files."""

import pytest
from office_files import blocks, part, record, relationships, texts, zipped

from spacy_rst.errors import RstError
from spacy_rst.formats.documents import archive

pytestmark = pytest.mark.filterwarnings("error")
BULLET = '<a:lvl1pPr><a:buChar char="•"/></a:lvl1pPr>'


def run(text, look=""):
    return f"<a:r><a:rPr {look}/><a:t>{text}</a:t></a:r>"


def p(content, bullet="", level=0):
    runs = content if content.startswith("<") else run(content)
    return f'<a:p><a:pPr lvl="{level}">{bullet}</a:pPr>{runs}</a:p>'


def shape(content, placeholder=None, hidden=0, left=0):
    holder = "" if placeholder is None else f"<p:ph {placeholder}/>"
    return (
        f'<p:sp><p:nvSpPr><p:cNvPr hidden="{hidden}"/><p:nvPr>{holder}</p:nvPr></p:nvSpPr><p:spPr>'
        f'<a:xfrm><a:off x="{left}" y="0"/><a:ext cx="9" cy="9"/></a:xfrm></p:spPr>'
        f"<p:txBody>{content}</p:txBody></p:sp>"
    )


def slide(*shapes, shown=1):
    tree = f"<p:cSld><p:spTree>{''.join(shapes)}</p:spTree></p:cSld>"
    return part("p:sld", tree, attributes=f'show="{shown}"')


@pytest.fixture
def deck(tmp_path):
    def deck(*slides, notes=None):
        """The parts are numbered backwards, since their names say nothing of their order."""
        keys = range(len(slides), 0, -1)
        order = "".join(f'<p:sldId id="9{key}" r:id="r{key}"/>' for key in keys)
        content = f'<p:sldIdLst>{order}</p:sldIdLst><p:sldSz cx="100" cy="100"/>'
        master = f"<p:txStyles><p:bodyStyle>{BULLET}</p:bodyStyle></p:txStyles>"
        plain = "<a:lstStyle><a:lvl1pPr><a:buNone/></a:lvl1pPr></a:lstStyle>"
        points = f"<dgm:ptLst><dgm:pt><dgm:t>{p('Plan')}</dgm:t></dgm:pt></dgm:ptLst>"
        parts = {
            "ppt/presentation.xml": part("p:presentation", content),
            "ppt/_rels/presentation.xml.rels": relationships(
                *((f"r{key}", "slide", f"slides/{key}.xml") for key in keys)
            ),
            "ppt/layout.xml": slide(shape(plain, 'idx="2"')),
            "ppt/_rels/layout.xml.rels": relationships((1, "slideMaster", "master.xml")),
            "ppt/master.xml": part("p:sldMaster", master),
            "ppt/diagram.xml": part("dgm:dataModel", points),
            "ppt/comments.xml": part("p:cmLst", "<p:cm><p:text>Private.</p:text></p:cm>"),
            "ppt/notes.xml": notes or slide(),
        }
        links = {"slideLayout": "layout", "notesSlide": "notes", "diagramData": "diagram"}
        links["comments"] = "comments"
        for key, xml in zip(keys, slides, strict=True):
            parts[f"ppt/slides/{key}.xml"] = xml
            parts[f"ppt/slides/_rels/{key}.xml.rels"] = relationships(
                *((name, kind, f"../{name}.xml") for kind, name in links.items())
            )
        return zipped(tmp_path / "a.pptx", parts)

    return deck


def test_a_slide_is_a_page_with_its_title_first_and_its_notes_last(deck):
    title = shape(p(run("Our") + "<a:br/>" + run("mill")), 'type="title"')
    notes = slide(shape(p("Say why."), 'type="body"'), shape(p("1"), 'type="sldNum"'))
    slides = (
        slide(shape(p("Text.")), title),
        slide(shape(p("No.")), shown=0),
        slide(shape(p("End."))),
    )
    path = deck(*slides, notes=notes)
    assert blocks(path) == [
        ("heading_1", "Our mill"),
        ("paragraph", "Text."),
        ("paragraph", "End."),
        *[("note", "Say why.")] * 2,
    ]
    assert [page["page"] for page in record(path)["pages"]] == [1, 3, 1, 3]


def test_what_the_audience_does_not_see_stays_out(deck):
    runs = run("10") + run("6", 'baseline="30000"') + run("0", 'strike="sngStrike"')
    both = f"<mc:Choice>{shape(p(runs))}</mc:Choice><mc:Fallback>{shape(p('106'))}</mc:Fallback>"
    unseen = (
        shape(p("Hidden"), hidden=1),
        shape(p("Aside"), left=200),
        shape(p("Ltd"), 'type="ftr"'),
    )
    group = f"<p:grpSp><mc:AlternateContent>{both}</mc:AlternateContent></p:grpSp>"
    assert texts(blocks(deck(slide(*unseen, group)))) == ["10⁶"]


def test_bullets_are_inherited_and_numbers_counted(deck):
    digits, letters = (
        '<a:buAutoNum type="arabicPeriod" startAt="3"/>',
        '<a:buAutoNum type="alphaLcParenR"/>',
    )
    steps = p("c", digits) + p("d", letters, 1) + p("e", digits) + p("f", letters, 1)
    shapes = shape(p("a"), 'idx="1"'), shape(p("b"), 'idx="2"'), shape(steps)
    assert blocks(deck(slide(*shapes))) == [
        ("item_1", "• a"),
        ("paragraph", "b"),
        ("item_1", "3. c"),
        ("item_2", "a) d"),
        ("item_1", "4. e"),
        ("item_2", "a) f"),
    ]


def test_tables_and_diagrams(deck):
    cells = "".join(f"<a:tc><a:txBody>{p(text)}</a:txBody></a:tc>" for text in "ab")
    content = f'<a:tbl>{f"<a:tr>{cells}</a:tr>" * 2}</a:tbl><dgm:relIds r:dm="diagram"/>'
    found = blocks(deck(slide(f"<p:graphicFrame>{content}</p:graphicFrame>")))
    assert found == [("table", "a\tb\na\tb"), ("paragraph", "Plan")]


def test_a_damaged_slide_is_named_and_the_rest_is_read(deck):
    with pytest.warns(UserWarning, match="slide 1: it is left out"):
        assert texts(blocks(deck("<p:sld", slide(shape(p("Kept.")))))) == ["Kept."]


def test_a_slide_past_the_limit_refuses_the_file(deck, monkeypatch):
    monkeypatch.setattr(archive, "MAX_UNPACKED", 10_000)
    with pytest.raises(RstError, match="more than the limit"):
        blocks(deck(slide(shape(p("x" * 10_000)))))

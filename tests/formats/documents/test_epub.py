"""EPUB books give their pages in reading order."""

from zipfile import ZipFile

import pytest

from spacy_rst import RstError
from spacy_rst.formats.documents.kinds import read_document
from spacy_rst.formats.source import Source

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def page(body):
    return (
        '<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"><head><title/>'
        f'<link rel="stylesheet" href="../a.css"/></head><body>{body}</body></html>'
    )


def encryption(name):
    return {"META-INF/encryption.xml": f'<encryption><CipherReference URI="{name}"/></encryption>'}


@pytest.fixture
def book(tmp_path):
    def read(pages, others=()):
        """Each page is a name with its contents, or with None if the archive lacks it."""
        items = "".join(
            f'<item id="{name}" href="text/{name.replace(" ", "%20")}" '
            'media-type="application/xhtml+xml"/>'
            for name in sorted(pages)
        )
        spine = "".join(f'<itemref idref="{name}"/>' for name in [*pages, *pages])
        parts = {
            "META-INF/container.xml": '<container><rootfile full-path="b/b.opf"/></container>',
            "b/b.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
            **{f"b/text/{name}": pages[name] for name in sorted(pages)},
            **dict(others),
        }
        with ZipFile(path := tmp_path / "a.epub", "w") as archive:
            for name, content in parts.items():
                if content is not None:
                    archive.writestr(name, content)
        found = read_document(Source(path), ".epub")
        return [(b["label"], found["text"][b["start"] : b["end"]]) for b in found["blocks"]]

    return read


def test_pages_come_once_in_the_order_of_the_spine(book):
    pages = {"z 1": page("<h1>Café</h1>"), "toc": page("<nav>Café</nav>"), "a": page("<p>End</p>")}
    assert book(pages) == [("heading_1", "Café"), ("paragraph", "End")]


def test_the_books_styles_and_page_numbers_hide_text(book):
    body = '<p>A <span epub:type="pagebreak">7</span>long <b class="x">x</b><a id="p"/>day.</p>'
    sheet = {"b/a.css": "@media all { .x { display: none } }"}
    assert book({"a": page(body)}, sheet) == [("paragraph", "A long day.")]


def test_notes_go_to_the_end_from_any_page(book):
    first = (
        '<p>One<a epub:type="noteref" href="#n">1</a> and two<a href="c#m"><sup>2</sup></a>.</p>'
    )
    first += '<aside epub:type="footnote" id="n">First.</aside>'
    pages = {"a": page(first), "b": page('<p id="m">More.</p>'), "c": page('<p id="m">Second.</p>')}
    assert book(pages) == [
        ("paragraph", "One and two."),
        ("paragraph", "More."),
        ("note", "First."),
        ("note", "Second."),
    ]


@pytest.mark.parametrize("content", [None, b"\x93\x01\x02"])
def test_a_lost_page_is_named_and_the_rest_is_read(book, content):
    with pytest.warns(UserWarning, match="b/text/a: this page is missing or damaged"):
        assert book({"a": content, "b": page("End")}) == [("paragraph", "End")]


@pytest.mark.parametrize("others", [encryption("b/text/a"), {"rights.xml": "<kdrm/>"}])
def test_drm_is_named(book, others):
    with pytest.raises(RstError, match="DRM"):
        book({"a": b"\x93\x01\x02"}, others)


def test_an_encrypted_font_is_no_drm(book):
    assert book({"a": page("End")}, encryption("b/a.otf")) == [("paragraph", "End")]


def test_another_archive_is_refused(book):
    with pytest.raises(RstError, match="ZIP archive of other files"):
        book({}, {"META-INF/container.xml": None})

"""Documents that are ZIP archives: the limit, and files that are not what their names say."""

import struct
import tracemalloc
from zipfile import ZIP_BZIP2

import pytest
from office_files import record, relationships, zipped

from spacy_rst.errors import RstError
from spacy_rst.formats.documents import archive

MAIN = "word/document.xml"
OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)
SLIDES = {
    "_rels/.rels": relationships((1, "officeDocument", "ppt/presentation.xml")),
    "ppt/presentation.xml": "<presentation/>",
}
SHEET = {"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": "<a/>"}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.docx", OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "it is encrypted"),
        ("a.odt", {"META-INF/manifest.xml": "<encryption-data/>"}, "it is encrypted"),
        ("a.pptx", OLD_OFFICE, "an Office file of the older kind"),
        ("a.docx", b"", "the file is empty"),
        ("a.docx", b"PK\x03\x04\x14", "cut short"),
        ("a.docx", b"%PDF-1.4", "a PDF file. Name it .pdf"),
        ("a.docx", b"{\\rtf1 x}", "an RTF file"),
        ("a.docx", b"<!-- x -->\n<HTML>", "this is HTML"),
        ("a.rtf", b"We left.", "plain text"),
        ("a.docx", SLIDES, "a PowerPoint file. Name it .pptx"),
        ("a.odt", SHEET, "an OpenDocument spreadsheet"),
        *((name, {MAIN: "<document/>"}, "a Word file") for name in ("a.odt", "a.pptx", "a.rtf")),
        ("a.docx", {"a.txt": "x"}, "a ZIP archive of other files"),
        ("a.docx", {MAIN: "<document>"}, f"{MAIN}: this part of the file is damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_cause_is_named(tmp_path, name, content, cause):
    path = tmp_path / name
    zipped(path, content) if isinstance(content, dict) else path.write_bytes(content)
    with pytest.raises(RstError, match=cause):
        record(path)


def patched(path, offset, value):
    """Change a field of the first entry in an archive's directory."""
    data = bytearray(path.read_bytes())
    struct.pack_into("<I" if value > 1 else "<H", data, data.index(b"PK\x01\x02") + offset, value)
    path.write_bytes(data)
    return path


def test_a_zip_password_and_an_unusual_method_are_named(tmp_path):
    with pytest.raises(RstError, match="it is encrypted"):
        record(patched(zipped(tmp_path / "a.docx", {MAIN: "<document/>"}), 8, 1))
    with pytest.raises(RstError, match="unusual method"):
        record(zipped(tmp_path / "a.docx", {MAIN: "<document/>"}, ZIP_BZIP2))


@pytest.mark.parametrize(("size", "cause"), [(10**9, "limit of 50 MB"), (100, "damaged")])
def test_neither_a_large_size_nor_a_false_one_is_unpacked(tmp_path, size, cause):
    path = patched(zipped(tmp_path / "a.docx", {MAIN: bytes(20_000_000)}), 24, size)
    tracemalloc.start()
    try:
        with pytest.raises(RstError, match=cause):
            record(path)
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()


def test_too_many_tags_are_refused_before_they_are_parsed(tmp_path):
    with pytest.raises(RstError, match="3,000,000 tags"):
        record(zipped(tmp_path / "a.docx", {MAIN: "<a/>" * (archive.MAX_MARKUP + 1)}))

"""The links, emphasis and marks of notes that documents keep beside their text."""

import pytest
from office_files import part, record, zipped
from spacy.lang.en import English

from spacy_rst.errors import RstError
from spacy_rst.formats.jsonl import doc_from_json

EXPECTED = [
    ("strong", "Wait", None),
    ("note_mark", "t", "1"),
    ("link", "the ebb", "https://x.test/a"),
    ("em", "ebb", None),
    ("note", "A", "1"),
]


def marks(path):
    found = record(path)
    text = found["text"]
    return [(m["kind"], text[m["start"] : m["end"]], m.get("value")) for m in found["formatting"]]


def test_rtf(tmp_path):
    (path := tmp_path / "a.rtf").write_text(
        r"{\rtf1 {\b Wait}\chftn{\footnote An hour.} for "
        r'{\field{\*\fldinst HYPERLINK "https://x.test/a"}{\fldrslt the {\i ebb}}} now.\par}'
    )
    assert marks(path) == EXPECTED


def test_open_document(tmp_path):
    names = {name: f"urn:oasis:names:tc:opendocument:xmlns:{name}:1.0" for name in "ostfx"}
    styles = "".join(
        f'<s:style s:name="{name}" s:family="text"><s:text-properties f:{look}/></s:style>'
        for name, look in (("b", 'font-weight="bold"'), ("i", 'font-style="italic"'))
    )
    content = (
        f"<o:automatic-styles>{styles}</o:automatic-styles><o:body><o:text><t:p>"
        '<t:span t:style-name="b">Wait</t:span><t:note><t:note-body><t:p>An hour.</t:p>'
        '</t:note-body></t:note> for <t:a x:href="https://x.test/a">the '
        '<t:span t:style-name="i">ebb</t:span></t:a> now.</t:p></o:text></o:body>'
    )
    parts = {"content.xml": part("o:document-content", content, names)}
    assert marks(zipped(tmp_path / "a.odt", parts)) == EXPECTED


def test_marks_hold_through_markers_spaces_exponents_and_invisible_characters(tmp_path):
    (path := tmp_path / "a.html").write_text(
        "<ol><li>a&shy;b \n <b>c&#8203;d</b> e<sup>x+1</sup> <i>f<br><br>g</i> h</ol>"
    )
    assert marks(path) == [("strong", "cd", None), ("em", "f", None), ("em", "g", None)]


@pytest.mark.parametrize("fault", [{"kind": "script"}, {"value": 1}, {"end": 99}])
def test_faulty_formatting_in_json_is_refused(fault):
    mark = {"start": 0, "end": 1, "kind": "link"} | fault
    document = {"format": "spacy-rst", "version": 3, "text": "a b", "formatting": [mark]}
    with pytest.raises(RstError, match="formatting"):
        doc_from_json(document, English())

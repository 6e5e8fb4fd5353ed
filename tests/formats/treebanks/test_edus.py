import warnings

import spacy

from spacy_rst import read, write


def test_paragraphs_are_written_as_blank_lines(tmp_path):
    doc = spacy.blank("en")("Rain\n\nIt poured, so we left.")
    doc._.edus = [doc[:1], doc[2:5], doc[5:]]
    with warnings.catch_warnings(action="error"):
        write(doc, path := tmp_path / "a.edus")
    assert path.read_text() == "Rain\n\nIt poured,\nso we left.\n"
    assert read(path)[0].text == doc.text

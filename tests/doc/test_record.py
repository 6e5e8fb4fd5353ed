import json
import pickle

import pytest
import toy
from spacy.tokens.underscore import Underscore
from toy_layer import MOODS

import spacy_rst
from spacy_rst import RstError
from spacy_rst.doc import record
from spacy_rst.doc.annotations import get_meta
from spacy_rst.doc.versions import Versions


@pytest.fixture
def doc():
    doc = toy.gold_docs()[0]
    MOODS.set(doc, {"wet", "late"})
    return doc


@pytest.mark.parametrize("extension", ["spacy", "json", "jsonl"])
def test_a_new_layer_is_stored(doc, extension, tmp_path, recwarn):
    spacy_rst.write(doc, tmp_path / f"a.{extension}")
    assert MOODS.get(*spacy_rst.read(tmp_path / f"a.{extension}")) == {"wet", "late"}
    assert not recwarn.list


def test_a_format_that_drops_it_says_so(doc, tmp_path):
    with pytest.warns(UserWarning, match="Dropped in this conversion: .*moods"):
        spacy_rst.write(doc, tmp_path / "a.dis")


def test_it_goes_with_what_it_stands_on_and_nothing_else(doc):
    doc._.rst_tree, doc._.edus = None, doc._.edus
    assert MOODS.get(doc) == {"wet", "late"}
    doc._.edus = [doc[:]]
    assert (MOODS.get(doc), len(doc._.connectives)) == (None, 2)


def test_a_field_of_its_name_in_older_json_stays_the_users(tmp_path):
    old = {"format": "spacy-rst", "version": 1, "text": "Hi.", "moods": 3}
    (tmp_path / "a.json").write_text(json.dumps(old))
    [doc] = spacy_rst.read(tmp_path / "a.json")
    assert (MOODS.get(doc), get_meta(doc)["moods"]) == (None, 3)


def test_an_older_record_is_upgraded(doc, monkeypatch):
    louder = Versions("It", (lambda old: {**old, "moods": [m.upper() for m in old["moods"]]},))
    monkeypatch.setattr(record, "VERSIONS", louder)
    doc._.connectives = None
    assert MOODS.get(doc) == {"WET", "LATE"}
    assert doc.spans[record.RECORD_KEY].attrs["version"] == 2


def test_each_upgrade_runs_once_and_only_newer_data_is_refused():
    versions = Versions("It", tuple(lambda old, s=s: {**old, "x": old["x"] + s} for s in "ab"))
    assert [versions.upgraded({"version": n, "x": ""})["x"] for n in (1, 2, 3)] == ["ab", "b", ""]
    with pytest.raises(RstError, match=r"version 4.*Upgrade"):
        versions.upgraded({"version": 4})
    with pytest.raises(RstError, match='no valid "version"'):
        versions.upgraded({})


def test_the_extensions_reach_a_process_that_is_not_forked():
    """With `n_process`, spaCy pickles them on Windows, macOS and Python 3.14."""
    _, of_spans, of_docs = pickle.loads(pickle.dumps(Underscore.get_state()))
    assert "headings" in of_spans and "rst_tree" in of_docs

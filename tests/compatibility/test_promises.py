"""Programs written against a release keep working, and what they stored still opens.

Each `stored-N` folder was written by a release. Add one when a format changes; never edit one.
"""

import shutil
from pathlib import Path

import pytest
import spacy
import srsly
import toy
from spacy.tokens import Doc, DocBin
from surface import public_surface

import spacy_rst

HERE = Path(__file__).parent
RELEASED = (HERE / "surface.txt").read_text().splitlines()

stored = pytest.mark.parametrize("folder", sorted(HERE.glob("stored-*")), ids=lambda p: p.name)


def contents(doc):
    return {
        "text": doc.text,
        "sentences": [sentence.text for sentence in doc.sents],
        "connectives": [span.text for span in doc._.connectives],
        "tree": [[n.role, n.relation, n.span.text, n.score] for n in doc._.rst_tree.walk()],
    }


def test_every_released_name_and_argument_is_still_there():
    assert set(RELEASED) - set(public_surface()) == set()


def test_the_surface_grows_only_on_purpose():
    """If you mean to add these, add their lines to surface.txt. New arguments are optional."""
    assert set(public_surface()) - set(RELEASED) == set()


@stored
def test_stored_docs_open_whole(folder):
    vocab = spacy.blank("en").vocab
    docs = [
        Doc(vocab).from_disk(folder / "doc.bin"),
        *DocBin().from_disk(folder / "doc.spacy").get_docs(vocab),
        *spacy_rst.read(folder / "doc.json"),
    ]
    assert [contents(doc) for doc in docs] == [srsly.read_json(folder / "expected.json")] * 3


@stored
@pytest.mark.parametrize("name", ["trained", "ready_made"])
def test_stored_pipelines_still_parse(folder, name, tmp_path):
    shutil.unpack_archive(folder / f"{name}.zip", tmp_path)
    found = spacy.load(tmp_path).pipe(toy.TEXTS)
    assert [toy.outline(doc) for doc in found] == [toy.outline(doc) for doc in toy.gold_docs()]

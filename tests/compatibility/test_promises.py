"""Programs written against a release keep working, and what they stored still opens.

Each `stored-N` folder was written by an earlier version, `stored-2` by commit 2dc1997. Add one when
a format changes; never edit one.
"""

import json
import shutil
from pathlib import Path

import pytest
import spacy
import toy
from spacy.tokens import Doc, DocBin
from surface import public_surface

import spacy_rst
from spacy_rst.doc.annotations import get_meta

HERE = Path(__file__).parent
RELEASED = (HERE / "surface.txt").read_text().splitlines()

stored = pytest.mark.parametrize("folder", sorted(HERE.glob("stored-*")), ids=lambda p: p.name)


def contents(doc):
    return {
        "text": doc.text,
        "sentences": [sentence.text for sentence in doc.sents],
        "connectives": [span.text for span in doc._.connectives],
        "tree": [[n.role, n.relation, n.span.text, n.score] for n in doc._.rst_tree.walk()],
        "meta": get_meta(doc),
        "blocks": [[block.label_, block.text] for block in doc._.blocks],
        "secondary_edges": [
            [edge.source.span.text, edge.target.span.text, edge.relation]
            for edge in doc._.secondary_edges
        ],
        "signals": [
            [signal.type, signal.subtype, [span.text for span in signal.tokens], signal.status]
            for signal in doc._.signals
        ],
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
    # Older folders list fewer layers. srsly would read a score's last digit inexactly.
    expected = json.loads((folder / "expected.json").read_bytes())
    assert [{key: contents(doc)[key] for key in expected} for doc in docs] == [expected] * 3


@stored
@pytest.mark.parametrize("name", ["trained", "ready_made"])
def test_stored_pipelines_still_parse(folder, name, tmp_path):
    shutil.unpack_archive(folder / f"{name}.zip", tmp_path)
    docs = spacy.load(tmp_path).pipe(toy.TEXTS)
    assert [toy.outline(doc) for doc in docs] == [toy.outline(doc) for doc in toy.gold_docs()]

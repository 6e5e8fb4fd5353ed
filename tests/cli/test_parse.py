"""`parse` with the bundled model. tests/corpus covers the command with a quicker stand-in."""

import json

from strategies import doc_from

from spacy_rst import read, write
from spacy_rst.cli.parse import parse
from spacy_rst.jobs import models

TEXTS = [
    "We stayed in because it rained. Later, when the sun came out, we went for a walk.",
    "x" * 5000,
    "no punctuation at all " * 20,
    "Yes 👩‍🔧 \x1b[2J and\x00 <b>no</b>\t\r\n",
]


def test_awkward_texts_get_trees_and_given_edus_are_kept(tmp_path, monkeypatch):
    lines = [json.dumps({"id": number, "text": text}) for number, text in enumerate(TEXTS)]
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.jsonl").write_text("\n".join(lines))
    write(doc_from("[N:old We] [N:old left because it rained]"), tmp_path / "in/b.dis")
    with monkeypatch.context() as patch:
        patch.setattr(models, "LASTING_STRINGS", 0)  # as late in a long run
        parse([tmp_path / "in"], output=tmp_path / "late.jsonl")
    parse([tmp_path / "in"], output=tmp_path / "early.jsonl")

    assert (tmp_path / "late.jsonl").read_bytes() == (tmp_path / "early.jsonl").read_bytes()
    *docs, given = read(tmp_path / "early.jsonl")
    assert [doc.text for doc in docs] == TEXTS
    assert [doc._.rst_tree.span.text for doc in docs] == [text.strip() for text in TEXTS]
    assert [edu.text for edu in given._.edus] == ["We", "left because it rained"]
    assert "old" not in {node.relation for node in given._.rst_tree.walk()}

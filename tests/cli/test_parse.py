"""`parse` with the bundled model. tests/batch covers the command with a quicker stand-in."""

import json

from strategies import brackets_of, doc_from

from spacy_rst import read, write
from spacy_rst.batch import models
from spacy_rst.cli.parse import parse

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
        patch.setattr(models, "MAX_PERMANENT_STRINGS", 0)  # as late in a long run
        parse([tmp_path / "in"], output=tmp_path / "late.jsonl", model=None)
    parse([tmp_path / "in"], output=tmp_path / "early.jsonl", model=None)

    assert (tmp_path / "late.jsonl").read_bytes() == (tmp_path / "early.jsonl").read_bytes()
    *docs, given = read(tmp_path / "early.jsonl")
    assert [doc.text for doc in docs] == TEXTS
    assert [doc._.rst_tree.span.text for doc in docs] == [text.strip() for text in TEXTS]
    assert [edu.text for edu in given._.edus] == ["We", "left because it rained"]
    assert "old" not in {node.relation for node in given._.rst_tree.walk()}


def test_a_partial_tree_is_finished(tmp_path, capsys):
    done = "[S:topic-question We left] [N:span because it rained.]"
    write(doc_from(f"[N:unattached {done}] [N:unattached It was cold.]"), tmp_path / "a.rs3")
    parse([tmp_path / "a.rs3"], output=tmp_path / "b.json", keep_tree=True)
    tree = read(tmp_path / "b.json")[0]._.rst_tree
    assert done in brackets_of(tree)
    assert "unattached" not in brackets_of(tree)
    assert not capsys.readouterr().err


def test_the_inputs_labels_are_kept_with_a_notice_or_predicted_afresh(tmp_path, capsys):
    doc = doc_from("[N:list We] [N:list left because it rained . It was cold .]")
    doc._.connectives = [doc[:1]]
    doc[1].is_sent_start = True
    write([doc, doc], gold := tmp_path / "gold.jsonl")

    def labels(**options):
        parse([gold], output=tmp_path / "out.jsonl", **options)
        doc = read(tmp_path / "out.jsonl")[0]
        return [next(iter(spans)).text for spans in (doc.sents, doc._.edus, doc._.connectives)]

    assert labels() == ["We", "We", "We"]
    assert capsys.readouterr().err.count("kept: sentences, EDUs, connectives") == 1
    assert labels(overwrite=True) == ["We left because it rained .", "We left", "because"]
    assert not capsys.readouterr().err

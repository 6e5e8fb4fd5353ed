"""The corpus reader's `drop_punctuation`."""

from random import Random

import pytest
import toy
from spacy.util import fix_random_seed, registry

from spacy_rst.training.corpora import augmentation
from spacy_rst.training.corpora.rewriting import rewritten


def roughened(doc, monkeypatch, dictated, seed=0):
    monkeypatch.setattr(augmentation, "DICTATED", dictated)
    return rewritten(doc, augmentation.punctuation_deletions(doc, Random(seed)), toy.ENGLISH)


def test_dictation_keeps_every_unit_and_no_punctuation(monkeypatch):
    doc = toy.gold_doc(
        "It's late (|we said), |*so we left. |Well-known—no?", ". . NS:a . NS:b . NS:c"
    )
    rough = roughened(doc, monkeypatch, 1)
    edus = [edu.text.split() for edu in rough._.edus]
    assert edus == [["It's", "late"], ["we", "said"], ["so", "we", "left"], ["Well", "known", "no"]]
    assert [sentence[0].text for sentence in rough.sents] == ["It", "Well"]
    assert [span.text for span in rough._.connectives] == ["so"]
    assert [node[:2] for node in toy.outline(rough)] == [node[:2] for node in toy.outline(doc)]


def test_a_chat_loses_only_final_stops(monkeypatch):
    doc = toy.gold_doc("Dr. Lee, 3.5 m. |Well... |We left.", ". . NS:a . NS:b")
    texts = {roughened(doc, monkeypatch, 0, seed).text for seed in range(20)}
    assert "Dr. Lee, 3.5 m Well... We left" in texts
    assert all(text.startswith("Dr. Lee, 3.5 m") and "Well..." in text for text in texts)


@pytest.mark.parametrize("share", [0, 1])
def test_the_reader_shows_rough_text_with_its_gold(toy_gold, share):
    fix_random_seed(0)
    reader = registry.readers.get("spacy_rst.Corpus.v1")
    corpus = reader(toy_gold / "train.spacy", drop_punctuation=share)
    examples = [example for _ in range(5) for example in corpus(toy.ENGLISH)]
    assert all(e.predicted.text.lower() == e.reference.text.lower() for e in examples)
    dictated = [e for e in examples if e.predicted.text.islower() and "." not in e.predicted.text]
    assert bool(dictated) == bool(share)

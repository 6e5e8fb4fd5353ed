import numpy
import pytest
import spacy
from spacy.tokens import Doc
from spacy.util import registry

import spacy_rst_plugin  # noqa: F401
from spacy_rst import RstError
from spacy_rst.doc.words import Words
from spacy_rst.evaluation.word_labels import f_score
from spacy_rst.ml.gumdrop.features import Features
from spacy_rst.ml.gumdrop.metalearners import METALEARNERS
from spacy_rst.pipeline.stacking import TAGS, unlabelled, with_syntax
from spacy_rst.pipeline.tasks import TASKS


def member(name, **settings):
    return registry.misc.get(f"spacy_rst.{name}Member.v1")(**settings)


def labelled(docs, factory):
    inputs = [unlabelled(d, TAGS) if "sentencer" in factory else with_syntax(d) for d in docs]
    features = [Features(Words.of(doc)) for doc in inputs]
    return features, [TASKS[factory].gold(Words.of(doc), doc) for doc in docs]


def plain(text):
    return Features(Words.of(Doc(spacy.vocab.Vocab(), words=text.split())))


@pytest.mark.parametrize(
    ("name", "settings", "factory"),
    [
        ("Logistic", {}, "ensemble_sentencer"),
        ("MLP", {}, "ensemble_sentencer"),
        ("ParagraphStarts", {}, "ensemble_sentencer"),
        ("Punkt", {}, "ensemble_sentencer"),
        ("Subtree", {"rounds": 20}, "edu_segmenter"),
        ("BiLSTM", {}, "edu_segmenter"),
        ("BiLSTM", {"best_paths": 5}, "connective_tagger"),
        ("Frequency", {}, "connective_tagger"),
    ],
)
def test_a_member_learns_and_is_the_same_after_saving(toy, name, settings, factory):
    trained, loaded = member(name, **settings), member(name, **settings)
    trained.fit(*labelled(toy("train"), factory), TASKS[factory].label_count)
    loaded.from_bytes(trained.to_bytes())
    docs, gold = labelled(toy("dev"), factory)
    n_labels = TASKS[factory].label_count
    assert f_score(gold, [trained.predict(doc)[:, :n_labels].argmax(1) for doc in docs]) > 0.9
    assert numpy.array_equal(trained.predict(docs[0]), loaded.predict(docs[0]))


def test_the_counter_counts_a_sentences_edus(toy):
    counter = member("Counter")
    counter.fit(*labelled(toy("train"), "edu_segmenter"), 2)
    (doc, *_), (gold, *_) = labelled(toy("dev"), "edu_segmenter")
    counts = counter.predict(doc)[:, 2]
    for sentence in doc.sentences():
        assert counts[sentence] == pytest.approx(gold[sentence].sum(), abs=0.1)


def test_the_frequency_detector_reports_the_longest_phrase():
    detector = member("Frequency")
    detector.fit([plain("as if a as b as c as d")], [numpy.array([1, 2, 0, 1, 0, 0, 0, 0, 0])], 3)
    rows = detector.predict(plain("As if as"))
    assert rows.tolist() == [[0, 1, 0, 1, 2], [0, 0, 1, 1, 2], [0.75, 0.25, 0, 1, 1]]


def test_paragraph_starts_come_from_raw_text(tmp_path):
    lines = ["History"] * 12 + ["Rare"] * 10 + ["The cat saw The Who and The Jam. History"] * 12
    (tmp_path / "wiki.txt").write_text("\r\n".join(lines), encoding="utf-8-sig")
    starts = member("ParagraphStarts", text=str(tmp_path / "wiki.txt"))
    starts.fit([], [], 2)
    assert starts.predict(plain("History Rare The"))[:, 1:].tolist() == [[1, 12], [0, 0], [0, 0]]


def test_word_vectors_reach_words_that_training_never_saw():
    nlp, rng = spacy.blank("xx"), numpy.random.default_rng(0)
    kinds = rng.integers(2, size=700)
    for number, kind in enumerate(kinds):
        nlp.vocab.set_vector(f"w{number}", numpy.eye(2, dtype="f")[kind])
    words = [f"w{number}" for number in range(700)]
    seen, new = (Features(Words.of(Doc(nlp.vocab, part))) for part in (words[:600], words[600:]))
    network = member("MLP", windows=[1])
    network.fit([seen], [kinds[:600]], 2)
    assert network.predict(new).argmax(1).tolist() == kinds[600:].tolist()
    with pytest.raises(RstError, match="word vectors of width 2"):
        network.predict(plain("w1"))


@pytest.mark.parametrize("labels", [[0, 1], [0, 1, 2], [0, 1, 1]])
@pytest.mark.parametrize("name", METALEARNERS)
def test_a_metalearner_is_its_librarys_model_and_survives_saving(name, labels):
    table = numpy.random.default_rng(0).normal(size=(200, 5)).astype("f")
    gold = numpy.array(labels)[table[:, : len(labels)].argmax(1)]
    trained, loaded = METALEARNERS[name](), METALEARNERS[name]()
    trained.fit(table, gold, len(labels))
    loaded.from_bytes(trained.to_bytes())
    probabilities = loaded.predict(table)
    assert numpy.array_equal(probabilities, trained.predict(table))
    assert (probabilities.argmax(1) == gold).mean() > 0.75
    if name != "xgboost":
        expected = trained._fitted(table, gold).predict_proba(table)
        assert probabilities[:, : expected.shape[1]] == pytest.approx(expected, abs=1e-5)

"""What a teacher leaves on silver documents, and how a student's examples are varied."""

from random import Random

import numpy
import pytest
import spacy
import torch
import toy
from hypothesis import given
from hypothesis import strategies as st
from scripted import Scripted

from spacy_rst.doc.teacher_layers import TEACHER_PROBABILITIES, TEACHER_VECTORS
from spacy_rst.doc.words import Words
from spacy_rst.ml.encoder.distillation import WEIGHT, feature_distillation_gradient, teacher_vectors
from spacy_rst.ml.parser.distillation import TEMPERATURE, distillation_loss, record_probabilities
from spacy_rst.ml.parser.labels import Labels
from spacy_rst.ml.parser.sections import headings
from spacy_rst.training.corpora.augmentation import heading_deletions, noise_edits
from spacy_rst.training.corpora.rewriting import rewritten
from spacy_rst.training.distillation import label_with_teacher
from spacy_rst_plugin.training import create_corpus

LABELS = Labels(["NN:list", "NS:cause", "NS:means", "SN:condition"])
SECTIONS = [
    f"A walk\n\n{toy.TEXTS[0]}",
    f"The shop\n\n{toy.TEXTS[1]}",
    f'The bus\n\n{toy.TEXTS[2]} "We left," the professor said.',
]


@pytest.fixture(scope="module")
def silver(toy_model):
    nlp = spacy.load(toy_model)
    (doc,) = label_with_teacher(nlp, [nlp.make_doc("\n\n".join(SECTIONS))])
    return doc


def test_titles_list_items_and_last_lines_are_no_headings():
    prose = toy.TEXTS[0]
    blocks = [
        "Title",
        prose,
        "Part one",
        prose,
        "Eggs",
        "Milk",
        "Tea",
        prose,
        "• Item",
        prose,
        "End",
    ]
    assert [span.text for span in headings(toy.ENGLISH("\n\n".join(blocks)))] == ["Part one"]


def test_a_section_is_a_subtree_under_its_heading(silver):
    nodes = {node.span.text: node for node in silver._.rst_tree.walk()}
    for section in SECTIONS[1:]:
        heading, _ = nodes[section].children
        assert (heading.role, heading.span.text) == ("satellite", section.partition("\n")[0])


def test_without_its_heading_a_section_stays_a_subtree(silver):
    hidden = rewritten(silver, heading_deletions(silver), toy.ENGLISH)
    bodies = [section.partition("\n\n")[2] for section in SECTIONS[1:]]
    assert hidden.text == "\n\n".join([SECTIONS[0], *bodies])
    assert {node.span.text for node in hidden._.rst_tree.walk()} >= set(bodies)
    offsets = numpy.array([edu.start_char for edu in hidden._.edus])
    foci = TEACHER_PROBABILITIES.get(hidden).with_edu_numbers(offsets).foci
    assert 0 < len(foci) < len(TEACHER_PROBABILITIES.get(silver).foci)
    assert (numpy.diff(foci[:, :3]) > 0).all()
    assert TEACHER_VECTORS.get(hidden).offsets.tolist() == Words.of(hidden).offsets.tolist()


@given(st.integers(0, 999))
def test_noise_keeps_the_tree_and_the_words_of_each_edu(silver, seed):
    def letters(spans):
        texts = (span.text.lower().replace("professor", "prof") for span in spans)
        return ["".join(filter(str.isalpha, text)) for text in texts]

    noisy = rewritten(silver, noise_edits(silver, Random(seed)), toy.ENGLISH)
    assert letters(noisy._.edus) == letters(silver._.edus)
    assert [c.text for c in noisy._.connectives] == [c.text for c in silver._.connectives]
    assert [row[:2] for row in toy.outline(noisy)] == [row[:2] for row in toy.outline(silver)]


def test_the_reader_varies_examples_only_when_asked(silver, tmp_path):
    def predicted(**settings):
        path = toy.write_gold(tmp_path, [silver] * 8) / "train.spacy"
        return [e.predicted for e in create_corpus(path, **settings)(toy.ENGLISH)]

    assert {(doc.text, TEACHER_VECTORS.get(doc)) for doc in predicted()} == {(silver.text, None)}
    assert not any("The shop" in doc.text for doc in predicted(hide_headings=1))
    assert any(doc.text != silver.text for doc in predicted(add_noise=1))
    assert all(TEACHER_VECTORS.get(doc) for doc in predicted(imitate=True))


def test_the_distillation_loss_is_least_at_the_teachers_own_tempered_logits():
    def slope(scale):
        student = Scripted([4], actions=actions * scale, relations=relations * scale)
        distillation_loss(student, teacher.with_edu_numbers(offsets[:-1]), LABELS).backward()
        return student.logits.grad.abs().max()

    actions, relations, offsets = numpy.r_[1, 0, 2, -1], numpy.r_[0, 1, 3, 2], numpy.arange(5) * 9
    (teacher,) = record_probabilities(Scripted([4], actions, relations), LABELS, [[]], [offsets])
    assert teacher.probabilities.sum(axis=1) == pytest.approx(1, abs=0.01)
    assert slope(1 / TEMPERATURE) < 0.01 < slope(1)


def test_a_label_that_the_student_lacks_teaches_its_nuclearity():
    offsets = numpy.arange(3)
    (teacher,) = record_probabilities(
        Scripted([2], (0, 0, 9, 0), (0, 0, 9, 0)), LABELS, [[]], [offsets]
    )
    student = Scripted([2], relations=(0, 0))
    distillation_loss(student, teacher, Labels(["NN:list", "NS:other"])).backward()
    assert student.logits.grad.argmin() == 2
    assert not student.logits.grad[4:].any()


def test_feature_distillation_draws_vectors_towards_the_teachers_geometry():
    torch.manual_seed(0)
    doc = toy.ENGLISH(" ".join(toy.TEXTS))
    words, teacher = Words.of(doc), torch.randn(len(doc), 3).repeat(1, 4)
    student = torch.randn(len(doc), 3)
    assert feature_distillation_gradient(words, student) == 0
    TEACHER_VECTORS.set(doc, teacher_vectors(words, teacher))
    for _ in range(200):
        student -= 0.2 * feature_distillation_gradient(words, student) / WEIGHT
    grams = [
        (v := vectors[words.tokens] - vectors[words.tokens].mean(0)) @ v.T
        for vectors in (student, teacher)
    ]
    assert torch.cosine_similarity(*(gram.flatten() for gram in grams), dim=0) > 0.9


def test_a_corrected_tree_voids_the_advice(silver):
    corrected = silver.copy()
    corrected._.edus = list(corrected.sents)
    assert TEACHER_PROBABILITIES.get(silver)
    assert TEACHER_PROBABILITIES.get(corrected) is None


@given(st.integers(0, 99))
def test_noise_keeps_connectives_whole(seed):
    doc = toy.gold_doc("Even so, though, we left, |including Ann.", ". . NS:elaboration-additional")
    doc._.connectives = [doc[:4], doc[8:9]]
    noisy = rewritten(doc, noise_edits(doc, Random(seed)), toy.ENGLISH)
    found = ["".join(filter(str.isalpha, span.text)) for span in noisy._.connectives]
    assert found == ["Evensothough", "including"]


def test_a_teacher_that_wraps_a_model_says_what_is_lost(toy_model):
    nlp = spacy.blank("en")
    nlp.add_pipe("rst_parser", config={"pretrained": str(toy_model)})
    with pytest.warns(UserWarning, match="labels alone"):
        (doc,) = label_with_teacher(nlp, [nlp.make_doc(toy.TEXTS[0])])
    assert doc._.rst_tree

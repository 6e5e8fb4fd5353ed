from pathlib import Path

import pytest
import spacy
import torch
import toy
from spacy.cli.train import train
from spacy.language import Language
from spacy.tokens import DocBin
from spacy.util import load_config, load_model_from_config, registry

from spacy_rst import RstError
from spacy_rst.cli.steps.bundle import bundle
from spacy_rst.cli.steps.score import score
from spacy_rst.doc.annotations import RELATIONS, TREE
from spacy_rst.doc.words import Words
from spacy_rst.ml.encoder.hugging_face import fetch_weights
from spacy_rst.pipeline.gold import gold_tree
from spacy_rst.pipeline.loading import locate
from spacy_rst.training.checkpoints import Checkpoints, Progress
from spacy_rst.training.runs import fine_tune, train_from_scratch
from spacy_rst.tree.inventory import Inventory
from spacy_rst.tree.node import leaves

SHORT = {"training__max_steps": 6, "training__eval_frequency": 2, "training__batcher__size": 20}


class KilledError(Exception):
    pass


def kill_at(monkeypatch, owner, name, call):
    original, calls = getattr(owner, name), []

    def wrapper(*args, **kwargs):
        calls.append(name)
        if len(calls) == call:
            raise KilledError
        return original(*args, **kwargs)

    monkeypatch.setattr(owner, name, wrapper)
    return calls


def parser_weights(model):
    return spacy.load(model).get_pipe("rst_parser").model.shims[0].network.state_dict()


@pytest.mark.parametrize("rank", [None, 2])
@pytest.mark.parametrize(("owner", "name", "call"), [(Language, "update", 6), (Path, "rename", 2)])
def test_a_killed_run_resumes_to_the_same_weights(
    toy_encoder, toy_gold, tmp_path, monkeypatch, rank, owner, name, call
):
    config = toy.config(toy_encoder, toy_gold, components__transformer__model__rank=rank, **SHORT)
    train_from_scratch(config, tmp_path / "whole")
    with monkeypatch.context() as patch, pytest.raises(KilledError):
        kill_at(patch, owner, name, call)
        train_from_scratch(config, tmp_path / "killed")
    updates = kill_at(monkeypatch, Language, "update", 0)
    train_from_scratch(config, tmp_path / "killed")
    assert len(updates) == (2 if name == "update" else 4)
    whole, resumed = (
        parser_weights(tmp_path / run / "checkpoints" / "6" / "pipeline")
        for run in ("whole", "killed")
    )
    assert all(resumed[key].equal(weight) for key, weight in whole.items())


def test_a_checkpoint_from_another_config_is_refused(toy_model, toy_encoder, toy_gold):
    with pytest.raises(RstError, match="another config"):
        train_from_scratch(toy.config(toy_encoder, toy_gold, **SHORT), toy_model.parent)


def test_a_checkpoint_keeps_its_labels_if_resuming_would_adopt_others(toy_model, tmp_path):
    nlp, checkpoints, progress = spacy.load(toy_model), Checkpoints(tmp_path), Progress("", step=1)
    checkpoints.save(nlp, progress)
    parser = nlp.get_pipe("rst_parser")
    saved = parser.labels
    parser.add_label("SN:new")
    checkpoints.restore(nlp, progress)
    assert parser.labels == saved
    assert toy.outline(nlp(toy.TEXTS[1])) == toy.outline(toy.gold_docs()[1])


def test_training_stops_when_dev_stops_improving(toy_encoder, toy_gold, tmp_path):
    settings = {"training__eval_frequency": 1, "training__patience": 2}
    frozen = {"training__optimizer__learn_rate__initial_rate": 0.0}
    train_from_scratch(toy.config(toy_encoder, toy_gold, **settings, **frozen), tmp_path)
    assert sorted(path.name for path in (tmp_path / "checkpoints").iterdir()) == ["1", "3"]


def test_an_empty_silver_corpus_is_an_error_before_training(toy_encoder, toy_gold, tmp_path):
    config = toy.config(toy_encoder, toy_gold, "pretrain.cfg", paths__silver=str(tmp_path))
    with pytest.raises(RstError, match=r"no \.spacy file"):
        train_from_scratch(config, tmp_path / "run")
    DocBin().to_disk(tmp_path / "0.spacy")
    with pytest.raises(RstError, match=r"corpora\.silver is empty"):
        train_from_scratch(config, tmp_path / "run")


def test_fine_tuning_takes_the_corpuss_own_relations(toy_model, toy_encoder, tmp_path):
    docs = toy.gold_docs()
    for doc in docs:
        tree = TREE.get(doc)
        renamed = [name and name.replace("causal-cause", "Grund") for name in tree["relations"]]
        TREE.set(doc, {**tree, "relations": renamed})
        doc._.connectives = None
    gold = toy.write_gold(tmp_path / "gold", docs)
    config = toy.config(toy_encoder, gold, training__max_steps=30)
    with pytest.warns(UserWarning, match="no gold for connective_tagger"):
        nlp = spacy.load(fine_tune(spacy.load(toy_model), config, tmp_path / "run"))
    assert "connective_tagger" not in nlp.pipe_names
    assert "NS:causal-cause" not in nlp.get_pipe("rst_parser").labels
    assert [toy.outline(nlp(doc.text)) for doc in docs] == [toy.outline(doc) for doc in docs]


def test_fine_tuning_to_other_relations_resumes(toy_model, toy_encoder, tmp_path, monkeypatch):
    gold = toy.write_gold(tmp_path / "gold", toy.gold_docs()[2:])
    config = toy.config(toy_encoder, gold, **SHORT)
    fine_tune(spacy.load(toy_model), config, tmp_path / "whole")
    with monkeypatch.context() as patch, pytest.raises(KilledError):
        kill_at(patch, Language, "update", 4)
        fine_tune(spacy.load(toy_model), config, tmp_path / "killed")
    fine_tune(spacy.load(toy_model), config, tmp_path / "killed")
    whole, resumed = (
        parser_weights(tmp_path / run / "checkpoints" / "6" / "pipeline")
        for run in ("whole", "killed")
    )
    assert all(resumed[key].equal(weight) for key, weight in whole.items())


def test_scoring_gives_a_model_the_input_that_dev_gave_it(toy_encoder, toy_gold, tmp_path, capsys):
    settings = {"training__max_steps": 1, "paths__silver": str(toy_gold / "train.spacy")}
    config = toy.config(toy_encoder, toy_gold, "pretrain.cfg", **settings)
    model = train_from_scratch(config, tmp_path / "run")
    capsys.readouterr()
    score(str(model), toy.write_gold(tmp_path / "other", toy.gold_docs()[2:]) / "dev.spacy")
    figures = dict(map(str.split, capsys.readouterr().out.splitlines()))
    assert figures["edu_f"] == "100.0"  # after one step, only gold EDUs score that
    assert "parseval_span" in figures


def test_scoring_reads_the_file_that_it_is_given(toy_model, toy_gold, tmp_path, capsys):
    nlp = spacy.load(toy_model, config={"corpora.dev.path": str(toy_gold / "dev.spacy")})
    nlp.to_disk(tmp_path / "model")
    docs = toy.gold_docs()
    for doc in docs:
        doc._.connectives = [doc[-1:]]  # no model takes the last token for one
    printed = []
    for gold in (toy_gold, toy.write_gold(tmp_path / "other", docs)):
        score(str(tmp_path / "model"), gold / "dev.spacy")
        printed.append(dict(map(str.split, capsys.readouterr().out.splitlines()))["connective_f"])
    assert float(printed[0]) > float(printed[1]) == 0


def test_fine_tuning_explores_as_its_own_config_says(toy_model, toy_encoder, toy_gold, tmp_path):
    nlp = spacy.load(toy_model, config={"components.rst_parser.exploration": 0})
    config = toy.config(toy_encoder, toy_gold, components__rst_parser__exploration=2.5, **SHORT)
    saved = spacy.load(fine_tune(nlp, config, tmp_path))
    assert nlp.get_pipe("rst_parser").exploration == saved.get_pipe("rst_parser").exploration == 2.5


def test_a_few_of_gums_documents_cost_no_label(toy_model, recwarn):
    nlp = spacy.load(toy_model)
    parser, examples = nlp.get_pipe("rst_parser"), toy.examples(nlp)[2:]
    before = parser.labels
    parser.adopt_labels(examples)
    assert (parser.labels, recwarn.list) == (before, [])


def test_declared_relations_stay_and_the_changes_are_told(toy_model):
    nlp = spacy.load(toy_model)
    parser, examples = nlp.get_pipe("rst_parser"), toy.examples(nlp)[2:]
    RELATIONS.set(examples[0].reference, Inventory.of(["causal-cause"], ["list"]))
    with pytest.warns(UserWarning, match=r"added \(1\): NN:list\. .*dropped \(4\): NN:joint-list"):
        parser.adopt_labels(examples)
    assert {"NS:causal-cause", "NN:list"} < set(parser.labels)
    assert toy.outline(nlp(toy.TEXTS[2])) == toy.outline(toy.gold_docs()[2])


def test_labels_can_be_added_and_handed_on(toy_model, toy_encoder, toy_gold, tmp_path):
    nlp = spacy.load(toy_model)
    parser = nlp.get_pipe("rst_parser")
    assert [parser.add_label("SN:own") for _ in range(2)] == [1, 0]
    with pytest.raises(RstError, match="NN, NS or SN"):
        parser.add_label("own")
    nlp.to_disk(tmp_path)
    assert toy.outline(spacy.load(tmp_path)(toy.TEXTS[1])) == toy.outline(toy.gold_docs()[1])
    other = load_model_from_config(toy.config(toy_encoder, toy_gold), auto_fill=True)
    other.config["initialize"]["components"] = {"rst_parser": {"labels": parser.label_data}}
    other.get_pipe("rst_parser").add_label("NN:early")
    other.initialize(lambda: toy.examples(other))
    assert other.get_pipe("rst_parser").labels == (*parser.labels, "NN:early")


def test_training_calibrates_on_dev(toy_model, toy_encoder, tmp_path):
    """Half of dev's copies of each text have other relations, so half of the nodes are right."""
    gold, dev = toy.write_gold(tmp_path / "gold"), toy.gold_docs()
    for doc in toy.gold_docs():
        tree = TREE.get(doc)
        TREE.set(doc, {**tree, "relations": [name and "other" for name in tree["relations"]]})
        dev.append(doc)
    DocBin(docs=dev * 4).to_disk(gold / "dev.spacy")
    config = toy.config(toy_encoder, gold, training__max_steps=1)
    doc = spacy.load(fine_tune(spacy.load(toy_model), config, tmp_path / "run"))(toy.TEXTS[1])
    scores = [node.score for node in doc._.rst_tree.walk() if node.children]
    assert scores == pytest.approx([0.5] * 4, abs=0.05)


def test_a_frozen_encoder_stays_as_it_was(toy_encoder, toy_gold, tmp_path):
    ablations = "ablations/frozen_encoder.cfg", "ablations/no_layout.cfg"
    model = train_from_scratch(toy.config(toy_encoder, toy_gold, *ablations, **SHORT), tmp_path)
    weights = spacy.load(model).get_pipe("transformer").model.shims[0].network.transformer
    original = fetch_weights(str(toy_encoder), None)
    assert all(weight.equal(original[key]) for key, weight in weights.state_dict().items())


def test_spacy_train_takes_the_same_config(toy_encoder, toy_gold, tmp_path):
    toy.config(toy_encoder, toy_gold, training__eval_frequency=40).to_disk(tmp_path / "toy.cfg")
    train(tmp_path / "toy.cfg", tmp_path / "run")
    assert spacy.load(tmp_path / "run" / "model-best").meta["performance"]["parseval_full"] == 1.0


def test_a_bundle_can_average_fine_tunings_of_one_model(toy_model, toy_encoder, toy_gold, tmp_path):
    config = toy.config(toy_encoder, toy_gold, **SHORT)
    tuned = fine_tune(spacy.load(toy_model), config, tmp_path / "tuned")
    bundle(toy_model, tmp_path / "mean", [tuned])
    key = "voters.0.decider.actions.weight"
    first, second, mean = (parser_weights(m)[key] for m in (toy_model, tuned, tmp_path / "mean"))
    assert not first.equal(second)
    assert mean.allclose((first + second) / 2)
    with pytest.raises(RstError, match="from one model"):
        bundle(toy_model, tmp_path / "mean", [train_from_scratch(config, tmp_path / "other")])


def test_a_corpus_file_that_is_cut_short_is_named(toy_encoder, tmp_path):
    gold = toy.write_gold(tmp_path / "gold")
    (gold / "train.spacy").write_bytes((gold / "train.spacy").read_bytes()[:50])
    with pytest.raises(RstError, match=r"train\.spacy.*cut short"):
        train_from_scratch(toy.config(toy_encoder, gold), tmp_path / "run")


def test_the_loop_honours_its_callbacks_and_accumulates(
    toy_encoder, toy_gold, tmp_path, monkeypatch
):
    seen, logged = [], []

    def renamed(nlp):
        nlp.meta["name"] = "renamed"
        return nlp

    registry.callbacks("test.update", func=lambda: lambda nlp, at: seen.append(at["step"]))
    registry.callbacks("test.to_disk", func=lambda: renamed)
    registry.loggers("test.log", func=lambda: lambda *_: (logged.append, lambda: None))
    config = toy.config(
        toy_encoder, toy_gold, training__max_steps=2, training__accumulate_gradient=3
    )
    config["training"] |= {
        "before_update": {"@callbacks": "test.update"},
        "before_to_disk": {"@callbacks": "test.to_disk"},
        "logger": {"@loggers": "test.log"},
    }
    updates = kill_at(monkeypatch, Language, "update", 0)
    steps = kill_at(monkeypatch, torch.optim.AdamW, "zero_grad", 0)
    assert spacy.load(train_from_scratch(config, tmp_path)).meta["name"] == "renamed"
    assert (seen, len(updates), len(steps)) == ([0, 1], 2 * 3, 2 * 5)  # five networks
    assert (logged[-1]["step"], "edu_f" in logged[-1]["other_scores"]) == (2, True)


@pytest.mark.parametrize("name", ["trained", "en_rst_small", "en_rst_base"])
def test_a_saved_config_takes_other_paths(name, toy_model):
    path = locate(toy_model if name == "trained" else name) / "config.cfg"
    config = load_config(path, {"paths.train": "X"}, interpolate=True)
    assert config["corpora"]["train"]["path"] == "X"


def test_gold_survives_a_merge_that_swallows_an_edu():
    doc = toy.gold_docs()[0]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[2:7])
    tree = gold_tree(Words.of(toy.ENGLISH(doc.text)), doc)
    assert [leaf.span.text for leaf in leaves(tree)] == [edu.text for edu in doc._.edus]
    assert len(doc._.edus) == 3

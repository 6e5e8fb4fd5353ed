"""What must work on a GPU. test_gpu.py runs these on the stand-in, and on a real GPU if it has one.

To run some alone, in this folder: `python -m pytest -p stand_in_gpu gpu_scenarios.py -k resume`.
"""

import numpy
import pytest
import spacy
import torch
import toy
from spacy.language import Language
from spacy.training import Example
from spacy.util import load_model_from_config, registry
from thinc.api import Adam, get_current_ops, use_ops

import spacy_rst
from spacy_rst.cli.steps.bundle import bundle
from spacy_rst.cli.train import train
from spacy_rst.doc.teacher_layers import TEACHER_PROBABILITIES, TEACHER_VECTORS
from spacy_rst.doc.words import Words
from spacy_rst.ml.gumdrop.features import Features
from spacy_rst.ml.gumdrop.members import bilstm, mlp
from spacy_rst.ml.shim import pipeline_shims
from spacy_rst.pipeline.loading import use_gpu
from spacy_rst.training.averaging import average_into
from spacy_rst.training.distillation import label_with_teacher
from spacy_rst.training.runs import fine_tune, merged_config, train_from_scratch

GOLD = [toy.outline(doc) for doc in toy.gold_docs()]


@pytest.fixture(scope="session", autouse=True)
def gpu():
    """It comes before `toy_model`, which is therefore trained on the GPU."""
    use_gpu(0)


@pytest.fixture
def nlp(toy_model):
    return spacy_rst.load(toy_model)


@pytest.fixture(scope="module")
def low_rank(toy_encoder, toy_gold, tmp_path_factory):
    """A model that was trained by low-rank updates, stored whole."""
    settings = {"components__transformer__model__rank": 2, "training__max_steps": 2}
    config = toy.config(toy_encoder, toy_gold, **settings)
    return train_from_scratch(config, tmp_path_factory.mktemp("low_rank"))


def outlines(nlp):
    return [toy.outline(doc) for doc in nlp.pipe(toy.TEXTS)]


def scores(doc):
    return [node.score for node in doc._.rst_tree.walk()]


def devices(nlp):
    return {w.device.type for shim in pipeline_shims(nlp) for w in shim.network.parameters()}


def weights(nlp, name):
    """A copy of a component's weights, on the CPU."""
    state = nlp.get_pipe(name).model.shims[0].network.state_dict()
    return {key: weight.cpu().clone() for key, weight in state.items()}


def changed(before, after):
    return {key for key, weight in before.items() if not weight.equal(after[key])}


def random_states():
    return torch.get_rng_state().tolist(), torch.cuda.get_rng_state().tolist()


def test_the_device_refuses_to_mix_tensors():
    on_cpu, on_gpu = torch.ones(2, 2), torch.ones(2, 2, device="cuda:0")
    layer = torch.nn.Linear(2, 2).to("cuda:0")
    layer(on_gpu).sum().backward()
    for mixed in (
        lambda: on_gpu + on_cpu,
        lambda: torch.cat([on_cpu, on_gpu[:1].half()]),
        lambda: layer(on_cpu),
        lambda: layer.weight.grad * on_cpu,
        lambda: on_cpu[on_gpu[0].long()],
        lambda: torch.zeros(()).add_(on_gpu.sum()),
    ):
        with pytest.raises(RuntimeError, match="device"):
            mixed()
    with pytest.raises(TypeError, match="can't convert cuda:0"):
        on_gpu.detach().numpy()
    assert (on_gpu.cpu() + on_cpu).numpy().sum() == (on_gpu + on_cpu.to(on_gpu)).sum().item() == 8


def test_the_device_refuses_to_mix_arrays():
    array = get_current_ops().alloc1f(2)
    with pytest.raises(TypeError, match="Implicit conversion"):
        numpy.asarray(array)
    with pytest.raises(TypeError, match="Unsupported type"):
        array + numpy.ones(2)
    assert (array + 1).get().tolist() == [1, 1]


def test_training_learns_the_treebank(nlp):
    assert nlp.meta["performance"]["parseval_full"] == 1.0


def test_loading_puts_the_weights_and_the_vectors_there(nlp):
    assert devices(nlp) == {"cuda"}
    rows = nlp(toy.TEXTS[0], disable=["doc_cleaner"])._.trf_data.rows
    assert isinstance(rows, get_current_ops().xp.ndarray)


def test_loading_leaves_the_random_generators_alone(low_rank):
    before = random_states()
    spacy_rst.load(low_rank)
    assert random_states() == before


@pytest.mark.parametrize("precise", [False, True])
def test_a_loaded_pipeline_parses(toy_model, precise):
    nlp = spacy_rst.load(toy_model, precise=precise)
    assert outlines(nlp) == GOLD
    trees = [doc._.rst_tree for doc in nlp.pipe(["", " \n", "We"])]
    assert [tree and tree.span.text for tree in trees] == [None, None, "We"]


@pytest.mark.parametrize("precise", [False, True])
def test_an_added_component_parses(toy_model, precise):
    nlp = spacy.blank("en")
    parser = nlp.add_pipe("rst_parser", config={"pretrained": str(toy_model), "precise": precise})
    assert outlines(nlp) == GOLD
    assert devices(parser.pretrained.backbone.nlp) == {"cuda"}


def test_the_default_model_gives_the_cpus_scores_when_precise():
    text = "The library will open on Sundays because students asked. If it goes well, we stay."
    with use_ops("numpy"):
        on_cpu = spacy_rst.load(precise=True)(text)
    on_gpu = spacy_rst.load(precise=True)(text)
    assert toy.outline(on_gpu) == toy.outline(on_cpu)
    assert scores(on_gpu) == pytest.approx(scores(on_cpu), abs=2e-4)


def test_tf32_changes_no_digit_and_stays_as_the_user_set_it(toy_model, monkeypatch):
    nlp, tables = spacy_rst.load(toy_model, precise=True), []
    (voter,) = nlp.get_pipe("rst_parser").model.shims[0].network.voters
    voter.register_forward_hook(lambda _, __, table: tables.append(table))
    for allowed in (False, True):
        monkeypatch.setattr(torch.backends.cudnn, "allow_tf32", allowed)
        nlp(toy.TEXTS[0])
        assert torch.backends.cudnn.allow_tf32 == allowed
    assert tables[0].equal(tables[1])
    assert {weight.dtype for weight in voter.parameters()} == {torch.float32}


def test_a_saved_pipeline_loads_on_the_cpu(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    with use_ops("numpy"):
        loaded = spacy.load(tmp_path)
        assert devices(loaded) == {"cpu"}
        assert outlines(loaded) == GOLD
    for name in ("transformer", "rst_parser"):
        assert not changed(weights(nlp, name), weights(loaded, name))


def test_a_stopped_run_resumes(toy_encoder, toy_gold, tmp_path, monkeypatch):
    config = toy.config(toy_encoder, toy_gold, training__max_steps=4, training__eval_frequency=2)
    train_from_scratch(config, tmp_path / "whole")
    update, calls = Language.update, []

    def stopped_once(*arguments, **settings):
        calls.append(None)
        if len(calls) == 3:
            raise InterruptedError
        return update(*arguments, **settings)

    monkeypatch.setattr(Language, "update", stopped_once)
    with pytest.raises(InterruptedError):
        train_from_scratch(config, tmp_path / "stopped")
    train_from_scratch(config, tmp_path / "stopped")
    assert len(calls) == 4 + 1
    whole, resumed = (
        weights(spacy.load(tmp_path / run / "checkpoints" / "4" / "pipeline"), "rst_parser")
        for run in ("whole", "stopped")
    )
    torch.testing.assert_close(resumed, whole, atol=1e-4, rtol=0)  # CUDA adds in any order


def test_adams_state_follows_a_change_of_device(nlp):
    optimizer = Adam()
    for step, (device, ops) in enumerate([("gpu", "cupy"), ("cpu", "numpy"), ("gpu", "cupy")], 1):
        for shim in pipeline_shims(nlp):
            shim.to_device(device, 0)
        with use_ops(ops):
            nlp.update(toy.examples(nlp), sgd=optimizer)
        for shim in pipeline_shims(nlp):
            assert {state["step"].item() for state in shim._optimizer.state.values()} == {step}


def test_fine_tuning_by_low_rank_updates(low_rank, toy_encoder, toy_gold, tmp_path):
    bundle(low_rank, tmp_path / "bundle")
    pinned = {"components.transformer.model.revision": "pinned"}  # so the updates are reopened
    config = toy.config(toy_encoder, toy_gold, training__max_steps=2)
    tuned = fine_tune(spacy.load(tmp_path / "bundle", config=pinned), config, tmp_path / "run")
    before, after = (weights(spacy.load(model), "transformer") for model in (low_rank, tuned))
    matrices = {key.rpartition(".")[2] for key in changed(before, after) if after[key].dim() == 2}
    assert matrices == {"up", "down"}


@pytest.mark.filterwarnings("ignore:Dropped", "ignore:On dev", "ignore:Labels")
def test_fine_tuning_with_a_frozen_encoder(nlp, toy_model, tmp_path):
    spacy_rst.write(toy.gold_docs(), tmp_path / "treebank" / "all.jsonl")
    options = {"model": str(toy_model), "steps": 2, "frozen": True, "gpu_id": 0}
    train(tmp_path / "treebank", tmp_path / "model", **options)
    tuned = spacy.load(tmp_path / "model")
    assert not changed(weights(nlp, "transformer"), weights(tuned, "transformer"))
    assert changed(weights(nlp, "edu_segmenter"), weights(tuned, "edu_segmenter"))


def test_a_student_learns_from_a_teacher(nlp):
    (silver,) = label_with_teacher(nlp, [nlp.make_doc(" ".join(toy.TEXTS))])
    assert len(TEACHER_PROBABILITIES.get(silver).foci)
    example, before = Example(nlp.make_doc(silver.text), silver), weights(nlp, "transformer")
    TEACHER_VECTORS.copy(silver, example.predicted)
    losses = nlp.update([example, Example(nlp.make_doc(""), nlp.make_doc(""))], sgd=Adam())
    assert 0 < losses["rst_parser"] < numpy.inf
    assert changed(before, weights(nlp, "transformer"))


def test_averaging_and_a_new_label_keep_the_trees(nlp, toy_model):
    average_into(nlp, [spacy_rst.load(toy_model)])
    assert nlp.get_pipe("rst_parser").add_label("SN:new")
    assert devices(nlp) == {"cuda"}
    assert outlines(nlp) == GOLD


def test_the_papers_classifier_learns_and_parses(toy_encoder):
    model = {"name": str(toy_encoder), "revision": None}
    overrides = {f"components.rst_parser.model.{key}": value for key, value in model.items()}
    config = merged_config([toy.ROOT / "configs" / "paper" / "parser.cfg"], overrides)
    nlp = load_model_from_config(config, auto_fill=True)
    nlp.initialize(lambda: toy.examples(nlp))
    before = weights(nlp, "rst_parser")
    nlp.update(toy.examples(nlp)[:1], sgd=Adam(L2=0.0))
    assert any("query" in key for key in changed(before, weights(nlp, "rst_parser")))
    assert nlp(toy.gold_docs()[0])._.rst_tree.span.text == toy.TEXTS[0]


@pytest.mark.parametrize(("name", "module"), [("MLP", mlp), ("BiLSTM", bilstm)])
def test_a_neural_member_reads_vectors_and_leaves_the_generators_alone(name, module, monkeypatch):
    monkeypatch.setattr(module, "MIN_STEPS", 2)
    nlp, make = spacy.blank("en"), registry.misc.get(f"spacy_rst.{name}Member.v1")
    nlp.vocab.set_vector("We", get_current_ops().asarray(numpy.ones(4, "f")))
    doc, trained, loaded = Features(Words.of(nlp(toy.TEXTS[0]))), make(), make()
    torch.manual_seed(1)
    before = random_states()
    trained.fit([doc], [numpy.arange(len(doc)) % 2], 2)
    loaded.from_bytes(trained.to_bytes())
    assert random_states() == before
    assert numpy.array_equal(loaded.predict(doc), trained.predict(doc))

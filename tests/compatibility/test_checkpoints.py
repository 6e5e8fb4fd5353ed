"""A run that an earlier version began goes on in this one.

Each archive holds a run on the toy treebank that was stopped after its checkpoint at step 60 of 80:
`run.cfg`, the corpus in `gold/`, and `output/`. The commits 1acf0c0 and 2dc1997 wrote them.
"""

import shutil
from functools import partial
from pathlib import Path

import pytest
import spacy
import srsly
import toy
from safetensors.torch import load_file
from spacy.language import Language

from spacy_rst import RstError
from spacy_rst.cli.steps.train import train
from spacy_rst.pipeline import loading

HERE = Path(__file__).parent
PRERELEASE, RELEASE = HERE / "checkpoint-1acf0c0.zip", HERE / "stored-2" / "checkpoint.zip"
STOPPED, LAST = 60, 80

either = pytest.mark.parametrize("archive", [PRERELEASE, RELEASE], ids=["prerelease", "release"])


@pytest.fixture
def run(archive, tmp_path):
    """The stopped run, at another path than the one that its checkpoint names."""
    shutil.unpack_archive(archive, tmp_path)
    return tmp_path


def resume(run, *settings):
    train(run / "output", [run / "run.cfg"], gold=run / "gold", settings=list(settings))


def checkpoint(run, step):
    return run / "output" / "checkpoints" / str(step)


def outlines(model):
    return [toy.outline(doc) for doc in spacy.load(model).pipe(toy.TEXTS)]


@either
@pytest.mark.filterwarnings("error:.*earlier spacy-rst")
def test_a_stored_run_resumes_with_its_weights_and_its_optimizer(run, monkeypatch):
    update, calls = Language.update, []

    def counted(*arguments, **settings):
        calls.append(None)
        return update(*arguments, **settings)

    monkeypatch.setattr(Language, "update", counted)
    resume(run)
    assert len(calls) == LAST - STOPPED
    assert load_file(checkpoint(run, LAST) / "moments-0.safetensors")["0/step"] == LAST
    gold = [toy.outline(doc) for doc in toy.gold_docs()]
    assert outlines(checkpoint(run, LAST) / "pipeline") == gold
    assert outlines(run / "output" / "model-best") == gold

    # What the run has now stored describes it as it is today, so it may move again.
    resume(shutil.copytree(run, run / "moved"))
    assert len(calls) == LAST - STOPPED


@either
def test_other_data_is_refused(run):
    toy.write_gold(run / "gold", toy.gold_docs()[:2])
    with pytest.raises(RstError, match="other data"):
        resume(run)


@pytest.mark.parametrize(
    ("archive", "setting"),
    [
        (PRERELEASE, "components.rst_parser.model.width=32"),
        (RELEASE, "training.max_steps=90"),
        (RELEASE, "corpora.train.lower_case=0.5"),  # a setting that it did not have yet
    ],
)
def test_other_settings_are_refused(run, setting):
    with pytest.raises(RstError, match="another config"):
        resume(run, setting)


@pytest.mark.parametrize("archive", [PRERELEASE])
def test_a_prerelease_run_goes_on_under_a_changed_recipe_once(run):
    with pytest.warns(UserWarning, match="in: training. Training goes on from its weights"):
        resume(run, "training.max_steps=61")
    history = srsly.read_json(checkpoint(run, 61) / "progress.json")["history"]
    assert [entry["step"] for entry in history] == [STOPPED, 61]
    with pytest.raises(RstError, match="another config"):
        resume(run, "training.max_steps=62")


@pytest.mark.parametrize("version", [1, 2])
def test_a_run_resumes_after_an_upgrade_has_replaced_its_bundled_model(
    version, tmp_path, monkeypatch, recwarn, toy_model, toy_encoder, toy_gold
):
    monkeypatch.setattr(loading, "MODELS", models := tmp_path / "models")
    for name in ("first", "second"):
        shutil.copytree(toy_model, models / name)
    length = ["training.max_steps=2", "training.eval_frequency=2"]
    configs = [toy.ROOT / "configs" / name for name in ("small.cfg", "finetune.cfg")]
    fine_tune = partial(train, tmp_path / "output", configs, gold=toy_gold, settings=length)
    fine_tune(start_from="first")
    before = outlines(tmp_path / "output" / "model-best")
    if version == 1:  # its digest also covered the model's files
        progress = checkpoint(tmp_path, 2) / "progress.json"
        srsly.write_json(progress, srsly.read_json(progress) | {"version": 1, "recipe": "other"})

    wider = toy.config(toy_encoder, toy_gold, components__rst_parser__model__voters=2)
    retrained = spacy.util.load_model_from_config(wider, auto_fill=True)
    retrained.initialize(lambda: toy.examples(retrained))
    retrained.to_disk(models / "first")
    shutil.rmtree(tmp_path / "output" / "model-best")
    fine_tune(start_from="first")
    assert outlines(tmp_path / "output" / "model-best") == before
    assert any("earlier spacy-rst" in str(warning.message) for warning in recwarn) == (version == 1)
    with pytest.raises(RstError, match="another starting model"):
        fine_tune(start_from="second")

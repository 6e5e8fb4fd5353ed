"""A run that an earlier version began goes on in this one.

Each archive holds a run on the toy treebank that was stopped after its checkpoint at step 60 of 80:
`run.cfg`, the corpus in `gold/`, and `output/`. The commits 1acf0c0 and 2dc1997 wrote them.
"""

import shutil
from pathlib import Path

import pytest
import spacy
import srsly
import toy
from safetensors.torch import load_file
from spacy.language import Language

from spacy_rst import RstError
from spacy_rst.cli.steps.train import train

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
@pytest.mark.filterwarnings("error:.*early spacy-rst")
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

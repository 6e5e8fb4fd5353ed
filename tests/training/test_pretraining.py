"""The `pretrain` workflow, with the command lines that project.yml gives its steps."""

import json
import runpy
import shlex
import shutil
import subprocess
import sys
from collections import Counter

import pytest
import spacy
import toy
from weasel.util import load_project_config

import spacy_rst
from spacy_rst import RstError
from spacy_rst.batch.models import Model
from spacy_rst.cli.steps.silver import silver
from spacy_rst.doc.annotations import get_meta

RAW = [
    "The walk was good because it rained. We left.",
    "If the bus is late, we walked. Ann said that the road was wet.",
]
MEGA_DT = """( Root (span 1 3)
  ( Nucleus (leaf 1) (rel2par span) (text _!the bread was good ._!) )
  ( Satellite (span 2 3) (rel2par span)
    ( Nucleus (leaf 2) (rel2par span) (text _!we left_!) )
    ( Nucleus (leaf 3) (rel2par span) (text _!and we walked ._!) )
  )
)
"""

pytestmark = pytest.mark.filterwarnings("ignore:.*found in sys.modules:RuntimeWarning")


@pytest.fixture
def run_pretrain(tmp_path, monkeypatch, toy_encoder, toy_gold):
    """Runs in this process, since starting Python seven times would take most of a minute."""
    toy.config(toy_encoder, toy_gold).to_disk(tmp_path / "toy.cfg")
    (tmp_path / "configs").symlink_to(toy.ROOT / "configs")
    (tmp_path / "project.yml").write_text((toy.ROOT / "project.yml").read_text())
    monkeypatch.chdir(tmp_path)

    def run(workflow="pretrain", **variables):
        quick = {"config": "toy.cfg", "gold": toy_gold, "pretrain_steps": 5, "finetune_steps": 5}
        overrides = {f"vars.{k}": str(v) for k, v in (quick | variables).items()}
        project = load_project_config(tmp_path, overrides=overrides)
        scripts = {command["name"]: command["script"] for command in project["commands"]}
        assert project["workflows"][workflow][0] == "convert"  # which the toy gold replaces
        for name in project["workflows"][workflow][1:]:
            for _, _, module, *arguments in map(shlex.split, scripts[name]):
                if module == "json.tool":  # it closes standard output
                    printed = subprocess.check_output([sys.executable, "-m", module, *arguments])
                    assert "parseval_full" in json.loads(printed)
                    continue
                monkeypatch.setattr(sys, "argv", [module, *arguments])
                with pytest.raises(SystemExit) as stopped:
                    runpy.run_module(module, run_name="__main__")
                assert not stopped.value.code, name

    return run


def write_jsonl(path, texts):
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    return path


def parser_weights(nlp):
    return nlp.get_pipe("rst_parser").model.shims[0].network.state_dict()


def test_a_teacher_labels_raw_text_for_the_whole_workflow(run_pretrain, toy_model, tmp_path):
    run_pretrain(raw_text=write_jsonl(tmp_path / "raw.jsonl", RAW), teacher=toy_model)
    labelled = spacy_rst.read(tmp_path / "corpus" / "silver" / "000000.spacy")
    teacher = spacy.load(toy_model)
    assert [toy.outline(doc) for doc in labelled] == [toy.outline(teacher(text)) for text in RAW]
    assert get_meta(labelled[0])["labelled_by"] == toy_model.name
    assert json.loads((tmp_path / "metrics" / "pretrained-0.json").read_text())["edu_f"] > 0


def test_the_prune_workflow_gives_a_thinner_model(run_pretrain, toy_model, tmp_path):
    raw, sizes = write_jsonl(tmp_path / "raw.jsonl", RAW), {"units": 48, "heads": 1}
    run_pretrain(
        "prune", raw_text=raw, teacher=toy_model, unpruned=toy_model, distil_steps=3, **sizes
    )
    nlp = spacy.load("training/en_rst_thin")
    config = nlp.get_pipe("transformer").model.shims[0].cfg["config"]
    assert [config["intermediate_size"], config["num_attention_heads"]] == [48, 1]
    assert nlp(toy.TEXTS[0])._.rst_tree


def test_mega_dt_teaches_structure_and_leaves_the_relation_head_alone(run_pretrain, tmp_path):
    trees = tmp_path / "mega" / "train" / "discourse"
    trees.mkdir(parents=True)
    (trees / "1.out.dis").write_text(MEGA_DT)
    run_pretrain(mega_dt=tmp_path / "mega")
    assert spacy_rst.load("training/en_rst_small")(toy.TEXTS[0])._.rst_tree
    pretrained = spacy.load("training/silver/model-best")
    fresh = spacy.util.load_model_from_config(pretrained.config)
    spacy.util.fix_random_seed(0)
    fresh.initialize(lambda: toy.examples(fresh))
    before = parser_weights(fresh)
    after = parser_weights(pretrained)
    unchanged = {name for name, weight in after.items() if weight.equal(before[name])}
    assert unchanged == {f"voters.0.decider.relations.{part}" for part in ("weight", "bias")}
    segmenters = (nlp.get_pipe("edu_segmenter").model.shims[0] for nlp in (pretrained, fresh))
    assert len({shim.to_bytes() for shim in segmenters}) == 1


def test_text_that_quotes_the_dev_set_is_dropped_and_counted(toy_model, toy_gold, tmp_path, capsys):
    quoting = "She wrote: " + toy.TEXTS[0].upper().replace(".", " .")
    raw = write_jsonl(tmp_path / "raw.jsonl", [quoting, RAW[0]])
    silver(tmp_path / "silver", toy_gold, raw_text=str(raw), teacher=str(toy_model))
    assert [doc.text for doc in spacy_rst.read(tmp_path / "silver" / "000000.spacy")] == RAW[:1]
    assert "1 that overlap" in capsys.readouterr().out
    with pytest.raises(RstError, match=r"empty \(1 documents overlap"):
        silver(tmp_path / "none", toy_gold, str(write_jsonl(raw, [quoting])), str(toy_model))


def test_labelling_resumes_and_refuses_other_text(toy_model, toy_gold, tmp_path):
    raw, output = write_jsonl(tmp_path / "raw.jsonl", RAW * 17), tmp_path / "silver"
    silver(output, toy_gold, str(raw), str(toy_model))
    first, second = sorted(output.glob("*.spacy"))
    written, expected = first.stat().st_mtime_ns, [doc.text for doc in spacy_rst.read(second)]
    second.unlink()
    silver(output, toy_gold, str(raw), str(toy_model))
    assert first.stat().st_mtime_ns == written
    assert [doc.text for doc in spacy_rst.read(second)] == expected == RAW
    with pytest.raises(RstError, match="other text"):
        silver(output, toy_gold, str(write_jsonl(raw, RAW)), str(toy_model))


def test_other_text_of_the_same_size_is_refused(toy_model, toy_gold, tmp_path):
    raw, output = write_jsonl(tmp_path / "raw.jsonl", ["We left."]), tmp_path / "silver"
    silver(output, toy_gold, str(raw), str(toy_model))
    with pytest.raises(RstError, match="other text"):
        silver(output, toy_gold, str(write_jsonl(raw, ["We sang."])), str(toy_model))


def test_a_new_card_makes_no_new_teacher(toy_model, tmp_path):
    teacher = str(shutil.copytree(toy_model, tmp_path / "teacher"))
    before = Model.named(teacher)
    (tmp_path / "teacher" / "README.md").write_text("New scores.")
    assert Model.named(teacher) == before


def test_a_limit_draws_from_all_parts_of_a_folder(toy_model, toy_gold, tmp_path):
    for genre in ("essay", "news"):
        (tmp_path / "raw" / genre).mkdir(parents=True)
        for number in range(64):
            (tmp_path / "raw" / genre / f"{number}.txt").write_text(f"{genre} café", "latin-1")
    output, raw = tmp_path / "silver", str(tmp_path / "raw")
    silver(output, toy_gold, raw, str(toy_model), max_words=128, encoding="latin-1")
    texts = [doc.text for shard in sorted(output.glob("*.spacy")) for doc in spacy_rst.read(shard)]
    assert Counter(texts) == {"essay café": 32, "news café": 32}

import shutil
from itertools import count, islice
from pathlib import Path

import pytest
from batch.stand_in import write_corpus
from hypothesis import given
from hypothesis import strategies as st

from spacy_rst import RstError
from spacy_rst.batch import models
from spacy_rst.batch.items import BATCH_CHARACTERS, BATCH_DOCUMENTS, Item, Result, in_batches
from spacy_rst.batch.job import Job
from spacy_rst.batch.models import Model, load_pipeline, load_tokenizer
from spacy_rst.batch.workers import BATCHES_PER_WORKER, WorkerDiedError, run_on


class Echo:
    """Two workers that die of the batches that `is_fatal` picks."""

    def __init__(self, is_fatal=lambda batch: False):
        self.is_fatal, self.submitted = is_fatal, 0

    def count(self):
        return 2

    def submit(self, job, batch):
        def wait_for_results():
            if self.is_fatal(batch):
                raise WorkerDiedError
            return [Result(item.place) for item in batch]

        self.submitted += 1
        return wait_for_results


@given(st.lists(st.sampled_from([0, 10, 4_000, 1_000_000]), max_size=200))
def test_batches_keep_every_item_in_order_and_are_bounded(sizes):
    items = [Item(str(number), characters=size) for number, size in enumerate(sizes)]
    batches = list(in_batches(items))
    assert [item for batch in batches for item in batch] == items
    for batch in batches:
        assert 0 < len(batch) <= BATCH_DOCUMENTS
        assert sum(item.characters for item in batch[:-1]) < BATCH_CHARACTERS


def test_an_endless_input_is_read_only_a_little_ahead():
    workers = Echo()
    finished = islice(run_on(workers, None, ([Item(str(n))] for n in count())), 50)
    assert [result.target for _, [result] in finished] == list(map(str, range(50)))
    assert workers.submitted == 50 + 2 * BATCHES_PER_WORKER


def test_documents_are_not_blamed_for_a_model_that_kills_its_workers():
    with pytest.raises(RstError, match="Workers die while they load the model"):
        list(run_on(Echo(lambda batch: True), None, [[Item("a")]]))


def test_the_vocabulary_stops_growing_and_results_stay_the_same(command, model, monkeypatch):
    write_corpus(Path("in.jsonl"), 70, {n: f"Novel{n} because unheard{n}." for n in range(70)})
    for n in range(3):
        row = f"1\tRare{n}\trare\tNOUN\tNN\tOdd=Value\t0\troot\t_\tSeg=B-seg\n"
        Path(f"{n}.conllu").write_text(row)
    runs = [["in.jsonl", "-f", "jsonl"], *([f"{n}.conllu", "-f", "conllu"] for n in range(3))]
    vocabs = [load(Model.named(str(model))).vocab for load in (load_pipeline, load_tokenizer)]
    with monkeypatch.context() as patch:
        patch.setattr(models, "MAX_PERMANENT_STRINGS", 0)
        bounded = [command(*arguments) for arguments in runs]
    assert not any(word in vocab.strings for vocab in vocabs for word in ("Novel69", "Rare2"))
    assert [result.status for result in bounded] == [0] * 4
    assert bounded == [command(*arguments) for arguments in runs]


def test_a_worker_with_another_model_refuses(model):
    job = Job(Model.named(str(shutil.copytree(model, "copy"))), "jsonl")
    Path("copy/weights").write_text("new")
    with pytest.raises(RstError, match="Install the same versions"):
        job.run([])

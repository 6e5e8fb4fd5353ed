"""The disk cache, on its own and under a model that stores low-rank updates."""

import errno
import multiprocessing
import os
import pickle
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest
import spacy
import srsly
import torch
import toy
from safetensors.torch import load_file, save_file

import spacy_rst
from spacy_rst import RstError
from spacy_rst.ml.encoder import backends, disk_cache, updated_weights
from spacy_rst.ml.encoder.disk_cache import read_through_cache
from spacy_rst.ml.weights import pack, unpack

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes and fork")


def fetch(key="key", text="right"):
    """Return the entry's text, which is `text` only if the entry had to be written."""
    return read_through_cache(
        key,
        lambda folder: (folder / "file").write_text(text),
        lambda folder: (folder / "file").read_text(),
    )


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def vectors(nlp):
    return nlp(" ".join(toy.TEXTS), disable=["doc_cleaner"])._.trf_data.rows


def shim_of(nlp):
    return nlp.get_pipe("transformer").model.shims[0]


def flip_a_bit(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


def test_an_entry_is_written_once(cache):
    assert [fetch(text="first"), fetch(text="second"), fetch("other")] == ["first"] * 2 + ["right"]


DAMAGE = {
    "flipped bit": lambda entry: flip_a_bit(entry / "file"),
    "cut short": lambda entry: (entry / "file").write_text("ol"),
    "missing file": lambda entry: (entry / "file").unlink(),
    "extra file": lambda entry: (entry / "more").touch(),
    "bad checksums": lambda entry: (entry / disk_cache.CHECKSUMS).write_bytes(b"\xff"),
    "no checksums": lambda entry: (entry / disk_cache.CHECKSUMS).unlink(),
    "not a folder": lambda entry: (shutil.rmtree(entry), entry.touch()),
    "another key's": lambda entry: (shutil.rmtree(entry), entry.with_name("other").rename(entry)),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_entry_is_replaced(damage, cache):
    fetch(text="old"), fetch("other", text="old")
    DAMAGE[damage](cache / "key")
    assert [fetch(text="new"), fetch(text="newer")] == ["new", "new"]


def test_an_interrupted_write_leaves_nothing(cache):
    def write(folder):
        (folder / "file").write_text("half")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        read_through_cache("key", write, print)
    assert names(cache) == []


@pytest.mark.parametrize("number", [errno.ENOSPC, errno.EROFS, errno.EACCES])
def test_a_cache_that_refuses_a_write_is_passed_by(number, cache):
    def write(folder):
        if cache in folder.parents:
            raise OSError(number, os.strerror(number))
        (folder / "file").touch()

    assert read_through_cache("key", write, names) == ["file"]
    assert names(cache) == []


@posix
def test_a_folder_that_others_can_write_to_is_not_used(cache):
    fetch(text="planted")
    assert cache.stat().st_mode & 0o777 == 0o700
    cache.chmod(0o770)
    assert (fetch(), disk_cache.has_entry("key")) == ("right", False)


@posix
def test_another_users_folder_is_not_used(cache, monkeypatch):
    fetch(text="planted")
    monkeypatch.setattr(os, "geteuid", lambda: cache.stat().st_uid + 1)
    assert fetch() == "right"


def test_the_entries_used_longest_ago_and_abandoned_drafts_are_deleted(cache, monkeypatch):
    monkeypatch.setattr(disk_cache, "LARGEST_SIZE", 2500)
    fetch("a", "x" * 1000), fetch("b", "x" * 1000)
    (cache / "draft-abandoned").mkdir(), (cache / "draft-busy").mkdir()
    for age, name in enumerate(["a", "b", "draft-abandoned"]):
        os.utime(cache / name, (age, age))
    fetch("a"), fetch("c", "x" * 1000)
    assert names(cache) == ["a", "c", "draft-busy"]


@posix
def test_two_processes_can_write_one_entry_at_once(cache):
    context = multiprocessing.get_context("fork")
    both_writing, results = context.Barrier(2), context.SimpleQueue()

    def write(folder):
        (folder / "file").write_text(str(os.getpid()))
        both_writing.wait(60)

    def run():
        results.put(read_through_cache("key", write, lambda folder: (folder / "file").read_text()))

    processes = [context.Process(target=run) for _ in range(2)]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    assert [process.exitcode for process in processes] == [0, 0]
    assert results.get() == results.get() == fetch()
    assert names(cache) == ["key"]


def test_a_second_start_neither_hashes_nor_merges_the_encoder(low_rank, cache, monkeypatch):
    first = vectors(spacy.load(low_rank[1]))
    for name in ("fingerprint_of", "merge_updates"):
        monkeypatch.setattr(updated_weights, name, lambda _: pytest.fail("read the whole encoder"))
    for name in ("pickle.loads", "pickle.load", "torch.load"):
        monkeypatch.setattr(name, lambda *_, **__: pytest.fail("unpickled"))
    assert numpy.array_equal(vectors(spacy.load(low_rank[1])), first)


def test_the_vectors_are_the_same_with_a_damaged_cache_or_none(low_rank, cache):
    first = vectors(spacy.load(low_rank[1]))
    flip_a_bit(max(cache.glob("*/*"), key=lambda path: path.stat().st_size))
    assert numpy.array_equal(vectors(spacy.load(low_rank[1])), first)
    shutil.rmtree(cache.parent)
    cache.parent.touch()  # not even root can make a folder below a file
    assert numpy.array_equal(vectors(spacy.load(low_rank[1])), first)


def test_other_updates_and_other_versions_get_entries_of_their_own(low_rank, cache, monkeypatch):
    first = vectors(spacy.load(low_rank[1]))
    stored = srsly.msgpack_loads(
        srsly.read_msgpack(low_rank[1] / "transformer" / "model")["shims"][0][0]
    )
    updates = unpack(stored["weights"])
    updates["encoder.layer.1.output.dense.up"][-1] += 1
    nlp = spacy.load(low_rank[1])
    shim_of(nlp).from_bytes(srsly.msgpack_dumps(stored | {"weights": pack(updates)}))
    assert not numpy.array_equal(vectors(nlp), first)
    monkeypatch.setattr(backends, "version", lambda _: "99")
    vectors(spacy.load(low_rank[1]))
    assert len(names(cache)) == 3


def test_weights_changed_in_memory_are_used_and_never_cached(low_rank, cache):
    first, nlp = vectors(spacy.load(low_rank[1])), spacy.load(low_rank[1])
    with torch.no_grad():
        shim_of(nlp).network.transformer.encoder.layer[1].output.LayerNorm.bias += 1
    assert not numpy.array_equal(vectors(nlp), first)
    assert numpy.array_equal(vectors(spacy.load(low_rank[1])), first)


def test_a_wrong_encoder_is_refused_though_the_cache_is_filled(low_rank, cache, tmp_path):
    vectors(spacy.load(low_rank[1]))
    with pytest.raises(RstError, match="not the encoder"):
        spacy_rst.load(low_rank[1], encoder=toy.write_encoder(tmp_path / "other", seed=1))


def test_damage_deep_in_the_encoder_reaches_no_result(low_rank, toy_encoder, cache, tmp_path):
    first = vectors(spacy.load(low_rank[1]))
    folder = shutil.copytree(toy_encoder, tmp_path / "encoder")
    weights = load_file(toy_encoder / "model.safetensors")
    weights["embeddings.word_embeddings.weight"][9:] *= -1
    save_file(weights, folder / "model.safetensors")
    nlp = spacy_rst.load(low_rank[1], encoder=folder)
    assert numpy.array_equal(vectors(nlp), first)
    with pytest.raises(RstError, match="damaged"):
        nlp.to_bytes()
    with pytest.raises(RstError, match="damaged"):
        spacy_rst.load(low_rank[1], encoder=folder, precise=True)


def test_a_model_that_started_from_the_cache_can_be_saved_and_pickled(low_rank, cache):
    first = vectors(spacy.load(low_rank[1]))
    pickled = pickle.loads(pickle.dumps(spacy.load(low_rank[1])))
    saved = spacy.load(low_rank[1]).from_bytes(spacy.load(low_rank[1]).to_bytes())
    for twin in (pickled, saved):
        numpy.testing.assert_allclose(vectors(twin), first)


def test_threads_share_one_backend(low_rank, cache):
    shim = shim_of(spacy.load(low_rank[1]))
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: shim.backend(), range(4)))) == 1


@posix
def test_forked_workers_fill_the_cache_and_agree(low_rank, cache):
    nlp = spacy.load(low_rank[1])
    forked = [toy.outline(doc) for doc in nlp.pipe(toy.TEXTS, n_process=2, batch_size=1)]
    assert len(names(cache)) == 1
    assert forked == [toy.outline(nlp(text)) for text in toy.TEXTS]

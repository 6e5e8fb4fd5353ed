"""Measure what each optimisation gains, by switching it off.

    python benchmarks/optimisations.py corpus/gum/dev.spacy [NAME ...]

Every measurement runs in a new process, on one thread. A time is the least of three rounds, in CPU
seconds. Download the encoders first.
"""

import math
import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any
from unittest.mock import patch

ROUNDS = 3
ML = "spacy_rst.ml"


def gold(corpus: str, count: int) -> list[Any]:
    """Return the corpus's first documents."""
    import spacy_rst

    return spacy_rst.read(corpus)[:count]


def seconds(work: Callable[[], object]) -> float:
    """Return the least time that the work takes, after one round to warm up."""
    times = []
    for _ in range(ROUNDS + 1):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times[1:])


def start(model: str, corpus: str) -> float:
    """Time the process up to its first tree."""
    import spacy_rst

    spacy_rst.load(model)("We left because it rained.")
    return time.process_time()


def parse(corpus: str) -> float:
    """Time the small model on four documents."""
    import spacy_rst

    nlp, texts = spacy_rst.load(), [doc.text for doc in gold(corpus, 4)]
    return seconds(lambda: list(nlp.pipe(texts)))


def build_tree(corpus: str) -> float:
    """Time the small model's parser alone, on eight documents that are joined into one."""
    import spacy_rst

    nlp = spacy_rst.load()
    doc = nlp("\n\n".join(doc.text for doc in gold(corpus, 8)), disable=["doc_cleaner"])
    return seconds(lambda: nlp.get_pipe("rst_parser")(doc))


def train(model: str, corpus: str) -> float:
    """Time a training step on one document, in 32-bit floats as on a CPU without bfloat16."""
    from spacy.training import Example

    import spacy_rst

    nlp = spacy_rst.load(model, precise=True)
    examples = [Example(nlp.make_doc(doc.text), doc) for doc in gold(corpus, 1)]
    optimizer = nlp.create_optimizer()
    with patch("random.uniform", lambda *_: 1):  # the same windows in every round
        return seconds(lambda: nlp.update(examples, sgd=optimizer))


def int8_error(corpus: str) -> float:
    """Return how far the base model's int8 vectors are from the exact ones, in per cent."""
    import numpy

    import spacy_rst

    text = gold(corpus, 1)[0].text
    with patch(f"{ML}.encoder.backends.disk_cache.read_through_cache", _without_cache):
        exact, rounded = (
            spacy_rst.load("en_rst_base", precise=precise)(text, disable=["doc_cleaner"])._.trf_data
            for precise in (True, False)
        )
    spread = numpy.linalg.norm(exact.rows - exact.rows.mean(0))
    return float(100 * numpy.linalg.norm(exact.rows - rounded.rows) / spread)


def _without_cache(key: str, write: Callable[[Path], None], read: Callable[[Path], Any]) -> Any:
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as folder:
        write(Path(folder))
        return read(Path(folder))


def _torch_classifier() -> Any:
    from spacy_rst.ml.parser.slots import TorchClassifier

    class WithoutNumpy(TorchClassifier):
        batch_size = 64

        def __call__(self, foci: Any) -> Any:
            with patch("torch.is_grad_enabled", lambda: True):
                return super().__call__(foci)

    return patch(f"{ML}.parser.pooled.NumpyClassifier", WithoutNumpy)


def _unfused_adam() -> Any:
    from torch.optim import AdamW

    class Unfused(AdamW):
        def __init__(self, weights: Any, fused: bool) -> None:
            super().__init__(weights)

    return patch("torch.optim.AdamW", Unfused)


WORKLOADS: dict[str, Callable[[str], float]] = {
    "start, small": partial(start, "en_rst_small"),
    "start, multilingual": partial(start, "xx_rst_base"),
    "parse": parse,
    "tree": build_tree,
    "step, small": partial(train, "en_rst_small"),
    "step, base": partial(train, "en_rst_base"),
    "int8 error": int8_error,
}
# Each optimisation's workload, and a function that returns a context in which it is switched off.
OPTIMISATIONS: dict[str, tuple[str, Callable[[], Any]]] = {
    "int8": ("parse", lambda: patch(f"{ML}.encoder.shim.EncoderShim.backend", lambda _: None)),
    "avx512": ("parse", lambda: patch.dict(os.environ, CT2_FORCE_CPU_ISA="AVX2")),
    "centring": (
        "int8 error",
        lambda: patch(f"{ML}.encoder.backends.centred_weights", lambda _, weights, __: weights),
    ),
    "speculation": ("tree", lambda: patch(f"{ML}.parser.decoding.MIN_STRETCHES", math.inf)),
    "numpy_classifier": ("tree", _torch_classifier),
    "paused_gc": ("start, small", lambda: patch("gc.disable")),
    "own_bert": (
        "start, small",
        lambda: patch(f"{ML}.encoder.hugging_face.is_bert", lambda _: False),
    ),
    "unigram": (
        "start, multilingual",
        lambda: patch(f"{ML}.encoder.unigram.UnigramVocabulary.of", lambda _: None),
    ),
    "fused_adam": ("step, small", _unfused_adam),
    "numpy_product": (
        "step, base",
        lambda: patch(f"{ML}.encoder.low_rank._NumpyProduct.apply", lambda x, w: x @ w.T),
    ),
}


def _measure(workload: str, corpus: str, without: str | None) -> float:
    with OPTIMISATIONS[without][1]() if without else nullcontext():
        return WORKLOADS[workload](corpus)


@cache
def measure(workload: str, corpus: str, without: str | None = None) -> float:
    """Run a workload in a new process, with one optimisation switched off or with none."""
    figures = []
    for _ in range(ROUNDS if workload.startswith("start") else 1):
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            figures.append(process.submit(_measure, workload, corpus, without).result())
    return min(figures)


def main(corpus: str, *names: str) -> None:
    """Print a line for each of the named optimisations, or for all."""
    os.environ["OMP_NUM_THREADS"] = "1"
    for name in names or OPTIMISATIONS:
        workload = OPTIMISATIONS[name][0]
        on, off = measure(workload, corpus), measure(workload, corpus, name)
        print(
            f"{name:17}{workload:21}with {on:6.3f}, without {off:6.3f}: {off / on:.2f}", flush=True
        )


if __name__ == "__main__":
    main(*sys.argv[1:])

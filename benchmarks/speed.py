"""Time the bundled models, and dipo's DMRST parser if it is installed, on the same documents.

    python benchmarks/speed.py corpus/gum/dev.spacy [--threads 1] [--documents 30]

Each system runs in a process of its own. Ours start from raw text and run all four components.
dipo has roberta-base with untrained heads and is given the gold EDUs, which spares it segmenting.
"""

import argparse
import json
import os
import platform
import re
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

Document = dict[str, Any]  # "text", and the texts of its "edus"
Prepare = Callable[[list[Document]], Callable[[], object]]  # gives the work to time

THREAD_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")
FIRST = {"text": "We left because it rained.", "edus": ["We left", "because it rained."]}


class Stopwatch:
    """Adds up the time spent inside one method."""

    def __init__(self, owner: object, method: str) -> None:
        self.seconds, original = 0.0, getattr(owner, method)

        def timed(*args: Any, **kwargs: Any) -> Any:
            started = time.perf_counter()
            result = original(*args, **kwargs)
            self.seconds += time.perf_counter() - started
            return result

        setattr(owner, method, timed)


def load_ours(name: str) -> tuple[Prepare, Stopwatch]:
    """Load one of our models, and return a way to prepare its work and its encoder's stopwatch."""
    import spacy_rst

    nlp = spacy_rst.load(name)

    def prepare(documents: list[Document]) -> Callable[[], object]:
        return lambda: list(nlp.pipe(document["text"] for document in documents))

    transformer: Any = nlp.get_pipe("transformer")
    return prepare, Stopwatch(type(transformer.model.shims[0].backend()), "__call__")


def load_dipo() -> tuple[Prepare, Stopwatch]:
    """Build dipo's parser, and return a way to prepare its work and its encoder's stopwatch."""
    from dipo.rst.data.tree import RstTree
    from dipo.rst.parsers.dmrst.configuration_dmrst import DMRSTConfig
    from dipo.rst.parsers.dmrst.modeling_dmrst import DMRSTParser

    from spacy_rst.tree.inventory import GUM

    kinds = {"satellite": "rst", "multinuclear": "multinuc"}
    relations = [(name, kind) for role, kind in kinds.items() for name in GUM.to_lists()[role]]
    parser = DMRSTParser(
        DMRSTConfig("", "", relation_types=relations, model_name="FacebookAI/roberta-base")
    )

    def tree_over(edus: list[str]) -> RstTree:
        chain = [(cut, "NS", relations[0][0]) for cut in range(1, len(edus))]
        return RstTree.from_parsing_actions(chain, edus, relation_types=relations)

    def prepare(documents: list[Document]) -> Callable[[], object]:
        trees = [tree_over(document["edus"]) for document in documents]
        return lambda: list(map(parser.predict, trees))

    return prepare, Stopwatch(parser.encoder, "forward")


def measure(system: str, documents: list[Document]) -> dict[str, float]:
    """Return a system's speed, start-up time, peak memory and encoder's share, in this process."""
    started = time.perf_counter()
    prepare, encoder = load_dipo() if system == "dipo" else load_ours(system)
    prepare([FIRST])()
    first_result = time.perf_counter() - started
    parse = prepare(documents)
    started, encoder.seconds = time.perf_counter(), 0.0
    parse()
    seconds = time.perf_counter() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        "words/s": sum(len(document["text"].split()) for document in documents) / seconds,
        "first result, s": first_result,
        "peak MB": peak / (1e6 if sys.platform == "darwin" else 1e3),
        "encoder %": 100 * encoder.seconds / seconds,
    }


def in_own_process(system: str, documents: list[Document], threads: int) -> dict[str, float]:
    """Call `measure` in a new process that has this many threads."""
    limits = dict.fromkeys(THREAD_VARIABLES, str(threads))
    output = subprocess.check_output(
        [sys.executable, __file__, "--measure", system],
        input=json.dumps(documents).encode(),
        env={**os.environ, **limits, "TOKENIZERS_PARALLELISM": "false"},
    )
    return json.loads(output.splitlines()[-1])


def read_documents(corpus: Path) -> list[Document]:
    """Read the text and the EDUs of each document in a corpus."""
    import spacy_rst

    return [{"text": d.text, "edus": [e.text for e in d._.edus]} for d in spacy_rst.read(corpus)]


def long_text(documents: list[Document], size: int) -> str:
    """Return one text of `size` words, repeating the documents as often as that takes."""
    words = re.findall(r"\S+\s*", "".join(d["text"] + "\n\n" for d in documents))
    return "".join(words[index % len(words)] for index in range(size))


def cpu_type() -> str:
    """Return the CPU's name and, on Linux, those of its instruction sets that matter for speed."""
    info = Path("/proc/cpuinfo")
    if not info.exists():
        return platform.processor()
    text = info.read_text()
    flags = [flag for flag in ("avx2", "avx512_vnni", "avx512_bf16", "amx_int8") if flag in text]
    return f"{''.join(re.findall(r'model name.*: (.*)', text)[:1])} ({', '.join(flags)})"


def show(name: str, figures: dict[str, float]) -> None:
    """Print one system's figures on a line."""
    print(f"{name:28}", "   ".join(f"{key} {value:,.1f}" for key, value in figures.items()))


def main() -> None:
    """Time each system on the corpus or, with --long, the first system on two long texts."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="?")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--documents", type=int, help="take only the first so many")
    parser.add_argument(
        "--systems", nargs="+", default=["en_rst_small", "en_rst_base", "xx_rst_base", "dipo"]
    )
    parser.add_argument("--long", action="store_true", help="time one long document instead")
    parser.add_argument("--measure", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.measure:
        print(json.dumps(measure(args.measure, json.load(sys.stdin))))
        return
    documents = read_documents(args.corpus)[: args.documents]
    print(f"{cpu_type()}, {args.threads} thread(s)")
    if args.long:
        for size in (10_000, 100_000):
            long = [{"text": long_text(documents, size)}]
            show(f"one text of {size:,} words", in_own_process(args.systems[0], long, args.threads))
        return
    for system in args.systems:
        if system != "dipo" or find_spec("dipo"):
            show(system, in_own_process(system, documents, args.threads))


if __name__ == "__main__":
    main()

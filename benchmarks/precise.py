"""Measure what the default's rounding costs in F1, and how many nodes survive a change of CPU.

    python benchmarks/precise.py corpus/gum/dev.spacy en_rst_small [--cap VNNI|AVX2|SSE41]

`--cap` limits the CPU instructions that the libraries may use. Each run is a process of its own,
because they choose their kernels as they load.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

KEYS = (
    "sentence_f",
    "edu_f",
    "connective_f",
    "parseval_span",
    "parseval_nuclearity",
    "parseval_full",
)
VARIABLES = (
    "ONEDNN_MAX_CPU_ISA",
    "CT2_FORCE_CPU_ISA",
    "ATEN_CPU_CAPABILITY",
    "OPENBLAS_CORETYPE",
    "MKL_ENABLE_INSTRUCTIONS",
)
CAPS = {
    "VNNI": ("AVX512_CORE_VNNI", "AVX512", "avx512", "SkylakeX", "AVX512_E1"),
    "AVX2": ("AVX2", "AVX2", "avx2", "Haswell", "AVX2"),
    "SSE41": ("SSE41", "GENERIC", "default", "Nehalem", "SSE4_2"),
}


def measure(corpus: str, model: str, precise: str) -> None:
    """Parse the corpus in this process, and print the scores and the nodes as JSON."""
    import spacy_rst
    from spacy_rst.evaluation.parseval import constituents
    from spacy_rst.evaluation.pipelines import dev_examples

    nlp = spacy_rst.load(model, precise=precise == "True")
    examples = list(dev_examples(nlp, Path(corpus)))
    for example, doc in zip(examples, nlp.pipe(e.predicted for e in examples), strict=True):
        example.predicted = doc
    scores: dict[str, float] = {}
    component: Any
    for _, component in nlp.pipeline[1:-1]:
        scores |= component.score(examples)
    trees = [constituents(example.predicted._.rst_tree)["parseval"] for example in examples]
    nodes = [f"{index} {node}" for index, tree in enumerate(trees) for node in tree]
    print(json.dumps({"scores": [round(100 * scores[key], 1) for key in KEYS], "nodes": nodes}))


def run(corpus: str, model: str, precise: bool, cap: str | None) -> Any:
    """Call `measure` in a new process, under one of `CAPS` or none, and return what it prints."""
    capped = dict(zip(VARIABLES, CAPS[cap], strict=True)) if cap else {}
    command = [sys.executable, __file__, corpus, model, "--measure", str(precise)]
    return json.loads(subprocess.check_output(command, env={**os.environ, **capped}))


def main() -> None:
    """Print the scores with and without `precise`, and the share of nodes that survive a cap."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("model")
    parser.add_argument("--cap", choices=CAPS)
    parser.add_argument("--measure", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.measure:
        return measure(args.corpus, args.model, args.measure)
    print(*KEYS)
    for precise in (False, True):
        result = run(args.corpus, args.model, precise, None)
        print("precise" if precise else "default", *result["scores"], flush=True)
        if args.cap:
            nodes, capped = result["nodes"], run(args.corpus, args.model, precise, args.cap)
            same = set(nodes) & set(capped["nodes"])
            print(f"  the same at {args.cap}: {len(same) / len(nodes):.1%} of the nodes")
    return None


if __name__ == "__main__":
    main()

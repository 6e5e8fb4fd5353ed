"""Time `spacy-rst parse` with one worker and with two, on an idle machine with two cores or more.

python benchmarks/workers.py corpus.jsonl [--model en_rst_small]

Start-up is timed apart, by parsing a batch of one-word texts on each. Use a corpus that takes
one worker a few minutes, or start-up will dominate.
"""

import argparse
import filecmp
import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy_rst.batch.items import BATCH_DOCUMENTS


def seconds(corpus: Path, output: Path, model: str, workers: int) -> float:
    """Return the time on the clock of one whole `spacy-rst parse` command."""
    options = ["--output", str(output), "--model", model, "--workers", str(workers)]
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "spacy_rst", "parse", str(corpus), *options], check=True)
    return time.perf_counter() - start


def count_words(output: Path) -> int:
    """Count the words between spaces in the texts of a JSONL file."""
    with output.open(encoding="utf-8") as lines:
        return sum(len(json.loads(line)["text"].split()) for line in lines)


def main() -> None:
    """Time both settings, check that their outputs are identical, and print the speed-up."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help='JSONL with a "text" in each line')
    parser.add_argument("--model", default="en_rst_small")
    arguments = parser.parse_args()
    whole, start_up = {}, {}
    with TemporaryDirectory() as name:
        folder = Path(name)
        warm_up = folder / "warm-up.jsonl"
        warm_up.write_text('{"text": "Yes."}\n' * (BATCH_DOCUMENTS + 1))  # two batches
        seconds(warm_up, folder / "unused.jsonl", arguments.model, 1)  # fills the disk cache
        for workers in (1, 2):
            output = folder / f"{workers}.jsonl"
            start_up[workers] = seconds(warm_up, folder / "unused.jsonl", arguments.model, workers)
            whole[workers] = seconds(arguments.corpus, output, arguments.model, workers)
        if not filecmp.cmp(folder / "1.jsonl", folder / "2.jsonl", shallow=False):
            sys.exit("The two outputs differ.")
        words = count_words(output)

    print(f"{words:,} words between spaces; the two outputs are identical")
    for workers, total in whole.items():
        print(
            f"--workers {workers}: {total:.1f} s, {words / total:,.0f} words a second, "
            f"start-up {start_up[workers]:.1f} s"
        )
    print(f"ratio, whole command: {whole[1] / whole[2]:.2f}")
    if all(whole[workers] > 2 * start_up[workers] for workers in whole):
        print(f"ratio, less start-up: {(whole[1] - start_up[1]) / (whole[2] - start_up[2]):.2f}")
    else:
        print("The corpus is too small to tell parsing from start-up.")


if __name__ == "__main__":
    main()

"""Tabulate the `gumdrop` workflow's scores over several corpora.

Usage: python benchmarks/gumdrop_table.py training/gumdrop
"""

import json
import sys
from pathlib import Path
from statistics import mean


def main(folder: str) -> None:
    """Print a Markdown table each for dev and test, with a column for each finished run."""
    runs = {
        path.parent.name: json.loads(path.read_text("utf-8"))
        for path in sorted(Path(folder).glob("*/scores.json"))
    }
    if not runs:
        sys.exit(f"{folder} holds no finished run.")
    for split in ("dev", "test"):
        print(f"\n| {split} | {' | '.join(runs)} | mean |\n|{'---|' * (len(runs) + 2)}")
        for task, members in next(iter(runs.values()))[split].items():
            for member in members:
                row = [100 * scores[split][task][member] for scores in runs.values()]
                cells = " | ".join(f"{figure:.1f}" for figure in [*row, mean(row)])
                print(f"| {task} {member} | {cells} |")


if __name__ == "__main__":
    main(*sys.argv[1:])

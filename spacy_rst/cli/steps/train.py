"""The step that trains a pipeline from config files."""

from pathlib import Path
from typing import Annotated

import srsly
import typer

from ...errors import RstError
from ...pipeline.loading import load, locate, use_gpu
from ...training.recipes import start_path
from ...training.runs import fine_tune, merged_config, train_from_scratch, train_new_heads
from . import run_step


def train(
    output: Path,
    configs: Annotated[list[Path], typer.Argument(help="Later files override earlier ones.")],
    gold: Annotated[Path | None, typer.Option(help="A folder with train and dev .spacy.")] = None,
    start_from: Annotated[str, typer.Option(help="A model to fine-tune.")] = "",
    frozen: Annotated[bool, typer.Option(help="Fine-tune only that model's heads.")] = False,
    encoder_from: Annotated[str, typer.Option(help="Train new heads on its frozen encoder.")] = "",
    vectors: Annotated[Path | None, typer.Option(help="Cache frozen vectors here.")] = None,
    settings: Annotated[list[str] | None, typer.Option("--set", help="section.key=value")] = None,
    gpu_id: int = -1,
) -> None:
    """Train a pipeline as CONFIGS say, and write the best one to OUTPUT/model-best.

    Run it again after a stop, and it resumes.
    """
    if (start_from and encoder_from) or (frozen and not (start_from or encoder_from)):
        raise RstError("Name one model to start from: with --start-from, or with --encoder-from.")
    use_gpu(gpu_id)
    paths = {f"paths.{split}": str(gold / f"{split}.spacy") for split in ("train", "dev") if gold}
    config = merged_config(configs, paths | dict(map(_override, settings or [])))
    if start_from:
        config["paths"]["start_from"] = start_path(start_from, frozen=frozen)
        best = fine_tune(load(start_from), config, output, frozen=frozen, vectors=vectors)
    elif encoder_from:
        config["paths"]["start_from"] = start_path(encoder_from, frozen=True)
        best = train_new_heads(config, locate(encoder_from), output, vectors)
    else:
        best = train_from_scratch(config, output)
    print(f"The best pipeline is in {best}")


def _override(setting: str) -> tuple[str, object]:
    """Split `section.key=value`. The value is read as JSON if it is that, or else as a string."""
    key, equals, value = setting.partition("=")
    if not equals:
        raise RstError(f"--set takes section.key=value, not {setting!r}.")
    try:
        return key, srsly.json_loads(value)
    except ValueError:
        return key, value


if __name__ == "__main__":
    run_step(train)

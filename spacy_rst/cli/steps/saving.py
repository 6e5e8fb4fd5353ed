"""How the steps write a pipeline over an earlier one."""

import shutil
from pathlib import Path

from spacy.language import Language

from ...errors import RstError
from ...pipeline.loading import CARD

PIPELINE_FILES = ("config.cfg", "meta.json", "tokenizer")


def check_replaceable(output: Path) -> None:
    """Raise RstError if `output` exists, and is something other than a pipeline."""
    if output.exists() and not all((output / name).is_file() for name in PIPELINE_FILES):
        raise RstError(f"{output} exists and is not a pipeline. Choose another output folder.")


def replace_pipeline(nlp: Language, output: Path) -> None:
    """Write a pipeline to `output`. One that is there goes once the new one is whole.

    The earlier pipeline's card stays.
    """
    draft = output.with_name(f"{output.name}.draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.parent.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(draft)
    if (output / CARD).is_file():
        shutil.copyfile(output / CARD, draft / CARD)
    shutil.rmtree(output, ignore_errors=True)
    draft.rename(output)

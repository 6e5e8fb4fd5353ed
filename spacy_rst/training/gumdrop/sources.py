"""What a pipeline's members were made from, so that `--reuse` never mixes two runs."""

from pathlib import Path

import srsly

from ...errors import RstError

META_KEY = "gumdrop_sources"


def check_same_sources(model: Path, sources: dict[str, str]) -> None:
    if not (model / "meta.json").is_file():
        return
    saved = srsly.read_json(model / "meta.json").get(META_KEY, {})
    for name, value in sources.items():
        if saved.get(name) != value:
            raise RstError(
                f"{model} was trained with {name} = {saved.get(name)!r}, not {value!r}. "
                "Repeat that run's options, or leave out --reuse."
            )

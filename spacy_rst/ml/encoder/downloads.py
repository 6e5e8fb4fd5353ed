"""Finds an encoder's files in a folder, or downloads them from the Hugging Face hub."""

import errno
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import HTTPError, RemoteEntryNotFoundError
from huggingface_hub.utils import tqdm
from safetensors import SafetensorError

from ...errors import RstError

WEIGHTS = "model.safetensors"
SHARD_INDEX = "model.safetensors.index.json"
LOG_INTERVAL = 30  # seconds between reports of progress, where standard error is not a terminal
CANNOT_WRITE = {errno.EACCES, errno.EROFS, errno.ENOSPC, errno.ENOTDIR}


def is_folder(name: str) -> bool:
    """Tell whether an encoder's name is that of a local folder, and not of a model on the hub."""
    return Path(name).is_dir()


def encoder_file(name: str, revision: str | None, file: str, *, force: bool = False) -> Path:
    """Return one file's path. A hub's file is downloaded if it is not cached, or by `force`."""
    if is_folder(name):
        return Path(name, file)
    bar = _progress_bar(name) if file.endswith(".safetensors") else None
    path = hf_hub_download(name, file, revision=revision, force_download=force, tqdm_class=bar)
    return Path(path)


def weight_files(name: str, revision: str | None, *, force: bool = False) -> list[Path]:
    """Return the paths of the encoder's safetensors file, or of all its shards.

    force: download them even if they are cached.
    Raises FileNotFoundError if the encoder has no weights in that format.
    """
    fetch = partial(encoder_file, name, revision, force=force)
    # Without a network, the hub cannot say that it has no single file, so cached shards go first.
    has_shards = not is_folder(name) and isinstance(
        try_to_load_from_cache(name, SHARD_INDEX, revision=revision), str
    )
    for file in [SHARD_INDEX] if has_shards else [WEIGHTS, SHARD_INDEX]:
        try:
            path = fetch(file)
        except RemoteEntryNotFoundError:
            continue
        if path.is_file() and file == WEIGHTS:
            return [path]
        if path.is_file():
            shards = set(json.loads(path.read_bytes()).get("weight_map", {}).values())
            return [fetch(shard) for shard in sorted(shards)]
    raise FileNotFoundError(
        f"it has neither {WEIGHTS} nor {SHARD_INDEX}. Weights in other formats are not read: "
        "convert them with `save_pretrained` of transformers."
    )


def _progress_bar(name: str) -> type[tqdm]:
    """Return a progress bar that names the encoder, and that shows in a log too.

    The hub's bar names only the file, and is hidden unless standard error is a terminal.
    """

    class Bar(tqdm):
        def __init__(self, *args: Any, **settings: Any) -> None:
            settings["desc"] = f"Downloading {name}"
            if settings.get("disable") is None and sys.stderr and not sys.stderr.isatty():
                settings.update(disable=False, mininterval=LOG_INTERVAL, maxinterval=float("inf"))
            super().__init__(*args, **settings)

    return Bar


@contextmanager
def explaining_failure(name: str, *, force: bool = False) -> Iterator[None]:
    """Turn a failure to download or read an encoder into an RstError that says what to do.

    force: whether this is a second download, to replace files that were found damaged.
    """
    context = "its downloaded files are damaged and must be fetched again, but " * force
    try:
        yield
    # HTTPError is the base class in the hub's HTTP client. Its Xet client raises RuntimeError.
    except (OSError, ValueError, RuntimeError, SafetensorError, HTTPError) as error:
        raise RstError(
            f"Cannot load the encoder {name!r}: {context}{_cause(error)} "
            "You can put its files in a folder. "
            "To load a model with spacy-rst, name that in the `encoder` setting or the environment "
            "variable SPACY_RST_ENCODER. To train one, or to use spacy.load, make it the encoder's "
            "`name` in the config."
        ) from error


def _cause(error: BaseException) -> str:
    """Say in a sentence why a download failed.

    The libraries report a refusal by the hub as a lack of network or as a missing file, so this
    looks for an HTTP status in the whole chain of errors.
    """
    link: BaseException | None = error
    while link:
        status = getattr(getattr(link, "response", None), "status_code", 0)
        if status == 429 or status >= 500:
            return f"the hub is busy (HTTP {status}). Try again later."
        if status == 403:
            return "the hub, or a proxy before it, refuses access (HTTP 403)."
        link = link.__cause__ or link.__context__
    message = str(error).partition("\n")[0].rstrip(".")
    if isinstance(error, HTTPError) and not isinstance(error, OSError):
        return f"the download failed ({type(error).__name__}: {message}). Try again."
    if isinstance(error, OSError) and error.errno in CANNOT_WRITE:
        return f"{message}. Downloads go to the folder that the variable HF_HOME names."
    return f"{message}."

"""`spacy-rst convert`: a file or folder from one format to another."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial, reduce
from operator import or_
from pathlib import Path
from typing import Annotated
from warnings import catch_warnings

import typer
from spacy.tokens import Doc

from ..annotations import RELATIONS
from ..errors import RstError
from ..formats.files import check_encoding, list_files, read, warn_dropped
from ..formats.inventory import used_relations
from ..formats.output import Inputs
from ..formats.table import FORMATS
from ..jobs.failures import Failures, FileDocs, read_each
from ..tree.inventory import GUM, Inventory
from .batch import Destination


def convert(
    input: Annotated[Path, typer.Argument(help="A file, or a folder of files.")],
    output: Annotated[
        Path | None, typer.Argument(help="A file or a folder. Standard output if left out.")
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(
            "--format", "-f", help=f"If OUTPUT has no extension to name it: {', '.join(FORMATS)}."
        ),
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(help="The input's encoding, if not UTF-8 or declared in it.")
    ] = None,
) -> None:
    """Convert treebank files from one format to another."""
    check_encoding(encoding)
    files = list_files(input)
    destination = Destination.of(output, format, Inputs(files))
    read_file = partial(read, encoding=encoding)
    needs_header = destination.format.name in ("rs3", "rs4") and destination.is_folder
    inventory = _shared_inventory(files, read_file) if needs_header else None
    failures = Failures()
    dropped: dict[str, None] = {}

    def prepared(found: Iterable[FileDocs]) -> Iterator[FileDocs]:
        for file, docs in found:
            for doc in docs:
                dropped.update(dict.fromkeys(destination.format.dropped(doc)))
                if inventory and RELATIONS.get(doc) is None:
                    RELATIONS.set(doc, inventory)
            yield file, docs

    destination.write(prepared(read_each(files, read_file, failures)), input, failures)
    warn_dropped(dropped)
    failures.exit_if_any()


def _shared_inventory(
    files: list[Path], read_file: Callable[[Path], list[Doc]]
) -> Inventory | None:
    """The relations of all files that have no header of their own, unless they are GUM's."""
    inventory = Inventory()
    for file in files:
        if file.suffix.lower() not in (".rs3", ".rs4", ".edus"):
            # The pass that converts the file reports its faults.
            with suppress(RstError, OSError), catch_warnings(action="ignore"):
                inventory = reduce(or_, map(used_relations, read_file(file)), inventory)
    return None if inventory <= GUM else inventory

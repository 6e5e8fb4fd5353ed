"""`spacy-rst convert` writes a treebank file or folder in another format."""

from contextlib import suppress
from functools import reduce
from operator import or_
from pathlib import Path
from typing import Annotated
from warnings import catch_warnings

import typer

from ..batch.inputs import TREEBANK_SUFFIXES, InputFile, find_files
from ..batch.items import Item, Result
from ..batch.originals import Originals
from ..batch.outputs import TREEBANK_EXTENSIONS, Output
from ..batch.reading import Reader
from ..doc.annotations import RELATIONS
from ..errors import RstError
from ..formats.failures import Failures
from ..formats.files import check_encoding, read, warn_dropped
from ..formats.table import OUTPUT_FORMATS
from ..formats.treebanks.inventory import used_relations
from ..text.tokens import plain_english
from ..tree.inventory import GUM, Inventory
from .options import Encoding, Force, Jsonl, OriginalTexts, format_option


def convert(
    input: Annotated[Path, typer.Argument(help="A file, or a folder of files.")],
    output: Annotated[
        Path | None, typer.Argument(help="A file or a folder. Standard output if left out.")
    ] = None,
    format: Annotated[
        str | None,
        format_option(f"If OUTPUT has no extension to name it: {', '.join(OUTPUT_FORMATS)}."),
    ] = None,
    encoding: Encoding = None,
    jsonl: Jsonl = False,
    originals: OriginalTexts = None,
    force: Force = False,
) -> None:
    """Convert treebank files from one format to another."""
    check_encoding(encoding)
    destination = Output.of(output, format, TREEBANK_EXTENSIONS, force=force)
    files = find_files([input], output, TREEBANK_SUFFIXES)
    writer = OUTPUT_FORMATS[destination.format]
    needs_header = writer.name in ("rs3", "rs4") and destination.is_folder
    inventory = _shared_inventory(files, encoding) if needs_header else None
    failures = Failures()
    dropped: list[str] = []

    def converted(item: Item) -> Result:
        if not item.problem:
            try:
                doc = item.to_doc(plain_english())
                dropped.extend(writer.dropped(doc))
                if inventory and RELATIONS.get(doc) is None:
                    RELATIONS.set(doc, inventory)
                return Result(item.target, b"".join(writer.serialize([doc])))
            except RstError as problem:
                item = item.failed(problem)
        failures.add(item.problem)
        return Result(item.target, problem=item.problem)

    texts = Originals(originals, encoding) if originals else None
    items = destination.assign(files, Reader(None, encoding, jsonl, originals=texts))
    destination.write(map(converted, items), failures)
    warn_dropped(dropped)
    failures.exit_if_any()


def _shared_inventory(files: list[InputFile], encoding: str | None) -> Inventory | None:
    """Return the relations to declare in the header of every .rs3 or .rs4 file of a folder.

    They are those used in all the input files that have no header themselves. Returns None if all
    of them are GUM's, whose header is the default.
    """
    inventory = Inventory()
    for file in files:
        if file.suffix not in (".rs3", ".rs4", ".edus"):
            # The pass that converts the file reports its faults.
            with suppress(RstError, OSError), catch_warnings(action="ignore"):
                docs = read(file.path, encoding=encoding)
                inventory = reduce(or_, map(used_relations, docs), inventory)
    return None if inventory <= GUM else inventory

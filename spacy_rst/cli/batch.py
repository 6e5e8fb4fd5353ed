"""Many files in, and a file or a folder out. A broken file does not stop the others."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from spacy.tokens import Doc

from ..annotations import get_meta
from ..errors import RstError
from ..formats.output import Inputs, file_name, write_whole
from ..formats.table import FORMATS, Format, format_named, format_of, has_format
from ..jobs.failures import Failures, FileDocs


@dataclass
class Destination:
    """Standard output if `path` is None, else one file or a folder of them."""

    path: Path | None
    format: Format
    is_folder: bool
    inputs: Inputs
    _origins: dict[str, Path] = field(default_factory=dict)

    @classmethod
    def of(cls, path: Path | None, format_name: str | None, inputs: Inputs) -> "Destination":
        """A path is a file if it exists as one or has a format's extension."""
        is_file = path is not None and not path.is_dir() and (path.exists() or has_format(path))
        if format_name:
            format = format_named(format_name)
        elif path and is_file:
            format = format_of(path)
        else:
            raise RstError(
                "Give the output file an extension, or name a format with --format: "
                f"{', '.join(FORMATS)}."
            )
        if path and is_file:
            inputs.protect(path)
            if has_format(path) and format_of(path) != format:
                raise RstError(f"--format {format.name} does not match the extension of {path}.")
        return cls(path, format, path is not None and not is_file, inputs)

    def write(self, files: Iterable[FileDocs], input_root: Path, failures: Failures) -> None:
        """In a folder, each file takes the place that its input has below `input_root`."""
        if not (self.path and self.is_folder):
            self._write_together(files, failures)
            return
        for file, docs in files:
            below = file.relative_to(input_root) if file != input_root else Path(file.name)
            target = self.path / below.with_suffix(f".{self.format.name}")
            if self.format.holds_several or len(docs) == 1:
                self._write_file(target, docs, file, failures)
                continue
            for doc in docs:
                name = f"{file_name(get_meta(doc).get('id'))}.{self.format.name}"
                self._write_file(target.with_name(name), [doc], file, failures)

    def _write_together(self, files: Iterable[FileDocs], failures: Failures) -> None:
        origin: Path | None = None

        def each_doc() -> Iterator[Doc]:
            nonlocal origin
            for origin, docs in files:  # noqa: B007
                yield from docs

        docs = each_doc()
        first = next(docs, None)
        if first is None and failures.count:
            return
        chunks = self.format.serialize([] if first is None else chain([first], docs))
        try:
            if self.path:
                write_whole(self.path, chunks)
            else:
                sys.stdout.buffer.writelines(chunks)
                sys.stdout.buffer.flush()
        except RstError as problem:
            raise RstError(f"{origin}: {problem}" if origin else problem) from None

    def _write_file(self, target: Path, docs: list[Doc], origin: Path, failures: Failures) -> None:
        key = str(target).casefold()  # as some file systems compare names
        try:
            if key in self._origins:
                raise RstError(f"{target} was already written from {self._origins[key]}.")
            self.inputs.protect(target)
            write_whole(target, self.format.serialize(docs))
            self._origins[key] = origin
        except RstError as problem:
            failures.add(f"{origin}: {problem}")
        except OSError as problem:
            failures.add(problem)

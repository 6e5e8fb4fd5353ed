"""Parsing documents one by one in this process, for the commands that show or use trees."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from spacy.tokens import Doc

from ..doc.annotations import TREE
from ..errors import RstError
from ..formats.failures import Failures
from ..formats.output import Inputs
from ..formats.source import shown
from ..text.tokens import plain_english
from .inputs import TREEBANK_SUFFIXES, InputFile
from .items import Item
from .job import Job
from .reading import Reader


@dataclass
class ParsedDocs:
    """An iterable of each document's name and Doc. A document that fails is reported and left out.

    is_ready: tells whether an annotated Doc can be used as it is, without the model.

    Iterating fills in the other fields:
    failures: the count of errors, for the exit status.
    unreadable: the file's name and the cause, for each document that failed.
    parsed_by: the model's name, by the name of each document that it parsed.
    """

    files: list[InputFile]
    reader: Reader
    job: Job
    is_ready: Callable[[Doc], object] = TREE.get
    failures: Failures = field(default_factory=Failures)
    unreadable: list[tuple[str, str]] = field(default_factory=list)
    parsed_by: dict[str, str] = field(default_factory=dict)

    def __iter__(self) -> Iterator[tuple[str, Doc]]:
        for file, prefix in zip(self.files, _names(self.files), strict=True):
            for item in self._items(file):
                name = prefix if item.is_whole_file else f"{prefix}/{item.id}"
                name = name if len(self.files) > 1 else item.id
                doc = item.problem or self._if_ready(item)
                if doc is None:
                    doc = self.job.parse_one(item)
                    self.parsed_by[name] = Path(self.job.model.name).name
                if isinstance(doc, Doc):
                    yield name, doc
                else:
                    self.failures.add(doc)
                    cause = doc.removeprefix(shown(file.path)).lstrip(",: ")
                    self.unreadable.append((shown(file.name), cause))

    @property
    def inputs(self) -> Inputs:
        """The files that are read, which no output may replace."""
        return Inputs(file.path for file in self.files)

    def _items(self, file: InputFile) -> Iterator[Item]:
        """Read a file. The model's tokenizer is loaded only if there is something to parse."""
        if file.suffix in TREEBANK_SUFFIXES and not self.reader.holds_records(file):
            items = list(replace(self.reader, model=None).items(file))
            if all(item.problem or self._if_ready(item) is not None for item in items):
                return iter(items)
        return self.reader.items(file)

    def _if_ready(self, item: Item) -> Doc | None:
        """Return the item's Doc if it needs no parsing, and otherwise None."""
        try:
            doc = item.to_doc(plain_english()) if item.is_annotated else None
        except RstError:  # the job reports it
            return None
        return doc if doc is not None and (self.is_ready(doc) or not doc.text.strip()) else None


def _names(files: list[InputFile]) -> list[str]:
    """Return each file's shortest unique name: its id, that with the extension, or its path."""
    choices = [(file.id, shown(file.name), shown(file.path)) for file in files]
    uses = Counter(name for names in choices for name in set(names))
    return [next((name for name in names if uses[name] == 1), names[-1]) for names in choices]

"""The arguments and options that several commands share."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from ..batch.inputs import find_files
from ..batch.job import Job
from ..batch.models import Model
from ..batch.parsed import ParsedDocs
from ..batch.reading import Reader
from ..doc.blocks import check_paragraphs
from ..formats.files import check_encoding
from ..formats.output import Inputs
from ..pipeline.loading import MULTILINGUAL, model_for
from ..text.languages import check_language

ENGLISH = "en_rst_small"


def _if_given(context: typer.Context, option: typer.CallbackParam, value: str) -> str | None:
    """The default that --help shows is only the usual one."""
    source = context.get_parameter_source(str(option.name))
    return None if source and source.name == "DEFAULT" else value


InputPaths = Annotated[
    list[Path],
    typer.Argument(
        help="Texts, Markdown, documents, JSONL, CSV, treebank files, folders of them, "
        "or - for standard input.",
        readable=False,  # a file that cannot be read must not stop the others
    ),
]
Encoding = Annotated[
    str | None, typer.Option(help="The input's encoding, if not UTF-8 or declared in it.")
]
Jsonl = Annotated[bool, typer.Option("--jsonl", help="Read the input as JSONL, whatever its name.")]


@dataclass(frozen=True, kw_only=True)
class Parsing:
    """How texts are read and parsed. Each field is an option."""

    model: Annotated[
        str | None,
        typer.Option(
            "--model",
            "-m",
            help="A bundled or installed pipeline, or its folder.",
            callback=_if_given,
        ),
    ] = ENGLISH
    lang: Annotated[
        str | None,
        typer.Option(
            help=f"The text's language, such as de. Any but en picks {MULTILINGUAL}. "
            "Without this or --model, a text that is plainly not English is refused."
        ),
    ] = None
    inventory: Annotated[
        str | None,
        typer.Option(help=f"Whose relations to give, such as pcc. It picks {MULTILINGUAL}."),
    ] = None
    precise: Annotated[
        bool, typer.Option("--precise", help="Slower; its trees hardly depend on the CPU.")
    ] = False
    paragraphs: Annotated[
        str | None,
        typer.Option(
            help="What ends a paragraph: auto, markdown, blank_lines, line_breaks or none. "
            "Markdown files and converted documents get markdown unless this is given.",
            callback=_if_given,
        ),
    ] = "auto"
    encoding: Encoding = None
    jsonl: Jsonl = False
    text_field: Annotated[str, typer.Option(help="The text's field in JSON or CSV.")] = "text"
    id_field: Annotated[str, typer.Option(help="The id's field in JSON or CSV.")] = "id"
    gpu_id: Annotated[int, typer.Option(help="The GPU to use, or -1 for the CPU.")] = -1

    def __post_init__(self) -> None:
        check_encoding(self.encoding)
        check_paragraphs(self.paragraphs or "auto")

    @cached_property
    def job(self) -> Job:
        lang = self.lang and check_language(self.lang)
        model = Model.named(
            self.model or model_for(lang, self.inventory),
            self.gpu_id,
            lang=lang,
            inventory=self.inventory,
            precise=self.precise,
        )
        is_chosen = self.model or lang or self.inventory
        return Job(model, paragraphs=self.paragraphs, english_only=not is_chosen)

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.job.model, self.encoding, self.jsonl, self.text_field, self.id_field)

    def docs(self, inputs: list[Path], output: Path | None = None) -> ParsedDocs:
        """The inputs' documents with their trees. `output` is refused if it is an input."""
        files = find_files(inputs, output)
        if output:
            Inputs(file.path for file in files).protect(output)
        return ParsedDocs(files, self.reader, self.job)


def with_parsing_options(command: Callable[..., None]) -> Callable[..., None]:
    """Makes an option of each field of Parsing, and passes them as the keyword `parsing`."""
    shared = inspect.signature(Parsing).parameters
    own = [p for p in inspect.signature(command).parameters.values() if p.name != "parsing"]

    @wraps(command)
    def expanded(*arguments: Any, **options: Any) -> None:
        given: dict[str, Any] = {"model": None, "paragraphs": None}
        given |= {name: options.pop(name) for name in shared if name in options}
        command(*arguments, **options, parsing=Parsing(**given))

    parameters = [*own, *shared.values()]
    expanded.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    expanded.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return expanded

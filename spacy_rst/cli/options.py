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
from ..pipeline.loading import DEFAULT_MODEL, MULTILINGUAL, model_for
from ..text.languages import check_language


def output_option(help: str) -> Any:
    """Return the `--output` option with this help text."""
    return typer.Option("--output", "-o", help=help)


def format_option(help: str) -> Any:
    """Return the `--format` option with this help text."""
    return typer.Option("--format", "-f", help=help)


def _none_unless_given(
    context: typer.Context, option: typer.CallbackParam, value: str
) -> str | None:
    """Replace an option's default by None, so that the command can tell it was left out.

    The default that --help shows is only the usual one: the real one depends on other options or on
    the input.
    """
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
Force = Annotated[
    bool, typer.Option("--force", help="Overwrite the output whatever it holds, but no input.")
]
GpuId = Annotated[int, typer.Option(help="The GPU to use, or -1 for the CPU.")]
Jsonl = Annotated[bool, typer.Option("--jsonl", help="Read the input as JSONL, whatever its name.")]
OriginalTexts = Annotated[
    Path | None,
    typer.Option(help="The texts, in a file or folder, whose paragraphs rstWeb has stripped."),
]


@dataclass(frozen=True, kw_only=True)
class Parsing:
    """The options that say how texts are read and parsed. Each field is one option.

    `model` and `paragraphs` are None if the command line leaves them out.
    """

    model: Annotated[
        str | None,
        typer.Option(
            "--model",
            "-m",
            help="A bundled or installed pipeline, or its folder.",
            callback=_none_unless_given,
        ),
    ] = DEFAULT_MODEL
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
            "Markdown files get markdown unless this is given. Documents keep their own blocks.",
            callback=_none_unless_given,
        ),
    ] = "auto"
    encoding: Encoding = None
    jsonl: Jsonl = False
    text_field: Annotated[str, typer.Option(help="The text's field in JSON or CSV.")] = "text"
    id_field: Annotated[str, typer.Option(help="The id's field in JSON or CSV.")] = "id"
    gpu_id: GpuId = -1

    def __post_init__(self) -> None:
        check_encoding(self.encoding)
        check_paragraphs(self.paragraphs or "auto")

    @cached_property
    def job(self) -> Job:
        """The Job that parses with these options. Its model is found, but not yet loaded."""
        lang = self.lang and check_language(self.lang)
        name = self.model or model_for(lang, self.inventory)
        model = Model.named(
            name, self.gpu_id, lang=lang, inventory=self.inventory, precise=self.precise
        )
        is_chosen = self.model or lang or self.inventory
        return Job(model, paragraphs=self.paragraphs, english_only=not is_chosen)

    @cached_property
    def reader(self) -> Reader:
        """The Reader that reads input files with these options."""
        return Reader(self.job.model, self.encoding, self.jsonl, self.text_field, self.id_field)

    def docs(self, inputs: list[Path]) -> ParsedDocs:
        """Return the documents of the inputs, which are parsed as they are iterated."""
        return ParsedDocs(find_files(inputs), self.reader, self.job)


def with_parsing_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a Typer command an option for each field of `Parsing`.

    The command declares the keyword argument `parsing`, in which it receives them all.
    """
    shared = inspect.signature(Parsing).parameters
    specific = [p for p in inspect.signature(command).parameters.values() if p.name != "parsing"]

    @wraps(command)
    def expanded(*arguments: Any, **options: Any) -> None:
        given = {name: options.pop(name) for name in shared if name in options}
        command(*arguments, **options, parsing=Parsing(**given))

    parameters = [*specific, *shared.values()]
    expanded.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    expanded.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return expanded

"""`spacy-rst parse` builds trees for texts and treebank files, and writes them."""

import hashlib
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from tqdm import tqdm

from ..batch.cluster import Cluster
from ..batch.inputs import InputFile, find_files
from ..batch.items import Finished, Result, in_batches
from ..batch.job import Job
from ..batch.journal import Run, Settings, open_journal
from ..batch.originals import Originals
from ..batch.outputs import EXTENSIONS, Output
from ..batch.processes import Processes
from ..batch.workers import run_here, run_on
from ..errors import RstError
from ..formats.failures import Failures, report
from ..formats.files import warn_dropped
from ..pipeline.loading import use_gpu
from .options import (
    Force,
    InputPaths,
    OriginalTexts,
    Parsing,
    format_option,
    output_option,
    with_parsing_options,
)


@with_parsing_options
def parse(
    inputs: InputPaths,
    *,
    output: Annotated[
        Path | None, output_option("A file or a folder. Standard output if left out.")
    ] = None,
    format: Annotated[
        str | None, format_option(f"If no extension of --output names it: {', '.join(EXTENSIONS)}.")
    ] = None,
    keep_tree: Annotated[
        bool, typer.Option("--keep-tree", help="Keep the input's subtrees, and build the rest.")
    ] = False,
    overwrite: Annotated[
        bool,
        typer.Option(
            "--overwrite", help="Predict the input's own sentences, EDUs and connectives afresh."
        ),
    ] = False,
    min_score: Annotated[
        float,
        typer.Option(min=0, max=1, help="Leave unattached the nodes that score under this."),
    ] = 0,
    originals: OriginalTexts = None,
    workers: Annotated[int, typer.Option(min=1, help="Processes to parse in, one a core.")] = 1,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Parse on this Dask cluster.")
    ] = None,
    force: Force = False,
    parsing: Parsing,
) -> None:
    """Parse texts into RST trees. A run with --output resumes when it is started again."""
    if scheduler is not None and workers > 1:
        raise RstError("Give either --workers or --scheduler: a cluster has its own workers.")
    if keep_tree and overwrite:
        raise RstError("Give either --keep-tree or --overwrite: a tree stands on its EDUs.")
    if scheduler is None:
        use_gpu(parsing.gpu_id)
    destination = Output.of(output, format, force=force)
    job = replace(
        parsing.job,
        format=destination.format,
        keep_tree=keep_tree,
        overwrite=overwrite,
        min_score=min_score,
    )
    files = find_files(inputs, destination.path)
    texts = Originals(originals, parsing.encoding) if originals else None
    batches = in_batches(destination.assign(files, replace(parsing.reader, originals=texts)))
    failures = Failures()
    tracked = partial(_with_progress, files=files, destination=destination, failures=failures)

    with _backend(job, workers, scheduler) as run:
        if path := destination.journal_path:
            with open_journal(path, _settings(inputs, parsing, job)) as journal:
                if not journal.is_empty():
                    report(f"resuming the run in {path}.", kind="Note")
                for _ in tracked(journal.resume(batches, run)):
                    pass
                destination.write(journal.results(), failures)
        else:
            destination.write(tracked(run(batches)), failures)
    failures.exit_if_any()


@contextmanager
def _backend(job: Job, workers: int, scheduler: str | None) -> Iterator[Run]:
    """Yield the function that runs batches: in this process, in workers or on a Dask cluster."""
    if scheduler is None and workers == 1:
        yield partial(run_here, job)
        return
    with closing(Processes(workers) if scheduler is None else Cluster(scheduler)) as pool:
        yield partial(run_on, pool, job)


def _settings(inputs: list[Path], parsing: Parsing, job: Job) -> Settings:
    """Return what must be unchanged for a run to resume another. The workers may differ."""
    paths = b"\0".join(bytes(path.absolute()) for path in inputs)
    return {
        "the inputs": hashlib.sha256(paths).hexdigest(),
        "the model or the version of spacy-rst": job.model.fingerprint,
        "whether a language or a model is named": not job.english_only,
        "--format": job.format,
        "--keep-tree": job.keep_tree,
        "--overwrite": job.overwrite,
        "--min-score": job.min_score or None,
        **{f"--{name.replace('_', '-')}": value for name, value in asdict(parsing).items()},
        "--model": None,  # its fingerprint counts, and not its name
        "--gpu-id": parsing.gpu_id >= 0,
    }


def _with_progress(
    finished: Iterable[Finished], files: list[InputFile], destination: Output, failures: Failures
) -> Iterator[Result]:
    """Yield each result, and report progress, errors and warnings on standard error.

    Each warning is shown once. At the end come the annotations of the input that the output has
    dropped, and those that the model has kept.
    """
    dropped: dict[str, None] = {}
    kept: dict[str, None] = {}
    reported: set[str] = set()
    documents = 0
    with _progress_bar(files, destination) as bar:
        for batch, results in finished:
            for result in results:
                dropped.update(dict.fromkeys(result.dropped))
                kept.update(dict.fromkeys(result.kept))
                unreported = [warning for warning in result.warnings if warning not in reported]
                if (result.problem or unreported) and sys.stderr.isatty():
                    bar.clear()
                for warning in unreported:
                    reported.add(warning)
                    report(warning, kind="Warning")
                if result.problem:
                    failures.add(result.problem)
                yield result
            documents += len(batch)
            bar.set_postfix_str(f"{documents:,} documents", refresh=False)
            bar.update(sum(item.input_bytes for item in batch))
    warn_dropped(dropped)
    if kept:
        remedy = "To predict them afresh, add --overwrite."
        report(f"the input's own labels are kept: {', '.join(kept)}. {remedy}", kind="Note")


def _progress_bar(files: list[InputFile], destination: Output) -> tqdm:
    """Return a bar that counts input bytes, whose total is known without reading the files.

    If standard error is not a terminal, the bar is written once a minute.
    """
    is_terminal = sys.stderr.isatty()
    return tqdm(
        total=sum(file.size for file in files) or None,
        unit="B",
        unit_scale=True,
        miniters=0,
        mininterval=0.5 if is_terminal else 60,
        maxinterval=float("inf"),
        delay=2 if is_terminal else 60,
        leave=False,
        disable=destination.path is None and sys.stdout.isatty(),
    )

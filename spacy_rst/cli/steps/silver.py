"""The step that builds a silver treebank to pretrain on."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, zip_longest
from math import ceil
from pathlib import Path
from typing import Annotated

import srsly
import typer
from spacy.tokens import Doc
from spacy.util import minibatch

from ...batch.inputs import InputFile, find_files
from ...batch.models import Model, load_pipeline, load_tokenizer
from ...batch.reading import Reader
from ...doc.annotations import update_meta
from ...errors import RstError
from ...formats.failures import Failures, read_each
from ...formats.files import check_encoding, list_files, read
from ...training.corpora.silver import HeldOut, without_relations, write_silver
from ...training.distillation import label_with_teacher
from . import run_step

FILES_OPEN = 64


def silver(
    output: Path,
    gold: Annotated[Path, typer.Option(help="The folder with dev.spacy and test.spacy.")],
    raw_text: Annotated[str, typer.Option(help="A folder of .txt or JSONL, or one file.")] = "",
    teacher: str = "en_rst_base",
    mega_dt: Annotated[str, typer.Option(help="Use this folder, and no teacher.")] = "",
    max_words: Annotated[int, typer.Option(help="0 takes all the text.")] = 0,
    encoding: Annotated[str, typer.Option(help="Of the text, if it is not UTF-8.")] = "",
    gpu_id: int = -1,
) -> None:
    """Build a silver treebank in OUTPUT, from raw text that a teacher labels or from MEGA-DT.

    Texts that overlap the gold dev or test set are left out. Run it again after a stop, and it
    resumes.
    """
    if not (mega_dt or raw_text):
        raise RstError("Name the text to label with --raw-text, or MEGA-DT with --mega-dt.")
    check_encoding(encoding or None)
    failures = Failures()
    if mega_dt:
        model = None
        files = [file for file in list_files(Path(mega_dt)) if file.suffix.lower() == ".dis"]
        trees = read_each(files, partial(read, encoding=encoding or None), failures)
        docs: Iterator[Doc] = (doc for _, file_docs in trees for doc in file_docs)
    else:
        model, inputs = Model.named(teacher, gpu_id), find_files([Path(raw_text)])
        files = [file.path for file in inputs]
        docs = _raw_docs(inputs, model, encoding or None, failures)
    test = gold / "test.spacy"
    held_out = read(gold / "dev.spacy") + (read(test) if test.exists() else [])
    counts = write_silver(
        docs,
        partial(_labelled, model) if model else without_relations,
        output,
        held_out=HeldOut(held_out),
        max_words=max_words,
        recipe={
            "teacher": model and model.fingerprint,
            "held_out": sum(len(doc.text) for doc in held_out),
            "files": len(files),
            "bytes": sum(file.stat().st_size for file in files),
        },
    )
    print(
        f"{counts.documents:,} model-labelled documents, {counts.words:,} words. Left out: "
        f"{counts.overlapping} that overlap the gold dev or test set, {failures.count} unreadable."
    )


def _labelled(teacher: Model, docs: list[Doc]) -> list[Doc]:
    return label_with_teacher(load_pipeline(teacher), docs)


def _raw_docs(
    files: list[InputFile], teacher: Model, encoding: str | None, failures: Failures
) -> Iterator[Doc]:
    """Yield the files' texts as tokenised Docs, and report unreadable ones to `failures`.

    The files are cut into at most FILES_OPEN stretches, and each gives a document in turn. So a
    limit on the words still keeps every genre.
    """
    reader, size = Reader(teacher, encoding), ceil(len(files) / FILES_OPEN)
    nlp = load_tokenizer(teacher)
    stretches = [chain.from_iterable(map(reader.items, some)) for some in minibatch(files, size)]
    for item in filter(None, chain.from_iterable(zip_longest(*stretches))):
        if item.problem or item.kind == "docbin":
            failures.add(item.problem or f"{item.place}: this is a treebank file, not raw text.")
            continue
        content = item.content.decode()
        doc = nlp.make_doc(srsly.json_loads(content)["text"] if item.kind == "json" else content)
        update_meta(doc, id=item.id, labelled_by=Path(teacher.name).name)
        yield doc


if __name__ == "__main__":
    run_step(silver)

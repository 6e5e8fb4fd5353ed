"""The work of `spacy-rst train`: fine-tuning a model on a folder of treebank files."""

import hashlib
import shutil
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from math import ceil
from pathlib import Path

import spacy
import srsly
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from wasabi import table

from ..batch.output_file import locked
from ..doc.annotations import CONNECTIVES, EDUS, SENSES, TREE, get_connectives, get_meta, set_senses
from ..errors import RstError
from ..evaluation.pipelines import scores_on
from ..formats.files import check_encoding, list_files
from ..formats.output import write_whole
from ..pipeline.loading import CARD, load, locate, model_for, use_gpu
from ..text.english import require_english
from .corpora.conversion import read_treebank, write_splits
from .corpora.splits import held_out_names
from .recipes import start_path
from .runs import fine_tune, merged_config
from .vector_cache import cached_vectors, encoder_names

Scores = dict[str, float]

CONFIG = Path(__file__).parent.parent / "configs" / "treebank.cfg"
WORK = ".training"  # in the output folder, until the model is there
LOCK = ".training.lock"  # in the output folder, while a run is going
RECIPE = "spacy_rst_recipe"  # in the finished model's meta
MIN_DOCUMENTS = {"train": 2, "dev": 1}
EPOCHS, MAX_STEPS = 10, 500  # the default length of a run
EVALUATIONS = 5  # in a run, each with a checkpoint
TITLES = {"edu_f": "EDUs", "connective_f": "connectives"} | {
    f"parseval_{measure}": measure for measure in ("span", "nuclearity", "full")
}


def adapt(
    folder: Path,
    output: Path,
    *,
    model: str | None,
    lang: str | None,
    steps: int | None,
    encoding: str | None,
    gpu_id: int,
    frozen: bool = False,
    force: bool = False,
) -> None:
    """Fine-tune a model on the treebank in `folder`, and write it to `output` with its card.

    Until the model is finished, the corpus and the checkpoints lie in a hidden folder in `output`.
    The same call resumes a stopped run, and leaves a finished one as it is.

    model: the model to start from. By default, the bundled one for `lang`.
    lang: the treebank's language. With neither this nor `model`, the text must be English.
    steps: the run's length. By default ten epochs, and at most 500 steps.
    encoding: that of the treebank's files, if it is not UTF-8.
    gpu_id: the GPU to use, or -1 for the CPU.
    frozen: train only the heads, so that the encoder reads each document once.
    force: write the model even if `output` holds something else. Files of other names stay.
    Raises RstError if `output` lies in the treebank, holds something else or is in use by another
    run, or if the treebank has too few annotated documents.
    """
    check_encoding(encoding)
    use_gpu(gpu_id)
    expects_english = not (model or lang)
    model, work = model or model_for(lang), output / WORK
    if folder.resolve() in output.resolve().parents:
        raise RstError(f"{output} lies in the treebank, and would be read with it. Name another.")
    recipe = _digest(folder, model, lang, steps, encoding, *["frozen"] * frozen)
    if _is_finished(output, recipe):
        print(f"{output} is already trained. Its scores are in {output / CARD}.")
        return
    with _reserved(output):
        if not (is_resumed := (work / recipe).exists()):
            _check_output(output, folder, model, force=force)
        nlp = load(model, lang=lang)
        if not is_resumed:
            _write_corpus(
                folder, work, nlp, encoding, expects_english=expects_english, frozen=frozen
            )
            write_whole(work / recipe, b"")
        steps, before, after, best = _train(nlp, model, work, steps, frozen=frozen)
        report = _table(before, after)
        if sum(after.get(key, 0) - before.get(key, 0) for key in TITLES) < 0:
            warnings.warn(f"On dev, {model} did better. Try more documents or steps.", stacklevel=2)
        srsly.write_json(best / "meta.json", srsly.read_json(best / "meta.json") | {RECIPE: recipe})
        write_whole(best / CARD, _card(model, folder, steps, report, frozen).encode())
        shutil.copytree(best, output, dirs_exist_ok=True)
        shutil.rmtree(work)
    print(f"{report}\nThe model is in {output}. Use it with --model, or spacy_rst.load().")


def _train(
    nlp: Language, model: str, work: Path, steps: int | None, *, frozen: bool
) -> tuple[int, Scores, Scores, Path]:
    """Return the run's length, the scores on dev before and after it, and its best checkpoint."""
    paths = {f"paths.{split}": str(work.resolve() / f"{split}.spacy") for split in MIN_DOCUMENTS}
    config, dev = merged_config([CONFIG], paths), work / "dev.spacy"
    steps = steps or _default_steps(work / "train.spacy", config["training"]["batcher"]["size"])
    length = {"training.max_steps": steps, "training.eval_frequency": ceil(steps / EVALUATIONS)}
    cache = partial(cached_vectors, nlp, encoder_names(nlp) if frozen else [], work / "vectors")
    with cache():
        before, weights = scores_on(nlp, dev), config["training"]["score_weights"]
    unscored = {f"training.score_weights.{key}": None for key in weights if key not in before}
    config = merged_config([CONFIG], paths | length | unscored)
    if frozen:  # the checkpoints then depend on the model's files
        config["paths"]["start_from"] = start_path(model, frozen=True)
    best = fine_tune(nlp, config, work, frozen=frozen, vectors=work / "vectors")
    with cache():
        return steps, before, scores_on(nlp if frozen else spacy.load(best), dev), best


def _digest(folder: Path, *settings: object) -> str:
    """Return a digest of the options and of the treebank's files, which identifies the run."""
    if folder.is_file():
        raise RstError(f"{folder} is a file. Name a folder of treebank files.")
    digest = hashlib.sha256(repr(settings).encode())
    for file in list_files(folder):
        digest.update(bytes(file.relative_to(folder)) + file.read_bytes())
    return digest.hexdigest()


def _is_finished(output: Path, recipe: str) -> bool:
    meta = output / "meta.json"
    return meta.is_file() and recipe.encode() in meta.read_bytes() and not (output / WORK).exists()


@contextmanager
def _reserved(output: Path) -> Iterator[None]:
    """Keep other runs out of the folder. If it is new and the block leaves it empty, delete it."""
    if output.is_file():
        raise RstError(f"{output} is a file. Name a folder for the model.")
    is_new = not output.exists()
    try:
        with locked(output / LOCK, output):
            yield
    finally:
        if is_new:
            with suppress(OSError):
                output.rmdir()


def _check_output(output: Path, folder: Path, model: str, *, force: bool) -> None:
    """Raise RstError if a new run must not write to the folder `output`.

    A run that was stopped before its first checkpoint has left nothing worth keeping.
    """
    if not (any(output.glob("[!.]*")) or (output / WORK / "checkpoints").exists()):
        return
    if not force:
        raise RstError(
            f"{output} holds something else, or a run with other files or options, and is kept. "
            "Name a new folder, or add --force to write the model there."
        )
    if any(path.resolve().is_relative_to(output.resolve()) for path in (folder, locate(model))):
        raise RstError(f"{output} holds an input, and is never overwritten. Name another output.")


def _write_corpus(
    folder: Path,
    work: Path,
    nlp: Language,
    encoding: str | None,
    *,
    expects_english: bool,
    frozen: bool,
) -> None:
    """Read and check the treebank, and write train.spacy and dev.spacy to a fresh `work`."""
    treebank = read_treebank(folder, str(nlp.lang), encoding, draw=False)
    splits = {split: _annotated(treebank.get(split, [])) for split in MIN_DOCUMENTS}
    if not splits["dev"]:
        splits = _with_dev(splits["train"])
    if any(len(splits[split]) < minimum for split, minimum in MIN_DOCUMENTS.items()):
        raise RstError(
            f"{folder} has too few annotated documents. Training needs "
            f"{MIN_DOCUMENTS['train']} to learn from, and one more to choose on."
        )
    for doc in splits["train"] + splits["dev"] if expects_english else ():
        try:
            require_english(doc.text)
        except RstError as error:
            raise RstError(f"{folder}, {get_meta(doc)['id']}: {error}") from None
    if not frozen and not any(SENSES.get(doc) for doc in splits["train"]):
        _label_connectives(nlp, splits["train"])
    shutil.rmtree(work, ignore_errors=True)
    write_splits(splits, work)


def _annotated(docs: list[Doc]) -> list[Doc]:
    return [doc for doc in docs if EDUS.get(doc) or CONNECTIVES.get(doc)]


def _with_dev(docs: list[Doc]) -> dict[str, list[Doc]]:
    """Split off a dev set, from the documents with trees if there are any.

    Documents of one name, as from two annotators, stay in one split.
    """
    names = {doc: str(get_meta(doc)["id"]) for doc in docs}
    drawn = held_out_names({names[doc] for doc in list(filter(TREE.get, docs)) or docs}, test=False)
    return {
        "train": [doc for doc in docs if names[doc] not in drawn],
        "dev": [doc for doc in docs if names[doc] in drawn],
    }


def _label_connectives(nlp: Language, docs: list[Doc]) -> None:
    """Give the documents the starting model's senses, and its connectives if none of them has any.

    Tree files mark no senses, and no connectives unless they have `dm` signals. A tagger with
    nothing to learn from would fall out of step with the encoder as that changes.
    """
    is_marked, copies = any(map(CONNECTIVES.get, docs)), [doc.copy() for doc in docs]
    for copy in copies:
        CONNECTIVES.set(copy, None)
    for doc, parsed in zip(docs, nlp.pipe(copies), strict=True):
        if not is_marked:
            CONNECTIVES.copy(parsed, doc)
        senses = {span.start: span.label_ for span in get_connectives(parsed)}
        set_senses(doc, [senses.get(span.start, "") for span in get_connectives(doc)])


def _default_steps(train: Path, batch_size: int) -> int:
    """Estimate the steps of EPOCHS epochs. A document longer than a batch takes one step."""
    sizes = map(len, DocBin().from_disk(train).tokens)
    return min(MAX_STEPS, ceil(EPOCHS * sum(min(1, size / batch_size) for size in sizes)))


def _table(before: Scores, after: Scores) -> str:
    rows = [
        (title, *(f"{100 * scores.get(key, 0):.1f}" for scores in (before, after)))
        for key, title in TITLES.items()
        if key in after
    ]
    return str(
        table(rows, header=("dev F1", "before", "after"), divider=True, aligns=("l", "r", "r"))
    )


def _card(model: str, folder: Path, steps: int, report: str, frozen: bool) -> str:
    adapted = f"{'the heads of ' * frozen}`{Path(model).name}`"
    return (
        f"# A discourse model\n\n`spacy-rst train` adapted {adapted} to the treebank "
        f"`{folder.resolve().name}`, for at most {steps} steps. The licences of both apply. Tree "
        "scores are original Parseval. The dev set also chose the checkpoint, so expect a little "
        f"less on new text.\n\n```text{report}```\n"
    )

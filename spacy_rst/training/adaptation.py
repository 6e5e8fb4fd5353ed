"""From a folder of treebank files to a model, in one go."""

import hashlib
import shutil
import warnings
from functools import partial
from math import ceil
from pathlib import Path

import spacy
import srsly
from spacy.language import Language
from spacy.tokens import Doc
from wasabi import table

from ..doc.annotations import CONNECTIVES, EDUS, TREE, get_meta, get_tree
from ..errors import RstError
from ..evaluation.pipelines import scores_on
from ..formats.files import check_encoding, list_files
from ..formats.output import write_whole
from ..pipeline.loading import CARD, load, model_for, use_gpu
from ..text.english import require_english
from ..tree.node import separate_roots
from .corpora.as_written import as_written
from .corpora.conversion import read_treebank, write_splits
from .corpora.splits import held_out_names
from .runs import fine_tune, merged_config
from .vector_cache import cached_vectors, encoder_names

Scores = dict[str, float]

CONFIG = Path(__file__).parent.parent / "configs" / "treebank.cfg"
WORK = ".training"  # in the output folder, until the model is there
RECIPE = "spacy_rst_recipe"  # in the finished model's meta
LEAST_DOCUMENTS = {"train": 2, "dev": 1}
PASSES, MOST_STEPS, REVIEWS = 10, 500, 5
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
) -> None:
    """Train a model on the treebank in `folder`, and write it to `output` with its card.

    With `frozen`, the encoder reads each document once, and only the heads learn.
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
    is_resumed = (work / recipe).exists()
    if not is_resumed and output.exists() and (output.is_file() or _holds_other(output)):
        raise RstError(
            f"{output} holds something else, or a run with other files or options. "
            "Name a new folder, or delete this one."
        )
    nlp = load(model, lang=lang)
    if not is_resumed:
        _prepare(folder, work, nlp, encoding, expects_english=expects_english, frozen=frozen)
        write_whole(work / recipe, b"")
    steps, before, after, best = _train(nlp, work, steps, frozen=frozen)
    report = _table(before, after)
    if sum(after.get(key, 0) - before.get(key, 0) for key in TITLES) < 0:
        warnings.warn(f"On dev, {model} did better. Try more documents or steps.", stacklevel=2)
    srsly.write_json(best / "meta.json", srsly.read_json(best / "meta.json") | {RECIPE: recipe})
    write_whole(best / CARD, _card(model, folder, steps, report, frozen).encode())
    shutil.copytree(best, output, dirs_exist_ok=True)
    shutil.rmtree(work)
    print(f"{report}\nThe model is in {output}. Use it with --model, or spacy_rst.load().")


def _train(
    nlp: Language, work: Path, steps: int | None, *, frozen: bool
) -> tuple[int, Scores, Scores, Path]:
    """Return the run's length, the scores on dev before and after it, and its best checkpoint."""
    paths = {f"paths.{split}": str(work.resolve() / f"{split}.spacy") for split in LEAST_DOCUMENTS}
    dev = Path(paths["paths.dev"])
    config = merged_config([CONFIG], paths)
    steps = steps or _usual_steps(Path(paths["paths.train"]), config["training"]["batcher"]["size"])
    length = {"training.max_steps": steps, "training.eval_frequency": ceil(steps / REVIEWS)}
    cache = partial(cached_vectors, nlp, encoder_names(nlp) if frozen else [], work / "vectors")
    with cache():
        before, weights = scores_on(nlp, dev), config["training"]["score_weights"]
    unscored = {f"training.score_weights.{key}": None for key in weights if key not in before}
    config = merged_config([CONFIG], paths | length | unscored)
    best = fine_tune(nlp, config, work, frozen=frozen, vectors=work / "vectors")
    with cache():
        return steps, before, scores_on(nlp if frozen else spacy.load(best), dev), best


def _digest(folder: Path, *settings: object) -> str:
    if folder.is_file():
        raise RstError(f"{folder} is a file. Name a folder of treebank files.")
    digest = hashlib.sha256(repr(settings).encode())
    for file in list_files(folder):
        digest.update(bytes(file.relative_to(folder)) + file.read_bytes())
    return digest.hexdigest()


def _is_finished(output: Path, recipe: str) -> bool:
    meta = output / "meta.json"
    return meta.is_file() and recipe.encode() in meta.read_bytes() and not (output / WORK).exists()


def _holds_other(output: Path) -> bool:
    """A run that was stopped before it trained has left nothing worth keeping."""
    return any(output.glob("[!.]*")) or (output / WORK / "checkpoints").exists()


def _prepare(
    folder: Path,
    work: Path,
    nlp: Language,
    encoding: str | None,
    *,
    expects_english: bool,
    frozen: bool,
) -> None:
    found = read_treebank(folder, str(nlp.lang), encoding, draw=False)
    splits = {split: _usable(found.get(split, []), nlp) for split in LEAST_DOCUMENTS}
    if not splits["dev"]:
        splits = _with_dev(splits["train"])
    if any(len(splits[split]) < least for split, least in LEAST_DOCUMENTS.items()):
        raise RstError(
            f"{folder} has too few annotated documents. Training needs "
            f"{LEAST_DOCUMENTS['train']} to learn from, and one more to choose on."
        )
    for doc in splits["train"] + splits["dev"] if expects_english else ():
        try:
            require_english(doc.text)
        except RstError as error:
            raise RstError(f"{folder}, {get_meta(doc)['id']}: {error}") from None
    if not frozen and not any(CONNECTIVES.get(doc) for doc in splits["train"]):
        _label_connectives(nlp, splits["train"])
    shutil.rmtree(work, ignore_errors=True)
    write_splits(splits, work)


def _usable(docs: list[Doc], nlp: Language) -> list[Doc]:
    """A parser must not learn to leave parts unattached."""
    docs = [doc for doc in docs if EDUS.get(doc) or CONNECTIVES.get(doc)]
    unfinished = {doc for doc in docs if (root := get_tree(doc)) and separate_roots(root)[1:]}
    if unfinished:
        warnings.warn(
            f"Documents with several roots: {len(unfinished)}. Only the largest tree of each is "
            "used. `spacy-rst stats` lists them.",
            stacklevel=2,
        )
    return [as_written(doc, nlp, largest_tree=True) if doc in unfinished else doc for doc in docs]


def _with_dev(docs: list[Doc]) -> dict[str, list[Doc]]:
    """Dev needs trees, if there are any. Documents of one name stay together."""
    names = {doc: str(get_meta(doc)["id"]) for doc in docs}
    drawn = held_out_names({names[doc] for doc in list(filter(TREE.get, docs)) or docs}, test=False)
    return {
        "train": [doc for doc in docs if names[doc] not in drawn],
        "dev": [doc for doc in docs if names[doc] in drawn],
    }


def _label_connectives(nlp: Language, docs: list[Doc]) -> None:
    """Tree files have none. The model's own labels let its tagger follow the changing encoder."""
    for doc, parsed in zip(docs, nlp.pipe(doc.copy() for doc in docs), strict=True):
        CONNECTIVES.copy(parsed, doc)


def _usual_steps(train: Path, batch_size: int) -> int:
    sizes = map(len, spacy.tokens.DocBin().from_disk(train).tokens)
    return min(MOST_STEPS, ceil(PASSES * sum(min(1, size / batch_size) for size in sizes)))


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

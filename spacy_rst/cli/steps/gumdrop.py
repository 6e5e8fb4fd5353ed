"""The step that trains GumDrop's stacked ensembles on a DISRPT corpus, and scores them."""

import shutil
from pathlib import Path
from typing import Annotated, Any

import spacy
import srsly
import typer
from spacy.language import Language
from spacy.util import load_model_from_config

from ...errors import RstError
from ...formats.output import write_whole
from ...formats.source import Source
from ...formats.treebanks.disrpt import relabelled
from ...ml.encoder.hugging_face import fetch_description, fetch_weights
from ...pipeline.tagger import STACK_FILE
from ...training.gumdrop.corpus import DisrptCorpus, language_of
from ...training.gumdrop.head import train_heads
from ...training.gumdrop.scores import annotate, format_scores
from ...training.gumdrop.stacks import check_corpus, fit_stacks, stacked_taggers, udpipe_models
from ...training.runs import merged_config
from . import run_step

TAGGERS = ("ensemble_sentencer", "edu_segmenter", "connective_tagger")
SOURCES = "gumdrop_sources"  # in a pipeline's meta: what its members were made from


def _option(text: str) -> Any:
    return typer.Option(help=text)


def gumdrop(
    disrpt: Annotated[Path, typer.Argument(help="The folder that holds data/CORPUS.")],
    corpus: Annotated[str, typer.Argument(help="A name such as deu.rst.pcc.")],
    output: Annotated[Path, typer.Argument(help="The folder for the pipeline and predictions.")],
    encoder: Annotated[str, _option("A Hugging Face encoder, to add as a member.")] = "",
    udpipe: Annotated[str, _option("A UDPipe model. By default one is trained.")] = "",
    raw_text: Annotated[str, _option("Any text in the language, one paragraph a line.")] = "",
    vectors: Annotated[str, _option("A spaCy pipeline with word vectors.")] = "",
    configs: Annotated[Path, _option("The folder of gumdrop.cfg.")] = Path("configs"),
    reuse: Annotated[bool, _option("Keep the UDPipe models and stacks in OUTPUT.")] = False,
) -> None:
    """Train GumDrop on a DISRPT corpus, and label its test set with and without gold syntax."""
    model = output / "model"
    sources = {"corpus": corpus, "--udpipe": udpipe, "--raw-text": raw_text, "--vectors": vectors}
    if reuse and (model / "meta.json").is_file():
        _check_same_sources(model, sources)
    files = [configs / "gumdrop.cfg"]
    overrides = {"nlp.lang": language_of(corpus), "paths.raw_text": raw_text or None}
    if encoder:
        files.append(configs / "gumdrop_transformer.cfg")
        overrides["components.transformer.model.name"] = encoder
    if raw_text:
        Path(raw_text).open().close()  # say now that it is missing, not minutes later
    nlp = load_model_from_config(merged_config(files, overrides), auto_fill=True)
    if vectors:
        nlp.vocab.vectors = spacy.load(vectors).vocab.vectors  # whatever its language code
    data = DisrptCorpus.read(disrpt, corpus, nlp)
    for name in set(TAGGERS) - set(data.components()):
        nlp.remove_pipe(name)
    check_corpus(nlp, data)
    if encoder:  # if it cannot be downloaded, fail before the members are trained
        fetch_description(encoder, None)
        fetch_weights(encoder, None, layers=1)

    _train_members(nlp, data, output, Path(udpipe) if udpipe else None, reuse=reuse)
    if encoder:
        train_heads(nlp, data.docs["train", "conll"], **nlp.config["gumdrop"])
    _, dev_scores = annotate(nlp, data, "dev", weigh_heads=True)
    nlp.meta.update(name="gumdrop", description=f"GumDrop, trained on {corpus}.")
    nlp.meta[SOURCES] = sources
    shutil.rmtree(model, ignore_errors=True)
    output.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(model)

    predictions, test_scores = annotate(spacy.load(model), data, "test")
    for scenario, docs in predictions.items():
        source = Source(data.files["test", scenario], nlp)
        write_whole(output / f"test.{scenario}", relabelled(source, docs))
    scores = {"dev": dev_scores, "test": test_scores}
    srsly.write_json(output / "scores.json", scores)
    print(format_scores(scores))
    print(f"The pipeline is in {model}, and test.conll and test.tok are beside it.")


def _check_same_sources(model: Path, sources: dict[str, str]) -> None:
    """Raise RstError if --reuse would mix the members of two different runs."""
    saved = srsly.read_json(model / "meta.json").get(SOURCES, {})
    for name, value in sources.items():
        if saved.get(name) != value:
            raise RstError(
                f"{model} was trained with {name} = {saved.get(name)!r}, not {value!r}. "
                "Repeat that run's options, or leave out --reuse."
            )


def _train_members(
    nlp: Language, data: DisrptCorpus, output: Path, udpipe: Path | None, *, reuse: bool
) -> None:
    """Set up the UDPipe components and fit the stacks, or with `reuse` load the saved ones."""
    train = list(filter(len, data.docs["train", "conll"]))
    folder = output / "udpipe" / data.name
    final, *unseen_by = [udpipe, udpipe] if udpipe else udpipe_models(train, folder, reuse=reuse)
    for name in ("udpipe_tagger", "udpipe_parser"):
        component: Any = nlp.get_pipe(name)
        component.path = final
        component.initialize()
    saved = {
        tagger.stack: output / "model" / name / STACK_FILE
        for name, tagger in stacked_taggers(nlp).items()
    }
    if reuse and all(map(Path.is_file, saved.values())):
        for stack, path in saved.items():
            stack.from_bytes(path.read_bytes())
    else:
        fit_stacks(nlp, data, unseen_by)


if __name__ == "__main__":
    run_step(gumdrop)

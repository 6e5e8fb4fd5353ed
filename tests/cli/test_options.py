from unittest.mock import Mock

import pytest
import spacy
import typer

from spacy_rst.batch import models
from spacy_rst.cli.options import Parsing, with_parsing_options


def parsing_of(*arguments):
    app, found = typer.Typer(), []

    @app.command()
    @with_parsing_options
    def command(*, parsing: Parsing):
        found.append(parsing)

    app(list(arguments), standalone_mode=False)
    return found[0]


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        ("", "en_rst_small"),
        ("--lang en", "en_rst_small"),
        ("--lang de", "xx_rst_base"),
        ("--lang en --inventory pcc", "xx_rst_base"),
        ("--lang de --model en_rst_small", "en_rst_small"),
    ],
)
def test_the_language_picks_the_model_unless_one_is_named(monkeypatch, arguments, name):
    monkeypatch.setattr(models.Model, "named", named := Mock())
    assert parsing_of(*arguments.split()).job.model is named.return_value
    assert named.call_args.args[0] == name
    assert parsing_of(*arguments.split()).job.english_only == (not arguments)


def test_the_settings_reach_the_pipeline_and_its_tokenizer(tmp_path, monkeypatch):
    spacy.blank("xx", config={"nlp.tokenizer": {"@tokenizers": "spacy_rst.Tokenizer.v1"}}).to_disk(
        tmp_path
    )
    monkeypatch.setattr(models, "load", load := Mock(wraps=models.load))
    model = parsing_of("-m", str(tmp_path), "--lang=de", "--inventory=pcc", "--precise").job.model
    for nlp in (models.load_pipeline(model), models.load_tokenizer(model)):
        assert [token.text for token in nlp.tokenizer("ggf. hier")] == ["ggf.", "hier"]
    assert load.call_args.kwargs == {"lang": "de", "inventory": "pcc", "precise": True}

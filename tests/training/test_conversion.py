import pytest
import toy
import typer
from strategies import doc_from

import spacy_rst
from spacy_rst import RstError
from spacy_rst.cli.steps.convert_gum import convert_gum
from spacy_rst.cli.steps.convert_treebank import convert_treebank
from spacy_rst.doc.annotations import get_meta
from spacy_rst.training.corpora.splits import split_files

SENTENCES = [
    ("Late", ["Late|Discourse=x"], True),
    ("We left.", ["We|Discourse=x", "left", "."], True),
    (
        "It rained,so-called even though cold.",
        [
            *("It|Discourse=x", "rained", ",", "so", "-", "called"),
            *("even|Discourse=x|PDTB=Explicit:sense:even though:11-12:1:2", "though", "cold", "."),
        ],
        False,
    ),
]
TREE = (
    "[S:organization-heading Late] [N:span [N:span We left .] [S:causal-cause "
    "[N:span It rained , so - called] [S:adversative-concession even though cold .]]]"
)


def write_gum(folder):
    blocks = []
    for text, tokens, opens_paragraph in SENTENCES:
        rows = [
            "\t".join([str(number), form, *"_______", misc or "_"])
            for number, (form, _, misc) in enumerate((t.partition("|") for t in tokens), 1)
        ]
        blocks.append("\n".join([*["# newpar"] * opens_paragraph, f"# text = {text}", *rows]))
    (folder / "dep").mkdir(parents=True)
    (folder / "rst" / "rstweb").mkdir(parents=True)
    (folder / "dep" / "GUM_news_a.conllu").write_text("\n\n".join(blocks) + "\n\n")
    spacy_rst.write(doc_from(TREE), folder / "rst" / "rstweb" / "GUM_news_a.rs4")
    listing = "\n  * GUM_news_a\n  * GUM_reddit_b\n\n"
    (folder / "splits.md").write_text("".join(f"## {s}{listing}" for s in ("dev", "test", "train")))
    return folder


def write_treebank(folder, count):
    folder.mkdir(parents=True)
    for number in range(count):
        spacy_rst.write(toy.gold_docs()[0], folder / f"{folder.name}{number}.rs3")
    return folder


def sizes(folder):
    return {path.stem: len(spacy_rst.read(path)) for path in folder.iterdir()}


def test_gum_becomes_running_text_with_all_four_annotations(tmp_path, capsys):
    convert_gum(write_gum(tmp_path / "gum"), tmp_path / "corpus")
    (doc,) = spacy_rst.read(tmp_path / "corpus" / "train.spacy")
    assert doc.text == "Late\n\nWe left. It rained,so-called even though cold."
    assert [sentence[0].text for sentence in doc.sents] == ["Late", "We", "It"]
    assert [span.text for span in doc._.connectives] == ["even though"]
    assert toy.outline(doc)[-1] == ("satellite", "adversative-concession", "even though cold.")
    assert "skipped 1 from Reddit" in capsys.readouterr().out


def test_a_folder_that_is_not_gum_says_how_to_get_it(tmp_path):
    with pytest.raises(RstError, match="spacy project assets"):
        convert_gum(tmp_path, tmp_path / "corpus")


def test_a_flat_folder_is_split_and_gets_sentences(tmp_path):
    convert_treebank(write_treebank(tmp_path / "many", 20), tmp_path / "corpus")
    assert sizes(tmp_path / "corpus") == {"train": 16, "dev": 2, "test": 2}
    doc = spacy_rst.read(tmp_path / "corpus" / "dev.spacy")[0]
    assert [sentence[0].text for sentence in doc.sents] == ["We", "The"]
    convert_treebank(write_treebank(tmp_path / "few", 3), tmp_path / "corpus")
    assert sizes(tmp_path / "corpus") == {"train": 2, "dev": 1}


def test_subfolders_fix_the_split(tmp_path):
    write_treebank(tmp_path / "bank" / "TRAINING", 3)
    write_treebank(tmp_path / "bank" / "TEST", 2)
    convert_treebank(tmp_path / "bank", tmp_path / "corpus")
    assert sizes(tmp_path / "corpus") == {"train": 2, "dev": 1, "test": 2}
    write_treebank(tmp_path / "bank" / "double", 1)
    with pytest.warns(UserWarning, match="double0.rs3"):
        convert_treebank(tmp_path / "bank", tmp_path / "corpus")
    assert sizes(tmp_path / "corpus") == {"train": 2, "dev": 1, "test": 2}


@pytest.mark.parametrize(
    "names",
    [
        ["train.jsonl", "dev.jsonl", "test.jsonl"],
        ["deu.rst.pcc_train.conll", "deu.rst.pcc_dev.conll", "deu.rst.pcc_test.conll"],
        ["v1/TRAINING/a.dis", "v1/dev/b.dis", "v1/TEST/news/c.dis"],
    ],
)
def test_a_treebanks_own_split_is_kept(names, tmp_path):
    for name in names:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    expected = zip(["train", "dev", "test"], names, strict=True)
    assert split_files(tmp_path) == {split: [tmp_path / name] for split, name in expected}


def test_a_text_about_a_test_makes_no_split(tmp_path):
    bank = write_treebank(tmp_path / "bank", 2)
    (tmp_path / "bank" / "driving_test.rs3").touch()
    assert {split: len(files) for split, files in split_files(bank).items()} == {
        "train": 2,
        "dev": 1,
    }


def test_one_text_in_two_formats_stays_in_one_split(tmp_path):
    bank = write_treebank(tmp_path / "bank", 10)
    for file in list(bank.iterdir()):
        spacy_rst.write(spacy_rst.read(file), file.with_suffix(".dis"))
    convert_treebank(bank, tmp_path / "corpus")
    for split in ("dev", "test"):
        first, second = map(get_meta, spacy_rst.read(tmp_path / "corpus" / f"{split}.spacy"))
        assert first["id"] == second["id"]


def test_masked_text_is_refused(tmp_path, capsys):
    bank = write_treebank(tmp_path / "bank", 3)
    spacy_rst.write(doc_from("[N:span __ ___] [S:cause _ __]"), bank / "licensed.rs3")
    with pytest.raises(typer.Exit):
        convert_treebank(bank, tmp_path / "corpus")
    assert "licensed.rs3 is masked" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("folder", "lang", "message"),
    [("", "en", "--vars.treebank"), ("bank", "german", "Choose from: .* de, ")],
)
def test_a_missing_folder_or_unknown_language_says_what_to_give(folder, lang, message, tmp_path):
    with pytest.raises(RstError, match=message):
        convert_treebank(folder, tmp_path / "corpus", lang)

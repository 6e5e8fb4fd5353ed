"""One model for several treebanks, and text in any language."""

import pytest
import spacy
import toy
from spacy.tokens import Span

import spacy_rst
from spacy_rst import RstError
from spacy_rst.cli.steps.convert_languages import convert_languages
from spacy_rst.doc.annotations import INVENTORY, INVENTORY_ALIAS, TREE
from spacy_rst.text.english import is_plainly_foreign
from spacy_rst.text.languages import blank
from spacy_rst.training.corpora.conversion import read_treebank
from spacy_rst.training.corpora.detokenization import detokenized
from spacy_rst.training.runs import fine_tune, train_from_scratch

TEXT = toy.TEXTS[0]


def two_edus(folder, name, first, second, relation="grund"):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(
        f"( Root (span 1 2) ( Nucleus (leaf 1) (rel2par span) (text _!{first}_!) )"
        f"( Satellite (leaf 2) (rel2par {relation}) (text _!{second}_!) ) )",
        "utf-8",
    )
    return folder / name


@pytest.fixture(scope="module")
def model(toy_encoder, tmp_path_factory):
    """Its second treebank cuts the same text elsewhere, and gives a label another meaning."""
    other = toy.ENGLISH(TEXT)
    other._.edus = [other[:7], other[7:]]
    relations = [None, "causal-result", "span"]
    TREE.set(
        other, {"arities": [2, 0, 0], "roles": "RSN", "relations": relations, "scores": [None] * 3}
    )
    INVENTORY.set(other, "own")
    gold = toy.write_gold(tmp_path_factory.mktemp("gold"), [*toy.gold_docs(), other])
    config = toy.config(toy_encoder, gold, nlp__lang="xx")
    config["nlp"]["tokenizer"] = {"@tokenizers": "spacy_rst.Tokenizer.v1"}
    return train_from_scratch(config, gold / "run")


def test_each_inventory_has_its_own_relations_and_edus(model):
    assert toy.outline(spacy_rst.load(model)(TEXT)) == toy.outline(toy.gold_docs()[0])
    host = spacy.blank("de")
    host.add_pipe("rst_parser", config={"pretrained": str(model), "inventory": "own"})
    for nlp in (spacy_rst.load(model, inventory="own"), host):
        doc = nlp(TEXT)
        assert [child.relation for child in doc._.rst_tree.children] == ["causal-result", "span"]
        assert (len(doc._.edus), nlp.get_pipe("rst_parser").labels) == (2, ("SN:causal-result",))
        assert INVENTORY.get(doc) is None


def test_an_inventory_that_comes_to_share_the_default_keeps_its_name(model, toy_encoder, tmp_path):
    docs = toy.gold_docs()
    INVENTORY_ALIAS.set(docs[0], "own")
    config = toy.config(toy_encoder, toy.write_gold(tmp_path, docs), training__max_steps=4)
    best = fine_tune(spacy_rst.load(model), config, tmp_path / "run")
    default, own = (spacy_rst.load(best, inventory=name)(TEXT) for name in (None, "own"))
    assert spacy_rst.dumps(own, "json") == spacy_rst.dumps(default, "json")


def test_a_language_brings_its_tokenizer(model):
    assert [len(spacy_rst.load(model, lang=lang)("don't")) for lang in (None, "en")] == [1, 2]


def test_what_is_unknown_lists_what_exists(model, toy_model):
    with pytest.raises(RstError, match=r"no inventory 'pcc'. Choose from: gum, own"):
        spacy_rst.load(model, inventory="pcc")
    with pytest.raises(RstError, match=r"Unknown language 'german'.* de, "):
        spacy_rst.load(model, lang="german")
    with pytest.raises(RstError, match="use xx_rst_base"):
        spacy_rst.load(toy_model, lang="de")


@pytest.mark.parametrize(
    ("lang", "tokens"),
    [("ja", "雨 で 、 iPhone を"), ("xx", "因 为 2020 年 。"), ("th", "เรา อ ยู่")],
)
def test_scripts_without_spaces_need_no_package(lang, tokens):
    assert [token.text for token in blank(lang)(tokens.replace(" ", ""))] == tokens.split()


@pytest.mark.parametrize(
    ("lang", "parts", "edus", "gap"),
    [
        (
            "zh",
            ["我们 没 去 ，", "因为 下雨 -LSB- 1 -RSB- 。"],
            ["我们没去，", "因为下雨[1]。"],
            "",
        ),
        (
            "de",
            ['Er sagte " nein " ,', "weil es ( leider ) goss ."],
            ['Er sagte "nein",', "weil es (leider) goss."],
            " ",
        ),
    ],
)
def test_a_treebank_is_learnt_as_people_write(lang, parts, edus, gap, tmp_path):
    [doc] = spacy_rst.read(two_edus(tmp_path, "a.dis", *parts))
    written = detokenized(doc, blank(lang))
    assert (written.text, [edu.text for edu in written._.edus]) == (gap.join(edus), edus)


def test_a_document_with_blocks_keeps_them_for_training(tmp_path):
    docs = [toy.ENGLISH("# Rain\n\nWe left , sadly.") for _ in range(2)]
    for doc in docs:
        doc._.edus, doc._.blocks = [doc[:2], doc[3:]], [Span(doc, 0, 2, "heading_1")]
    spacy_rst.write(docs, tmp_path / "all.jsonl")
    learnt = read_treebank(tmp_path, "en", None, draw=False)["train"]
    assert [doc._.blocks[0].label_ for doc in learnt] == ["heading_1"] * 2


def test_a_folder_of_treebanks_becomes_one_corpus(tmp_path):
    gum = toy.write_gold(tmp_path / "gum", toy.gold_docs()[:1])
    spacy_rst.write(toy.gold_docs()[1], gum / "train.spacy")
    spacy_rst.write(toy.gold_docs()[2], gum / "test.spacy")
    for name, relation in (("de.own", "grund"), ("fr.like", "causal-cause")):
        for file, word in (("train/a", "ja"), ("train/b", "nein"), ("dev/c", "nein")):
            two_edus(tmp_path / "all", f"{name}/{file}.dis", name, word, relation)
    convert_languages(str(tmp_path / "all"), tmp_path / "out", gum)
    found = {doc.text: INVENTORY.get(doc) for doc in spacy_rst.read(tmp_path / "out/train.spacy")}
    assert found == {toy.TEXTS[1]: None, "de.own ja": "own", "fr.like ja": None}


@pytest.mark.parametrize(
    ("text", "is_foreign"),
    [
        ("wir bleiben zu hause, weil es seit dem morgen regnet und der bus nicht fährt.", True),
        ("nous restons à la maison parce qu'il pleut depuis le matin.", True),
        ("мы остались дома из-за дождя.", True),
        ("因为下雨，所以我们待在家里。", True),
        ("he said merci beaucoup and left for the café de la gare.", False),
        ("flour, sugar, butter, eggs, vanilla, salt", False),
        ("pip install numpy scipy pandas --upgrade", False),
        ("α = 0.5", False),
        ("", False),
    ],
)
def test_only_plainly_foreign_text_is_noticed(text, is_foreign):
    assert is_plainly_foreign(text) == is_foreign


def test_an_english_model_names_the_multilingual_one(toy_model, model, recwarn):
    spacy_rst.load(model, lang="en")("Мы остались дома.")
    assert not recwarn.list
    with pytest.warns(UserWarning, match="not English. Use xx_rst_base"):
        spacy_rst.load(toy_model)("Мы остались дома.")

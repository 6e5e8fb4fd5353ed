"""Every command reads rstWeb's exports in place of their drafts, with their paragraphs."""

import json
from pathlib import Path

import pytest
from rstweb import opened

import spacy_rst
from spacy_rst.formats.files import list_files
from spacy_rst.training.corpora.splits import split_files

pytestmark = pytest.mark.filterwarnings("default::UserWarning")
DRAFT = """<rst><header><relations><rel name="causal-cause" type="rst"/>
<rel name="causal-result" type="rst"/><rel name="joint-list" type="multinuc"/></relations></header>
<body><segment id="1" parent="4" relname="span">We stayed in {0}.</segment>
<segment id="2" parent="1" relname="causal-cause">

It rained on {0}.</segment><segment id="3" parent="4" relname="causal-result">

So {0} was dull.</segment><group id="4" type="span" parent="5" relname="span"/>
<group id="5" type="span"/></body></rst>"""
TEXT = "We stayed in {0}.\n\nIt rained on {0}.\n\nSo {0} was dull."


def draft(path, word="Monday"):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(DRAFT.format(word), "utf-8")
    return path


def export(path, user, relation="causal-result", **options):
    session = opened(path)
    session.segments[1].set("relname", relation)
    return session.export(path, user, **options)


def relations_in(path):
    return [row.name for doc in spacy_rst.read(path) for row in spacy_rst.relations(doc)]


@pytest.mark.parametrize("project", ["", "p", "my_big.project"])
@pytest.mark.parametrize("name", ["x", "a_b (2)", "v1.2_[c]"])
def test_an_export_has_the_name_and_the_paragraphs_of_its_draft(run, name, project):
    export(draft(f"ann/{name}.rs4"), "ann_b", project=project)
    status, _, err = run("convert ann out -f rs4")
    assert status == 0
    assert "is read in place of" in err
    [doc] = spacy_rst.read(f"out/{name}.rs4")
    assert doc.text == TEXT.format("Monday")
    assert relations_in("out") == ["causal-result"] * 2


@pytest.mark.parametrize("keep_drafts", [(), ("ann",), ("ann", "bob")])
def test_the_corrections_are_compared(run, keep_drafts):
    for user, relation in (("ann", "causal-result"), ("bob", "causal-cause")):
        for name, word in (("a_b", "Monday"), ("b", "the day of the fair")):
            export(draft(f"{user}/{name}.rs4", word), user, relation, project=f"of_{user}")
            if user not in keep_drafts:
                Path(f"{user}/{name}.rs4").unlink()
    for command in ("compare ann bob -o out.csv", "compare bob ann -o out.csv"):
        assert run(command)[0] == 0
        assert Path("out.csv").read_text("utf-8").count("causal-cause") == 2


COMMANDS = [
    "compare ann bob",
    "compare bob ann",
    "evaluate ann bob",
    "parse ann -f rs4 -o out --keep-tree",
    "convert ann out -f rs4",
    "stats ann",
    "train ann out",
    "relations ann",
    "view ann out.html",
]


@pytest.mark.parametrize("command", COMMANDS)
def test_of_two_exports_none_is_chosen(run, command):
    draft("bob/x.rs4")
    first, second = (export(draft("ann/x.rs4"), user) for user in ("ann", "eve"))
    status, out, err = run(command)
    assert (status, out) == (1, "")
    assert f"{first} and {second} are exports of one document" in err
    assert not list(Path().glob("out*"))


def test_a_draft_of_another_text_is_kept_and_twins_are_refused(run):
    exported = export(draft("ann/a_b.rs4"), "ann")
    draft("ann/b.rs4", "the day of the fair")
    with pytest.warns(UserWarning) as caught:
        assert list_files(Path("ann")) == [Path("ann/b.rs4"), exported]
    assert "without an export, which are read as they are: 1" in str(caught[1].message)
    draft("ann/b.rs4")
    assert "unclear whether" in run("stats ann")[2]


def test_an_export_in_another_folder_and_the_export_of_an_export_count(run):
    first = export(draft("all/drafts/x.rs4"), "ann", folder="all/exports")
    second = export(first, "eve")
    with pytest.warns(UserWarning, match="in place of"):
        assert split_files(Path("all"), draw=False) == {"train": [second]}


def test_a_broken_export_does_not_let_its_draft_be_scored(run):
    export(draft("ann/x.rs4"), "ann").write_text("<rst>")
    draft("bob/x.rs4")
    status, out, _ = run("compare ann bob")
    assert (status, out) == (1, "")


def test_naming_a_draft_tells_of_its_export(run):
    exported = export(draft("x.rs4"), "ann")
    assert f"although {exported} corrects it" in run("stats x.rs4")[2]


@pytest.mark.parametrize("originals", ["texts", "texts/x.txt"])
@pytest.mark.parametrize("typo", ["We", "Wee"])
def test_paragraphs_come_from_the_originals(run, originals, typo):
    word = "the long and grey Monday after the fair"
    export(draft("x.rs4", word), "ann", folder="ann")
    Path("texts").mkdir()
    Path("texts/x.txt").write_text(TEXT.format(word).replace("We", typo))
    assert run(f"convert ann out.json --originals {originals}")[0] == 0
    assert json.loads(Path("out.json").read_text())["text"] == TEXT.format(word)
    Path("texts/x.txt").write_text("Something else.\n\nAltogether.")
    assert "has no original with its text" in run(f"convert ann b.json --originals {originals}")[2]


@pytest.mark.parametrize(
    "command",
    [
        "parse a.rels",
        "parse a.tab",
        "relations a.rels",
        "chunks a.rels",
        "summarize a.rels",
        "view a.rels a.html",
        "render a.rels a.svg",
        "convert a.rels a.json",
        "stats a.rels",
    ],
)
def test_a_rels_table_is_never_read_as_prose(run, command):
    for name in ("a.rels", "a.tab"):
        Path(name).write_text("doc\tunit1_toks\tunit2_toks\tunit1_txt\nd\t1-2\t3-4\tWe left\n")
    status, out, err = run(command)
    assert status == 1
    assert "We left" not in out
    assert "DISRPT relations (.rels)" in err


@pytest.mark.parametrize("command", ["compare", "evaluate"])
@pytest.mark.parametrize("done", [(), ("ann",), ("bob",)])
def test_a_draft_that_is_not_yet_corrected_is_not_scored(run, command, done):
    for user in ("ann", "bob"):
        export(draft(f"{user}/x.rs4"), user)
        later = draft(f"{user}/y.rs4", "the day of the fair")
        if user in done:
            export(later, user)
    status, out, err = run(f"{command} ann bob --json")
    assert (status, json.loads(out)["documents"]) == (1, 1)
    assert "y.rs4 has no export" in err


def test_reports_call_an_export_by_its_documents_name(run):
    for user in ("ann", "bob"):
        export(draft(f"{user}/news/v1.2 (b).rs4"), user)
    [row] = json.loads(run("compare ann bob --json")[1])["by_document"]
    assert row["document"] == "news/v1.2 (b)"


def test_different_texts_that_are_named_like_exports_are_all_read(run):
    draft("parts/story.txt_1.rs3")
    draft("parts/story.txt_2.rs3", "the day of the fair")
    assert run("convert parts out -f rs4")[0] == 0
    assert sorted(file.stem for file in Path("out").iterdir()) == ["story.txt_1", "story.txt_2"]


def test_a_paragraph_comes_back_although_its_first_word_was_corrected(run):
    word = "the long and grey Monday after the fair"
    exported = export(draft("ann/x.rs4", word), "ann")
    exported.write_text(exported.read_text().replace("It rained", "Rain fell"))
    assert run("convert ann out.json")[0] == 0
    expected = TEXT.format(word).replace("It rained", "Rain fell")
    assert json.loads(Path("out.json").read_text())["text"] == expected

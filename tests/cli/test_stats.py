import json

import pytest
import typer
from strategies import doc_from

from spacy_rst import write
from spacy_rst.cli.stats import stats

UNFINISHED = """<rst><header><relations>
<rel name="Cause" type="rst"/><rel name="list" type="multinuc"/></relations></header><body>
<segment id="1">A title</segment>
<segment id="2" parent="6" relname="span">We left</segment>
<segment id="3" parent="2" relname="cuase">as it rained.</segment>
<segment id="4" parent="5" relname="cause">It was late,</segment>
<segment id="5" parent="7" relname="span">so we ran.</segment>
<group id="6" type="span"/><group id="7" type="span"/></body></rst>"""


@pytest.fixture
def treebank(tmp_path):
    rows = "[N:span [N:list a] [N:list b] [N:list c]] [S:cause d e]"
    write(doc_from(rows), tmp_path / "bank/news/rows.dis")
    write(doc_from("[S:Cause a] [N:span b] [S:cause c]"), tmp_path / "bank/talk/both.dis")
    return tmp_path / "bank"


@pytest.fixture
def report(capsys):
    def report(path, **options):
        stats(path, as_json=True, **options)
        return json.loads(capsys.readouterr().out)

    return report


def test_sizes_and_relations_for_the_whole_and_by_folder(treebank, report):
    result = report(treebank, by_folder=True)
    sizes = [result[key] for key in ("documents", "edus", "tokens", "mean_depth", "max_depth")]
    assert sizes == [2, 7, 8, 1.5, 2]
    assert result["relations"] == {
        "cause": {"NS": 2, "SN": 1, "NN": 0},
        "list": {"NS": 0, "SN": 0, "NN": 1},
    }
    assert {name: row["edus"] for name, row in result["by_folder"].items()} == {
        "news": 4,
        "talk": 3,
    }
    assert result["problems"] == []


@pytest.mark.filterwarnings("ignore:.*cuase")
def test_what_an_annotator_should_look_at(tmp_path, report):
    (tmp_path / "draft.rs3").write_text(UNFINISHED)
    (tmp_path / "new.edus").write_text("one\ntwo\n")
    result = report(tmp_path)
    assert [tuple(problem.values()) for problem in result["problems"]] == [
        ("draft", "several roots", [2, 5], "2 trees: 2-3, 4-5"),
        ("draft", "unattached EDU", [1, 1], "A title"),
        ("draft", "undeclared relation", [3, 3], "cuase"),
        ("new", "no tree", [1, 2], ""),
    ]
    assert (result["max_depth"], list(result["relations"])) == (1, ["cause", "cuase"])


def test_the_loose_half_of_a_split_edu_is_a_problem_and_no_relation(tmp_path, report):
    body = UNFINISHED.split("<body>")[0] + (
        '<body><segment id="1">We left</segment><segment id="2">in haste</segment>'
        '<segment id="3" parent="1" relname="Cause">as it rained.</segment></body></rst>'
    )
    (tmp_path / "split.rs3").write_text(body)
    result = report(tmp_path)
    problems = [tuple(problem.values()) for problem in result["problems"]]
    assert problems == [("split", "unattached EDU", [2, 2], "in haste")]
    assert list(result["relations"]) == ["cause"]


def test_tables_and_csv_despite_a_broken_file(treebank, tmp_path, capsys):
    (treebank / "broken.rs3").write_text("<rst>")
    with pytest.raises(typer.Exit):
        stats(treebank, by_folder=True, output=tmp_path / "counts.csv")
    out, err = capsys.readouterr()
    assert ["cause", "2", "1", "0", "3", "75.0"] in [line.split() for line in out.splitlines()]
    assert "broken.rs3" in err
    assert (tmp_path / "counts.csv").read_text().splitlines()[-1] == "talk,cause,1,1,0,2,100.0"


def test_a_secondary_edge_has_to_be_declared_too(tmp_path, report):
    edges = '<secedge source="5" target="2" relname="lsit"/>'
    edges += '<secedge source="4" target="2" relname="list"/>'
    content = UNFINISHED.replace("cuase", "cause").replace("</body>", f"{edges}</body>")
    (tmp_path / "a.rs4").write_text(content)
    with pytest.warns(UserWarning, match="line 8: the relation 'lsit' is not in the header"):
        problems = report(tmp_path)["problems"]
    assert [(p["edus"], p["detail"]) for p in problems if p["kind"] == "undeclared relation"] == [
        ([5, 5], "lsit on a secondary edge")
    ]

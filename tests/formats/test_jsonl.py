import json

import pytest
from strategies import brackets_of, doc_from

from spacy_rst import RstError, read, write
from spacy_rst.doc.annotations import get_meta, update_meta
from spacy_rst.formats.jsonl import doc_to_json


def node(parent, start, end, edu, role, relation):
    keys = "parent", "start", "end", "edu", "role", "relation", "score"
    return dict(zip(keys, (parent, start, end, edu, role, relation, None), strict=True))


VERSION_1 = {
    "format": "spacy-rst",
    "version": 1,
    "id": None,
    "text": "ab cd ",
    "sentences": None,
    "edus": [{"start": 0, "end": 2, "text": "ab"}, {"start": 3, "end": 5, "text": "cd"}],
    "connectives": None,
    "tree": [
        node(None, 0, 5, None, "root", None),
        node(0, 0, 2, 0, "nucleus", "span"),
        node(0, 3, 5, 1, "satellite", "cause"),
    ],
}


def load(tmp_path, *records):
    (path := tmp_path / "a.jsonl").write_text("\n\n".join(map(json.dumps, records)))
    return read(path)


def test_version_1(tmp_path):
    brackets = "[N:span ab] [S:cause cd]"
    assert doc_to_json(doc_from(brackets)) == VERSION_1
    assert brackets_of(load(tmp_path, VERSION_1)[0]._.rst_tree) == brackets


def test_a_token_is_split_at_an_edu_boundary(tmp_path):
    edus = [{"start": 0, "end": 1}, {"start": 1, "end": 5}]
    [doc] = load(tmp_path, {**VERSION_1, "edus": edus})
    assert (doc.text, brackets_of(doc._.rst_tree)) == ("ab cd ", "[N:span a] [S:cause b cd]")


def test_edus_are_indexed_as_the_file_lists_them(tmp_path):
    root, nucleus, satellite = VERSION_1["tree"]
    tree = [root, {**nucleus, "edu": 1}, {**satellite, "edu": 0}]
    [doc] = load(tmp_path, {**VERSION_1, "edus": VERSION_1["edus"][::-1], "tree": tree})
    assert brackets_of(doc._.rst_tree) == "[N:span ab] [S:cause cd]"


def test_a_sentence_may_start_on_a_space(tmp_path):
    sentences = [{"start": 0, "end": 2}, {"start": 2, "end": 5}, {"start": 5, "end": 6}]
    [doc] = load(tmp_path, {**VERSION_1, "sentences": sentences})
    assert [sentence.text for sentence in doc.sents] == ["ab", "cd"]


def test_added_fields_are_kept(tmp_path):
    [doc] = load(tmp_path, {**VERSION_1, "genre": "news"})
    assert doc_to_json(doc)["meta"] == {"genre": "news"}


def test_plain_records_keep_their_fields(tmp_path):
    docs = load(tmp_path, {"id": 0, "text": "a", "genre": "news"}, {"text": "b"})
    assert [get_meta(doc) for doc in docs] == [{"id": 0, "genre": "news"}, {"id": "a-2"}]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 99}, "Upgrade"),
        ({"format": None}, '"format"'),
        ({"text": 3}, '"text" string'),
        ({"text": "xy cd "}, r"edus\[0\] is not the text"),
        ({"text": "ab cd ef"}, "No EDU covers 'ef'"),
        ({"text": "ab cd \ud83d"}, "surrogate"),
        ({"id": "\ud83d"}, "surrogate"),
        ({"paragraphs": "often"}, "paragraphs"),
        ({"relations": {"satellite": "cause", "multinuclear": []}}, "lists of names"),
        ({"relations": {"satellite": [], "multinuclear": [1]}}, "lists of names"),
        ({"tree": [{**n, "score": 2} for n in VERSION_1["tree"]]}, "probability"),
        ({"edus": [{"start": 0, "end": 9}]}, "within the text"),
        ({"edus": [{"start": 0}]}, "missing"),
        ({"tree": VERSION_1["tree"][::-1]}, "must be an earlier node"),
        ({"tree": VERSION_1["tree"][:2]}, "one child"),
    ],
)
def test_broken_records(tmp_path, changes, message):
    with pytest.raises(RstError, match=rf"a\.jsonl, line 3: .*{message}"):
        load(tmp_path, VERSION_1, {**VERSION_1, **changes})


@pytest.mark.parametrize("content", ['{\n"text": }', "[" * 100_000], ids=["syntax", "depth"])
def test_not_json(tmp_path, content):
    (path := tmp_path / "a.json").write_text(content)
    with pytest.raises(RstError, match=r"a\.json, (line 2|contents): "):
        read(path)


def test_numbers_that_a_format_cannot_hold(tmp_path):
    update_meta(doc := doc_from("a"), missing=float("nan"), hash=2**70)
    write(doc, tmp_path / "a.json")
    assert json.loads((tmp_path / "a.json").read_text())["meta"] == {"missing": None, "hash": 2**70}
    with pytest.raises(RstError, match="64 bits"):
        write(doc, tmp_path / "a.spacy")

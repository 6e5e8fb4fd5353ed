"""What holds for every format."""

import warnings
from unittest.mock import Mock

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from strategies import brackets_of, deep_doc, doc_from, docs_with_trees

from spacy_rst import Node, RstError, read, write
from spacy_rst.doc.annotations import get_meta
from spacy_rst.formats.table import FORMATS
from spacy_rst.formats.treebanks.segments import Segment, doc_of
from spacy_rst.text.tokens import LONGEST_RUN, tokenize
from spacy_rst.tree.node import join

pytestmark = pytest.mark.filterwarnings("ignore:Dropped in this conversion. trees")

NLP = spacy.blank("xx")
TREE_FORMATS = ["rs3", "rs4", "dis", "rsd", "prompt", "json", "jsonl", "spacy"]
TEXT_FORMATS = ["rs3", "rs4", "dis", "rsd", "edus", "prompt", "json", "jsonl", "conllu"]
TREE = "[S:cause Es nieselte ,] [N:span [N:list Jürgen blieb] [N:list und las .]]"
MARKS = ["_!", "_", "!", ")", "(", "(text _!", "<P>", "<EDU>", "<s>", "&", "&#33;", "&amp;", "#"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("generated")


def again(doc, path):
    write(doc, path)
    [copy] = read(path)
    return copy


@given(doc=docs_with_trees(awkward=True))
def test_generated_trees_round_trip(folder, doc):
    for format in TREE_FORMATS:
        assert again(doc, folder / f"a.{format}")._.rst_tree == doc._.rst_tree, format


@given(pieces=st.lists(st.sampled_from([*MARKS, " ", "\t", "a", '"', "\\"]), max_size=6))
def test_any_text_stays_text(folder, pieces):
    text = "".join(pieces).strip() or "a"
    doc = doc_of([Segment(text), Segment(text)], NLP)
    for format in TEXT_FORMATS[:-1]:
        expected = text.replace("\t", " ") if format in ("rsd", "edus") else text
        assert [edu.text for edu in again(doc, folder / f"a.{format}")._.edus] == [expected] * 2


@pytest.mark.parametrize("format", TREE_FORMATS)
@pytest.mark.parametrize(
    "brackets",
    [
        "one EDU",
        "[N:unattached Title] [N:unattached [N:span a] [S:cause b]]",
        "[S:span a] [N:span [N:span b] [N:span c]]",
        "[N:span [N:contrast a] [N:contrast b]] [S:contrast c] [S:contrast d]",
        "[N:span a] [S:odd(&name)_m b]",
    ],
)
def test_special_trees_round_trip(tmp_path, format, brackets):
    assert brackets_of(again(doc_from(brackets), tmp_path / f"a.{format}")._.rst_tree) == brackets


@pytest.mark.parametrize("format", FORMATS)
def test_edus_without_a_tree(tmp_path, format):
    doc = doc_from(TREE)
    doc._.rst_tree = None
    copy = again(doc, tmp_path / f"a.{format}")
    assert [edu.text for edu in copy._.edus] == [edu.text for edu in doc._.edus]
    assert copy._.rst_tree is None


@pytest.mark.parametrize("format", [*TREE_FORMATS, "edus"])
def test_a_blank_doc(tmp_path, format):
    copy = again(NLP(""), tmp_path / f"a.{format}")
    assert (copy.text, copy._.edus, copy._.rst_tree) == ("", [], None)


@pytest.mark.parametrize("format", ["rs3", "dis"])
def test_paragraphs_are_kept_and_hard_wrapping_is_not(tmp_path, format):
    doc = NLP("a\nb c\n \nd\r\n\r\ne")
    doc._.edus = [doc[:3], doc[3:4], doc[4:]]
    assert again(doc, tmp_path / f"a.{format}").text == "a b c\n\nd\n\ne"


@pytest.mark.parametrize("format", ["rs3", "dis", "rsd", "json"])
def test_a_deep_tree(tmp_path, format):
    doc, path = deep_doc(5001), tmp_path / f"a.{format}"
    assert again(doc, path)._.rst_tree == doc._.rst_tree
    assert path.stat().st_size < 400 * 5001


@pytest.mark.parametrize("format", TEXT_FORMATS)
def test_files_as_windows_saves_them(tmp_path, format):
    clean = again(doc_from(TREE), tmp_path / f"a.{format}")
    data = (tmp_path / f"a.{format}").read_bytes()
    (path := tmp_path / f"B.{format.upper()}").write_bytes(
        b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")
    )
    [doc] = read(path)
    assert (doc.text, doc._.rst_tree, len(doc._.edus)) == (clean.text, clean._.rst_tree, 3)


@pytest.mark.parametrize("format", TEXT_FORMATS)
def test_another_encoding_must_be_named(tmp_path, format):
    clean = again(doc_from(TREE), path := tmp_path / f"a.{format}")
    path.write_bytes(path.read_text("utf-8").encode("cp1252"))
    with pytest.raises(RstError, match=rf"a\.{format}, line \d+: .*UTF-8.*--encoding"):
        read(path)
    assert read(path, encoding="cp1252")[0].text == clean.text
    with pytest.raises(RstError, match="Unknown encoding"):
        read(path, encoding="klingon")


def test_edus_files(tmp_path):
    (path := tmp_path / "a.edus").write_text(" Title\n \nIt rained,\nso we left.\n\n")
    [doc] = read(path)
    assert doc.text == "Title\n\nIt rained, so we left."
    assert [token.text for token in doc._.edus[1]] == ["It", "rained", ","]


def test_tokens_come_from_the_given_pipeline(tmp_path):
    (path := tmp_path / "a.edus").write_text("z.B. hier\n")
    german = spacy.blank("de")
    [doc] = read(path, nlp=german)
    assert doc.vocab is german.vocab and doc[0].text == "z.B."


def test_a_folder_is_read_in_order_without_hidden_files_or_repeats(tmp_path):
    for name in ("b.rs3", "a/c.dis", "a/c.edus", "d.edus", ".e.rs3", ".git/f.rs3"):
        write(doc_from(TREE), tmp_path / name)
    (tmp_path / "README.md").write_text("About")
    assert [get_meta(doc)["id"] for doc in read(tmp_path)] == ["c", "b", "d"]


def test_paths_that_cannot_be_read(tmp_path):
    with pytest.raises(FileNotFoundError):
        read(tmp_path / "a.rs3")
    (tmp_path / "a.xyz").touch()
    with pytest.raises(RstError, match="no file of a known format"):
        read(tmp_path)
    with pytest.raises(RstError, match="extension must name a format"):
        read(tmp_path / "a.xyz")
    (tmp_path / "a.spacy").write_text("hello")
    with pytest.raises(RstError, match=r"a\.spacy.*not a spaCy DocBin"):
        read(tmp_path / "a.spacy")


@pytest.mark.parametrize("format", ["json", "jsonl", "spacy", "conllu", "tok"])
def test_several_documents_in_one_file(tmp_path, format):
    write(map(doc_from, ["one", "two"]), path := tmp_path / f"a.{format}")
    assert [doc.text.strip() for doc in read(path)] == ["one", "two"]


def test_a_failed_write_leaves_the_old_file(tmp_path):
    doc = doc_from(TREE)
    for name, docs, message in [
        ("a.rs3", [doc, doc], "holds one document"),
        ("a.dis", NLP("Not parsed"), "Parse it first"),
        ("a.jsonl", [doc, "text"], "not str"),
    ]:
        (path := tmp_path / name).write_text("old")
        with pytest.raises(RstError, match=message):
            write(docs, path)
        assert path.read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 3


def test_json_keeps_scores_sentences_connectives_and_layout(tmp_path):
    doc = NLP(" Rain fell.\n\nSo\twe left. ")
    doc[5].is_sent_start = True
    doc._.connectives = [doc[5:6]]
    left, right = Node(doc[1:4], (), "satellite", "cause"), Node(doc[5:], (), "nucleus", "span")
    doc._.rst_tree = join([left, right], score=0.75)
    with warnings.catch_warnings(action="error"):
        copy = again(doc, tmp_path / "a.json")
    assert (copy.text, copy._.rst_tree, copy._.rst_tree.score) == (doc.text, doc._.rst_tree, 0.75)
    assert [span.text for span in copy.sents] == [span.text for span in doc.sents]
    assert [span.text for span in copy._.connectives] == ["So"]


def test_utf_16_is_not_taken_for_cp1252(tmp_path):
    (path := tmp_path / "a.edus").write_text("It rained\n", "utf-16")
    with pytest.raises(RstError, match="marked as UTF-16"):
        read(path, encoding="cp1252")
    assert read(path, encoding="utf-16")[0].text == "It rained"


@pytest.mark.parametrize("format", TREE_FORMATS)
def test_a_satellite_named_like_a_nucleus_stays_a_satellite(tmp_path, format):
    doc = doc_from("[N:span [N:span a] [S:x b]] [S:Span c]")
    assert again(doc, tmp_path / f"a.{format}")._.rst_tree.nuclearity == "NS"


def test_only_a_docbin_keeps_entities():
    doc = doc_from(TREE)
    doc.ents = [doc.char_span(14, 20, "PERSON")]
    assert [name for name in FORMATS if "entities" not in FORMATS[name].dropped(doc)] == ["spacy"]


def test_writing_a_tree_where_none_fits_says_so(tmp_path):
    with pytest.warns(UserWarning, match="Dropped.*: trees"):
        write(doc_from(TREE), tmp_path / "a.edus")


def test_linked_folders_are_read_once(tmp_path):
    for name in ("in/a.dis", "far/b.dis"):
        write(doc_from(TREE), tmp_path / name)
    for link, target in [("in/sub", "far"), ("far/back", "in"), ("in/up", ".")]:
        (tmp_path / link).symlink_to(tmp_path / target)
    with pytest.warns(UserWarning, match="links back") as told:
        assert [get_meta(doc)["id"] for doc in read(tmp_path / "in")] == ["a", "b"]
    assert len(told) == 2


def test_the_tokenizer_never_gets_an_overlong_run():
    nlp = Mock(vocab=NLP.vocab, tokenizer=Mock(wraps=NLP.tokenizer))
    doc = tokenize(text := f"Well,  {'a' * (2 * LONGEST_RUN + 5)}! We left.\n", nlp)
    assert (doc.text, doc[1].text, doc[-4].text) == (text, ",", "We")
    runs = [run for call in nlp.tokenizer.call_args_list for run in call.args[0].split()]
    assert max(map(len, runs)) == LONGEST_RUN

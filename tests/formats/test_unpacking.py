import gzip
import random

import pytest

from spacy_rst import RstError
from spacy_rst.batch.inputs import find_files
from spacy_rst.batch.models import Model
from spacy_rst.batch.reading import Reader
from spacy_rst.formats import unpacking
from spacy_rst.formats.source import Source

TEXTS = [random.Random(number).randbytes(100).hex() for number in range(1000)]
RECORDS = [f'{{"text": "{text}"}}' for text in TEXTS]


@pytest.fixture
def items(tmp_path, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_UNPACKED", 100_000)

    def read(name, content):
        (tmp_path / name).write_bytes(gzip.compress(content.encode()))
        [file] = find_files([tmp_path / name])
        return list(Reader(Model("unused", "", -1)).items(file))

    return read


@pytest.mark.parametrize(
    ("name", "lines"), [("a.jsonl.gz", RECORDS), ("a.csv.gz", ["text", *TEXTS])]
)
def test_a_streamed_corpus_may_pass_the_limit(items, name, lines):
    assert [item.problem for item in items(name, "\n".join(lines))] == [None] * len(TEXTS)


@pytest.mark.parametrize("name", ["a.json.gz", "a.txt.gz"])
def test_a_file_that_is_read_whole_may_not(items, name, tmp_path):
    [item] = items(name, f"[{', '.join(RECORDS)}]")
    assert "unpacks to more than the limit" in item.problem
    with pytest.raises(RstError, match="unpacks to more than the limit"):
        Source(tmp_path / name).text()
    assert not items(name, RECORDS[0])[0].problem


@pytest.mark.parametrize(
    ("name", "line"), [("a.jsonl.gz", '{"text": "a"}\n'), ("a.csv.gz", "text\n")]
)
def test_a_bomb_is_refused_before_its_first_record(items, name, line, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_UNPACKED", 10_000_000)
    [item] = items(name, line * (12_000_000 // len(line)))
    assert "over 200 times its size" in item.problem


def test_a_bomb_behind_real_records_is_refused_once(items, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_RATIO", 20)
    *read, last = items("a.jsonl.gz", "\n".join([*RECORDS, " " * 5_000_000]))
    assert [item.problem for item in read] == [None] * len(TEXTS)
    assert "over 20 times its size" in last.problem

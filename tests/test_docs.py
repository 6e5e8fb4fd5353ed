import re
from importlib.metadata import distribution

import pytest
import toy

PAGES = [toy.ROOT / "README.md", *sorted((toy.ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"(?<!<!-- not run -->\n)^```python\n(.*?)^```", re.M | re.S)
CARDS = sorted((toy.ROOT / "spacy_rst" / "models").glob("*/README.md"))
LINK = re.compile(r"\]\((?!http)([^)#]*)#?([^)]*)\)")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search(page.read_text())], ids=lambda p: p.name
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in EXAMPLE.findall(page.read_text()):
        exec(compile(example, str(page), "exec"), names)
    assert len(names) > 1


def anchors(page):
    """As GitHub makes them."""
    prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)
    titles = re.findall(r"^#+ (.*)", prose, re.M)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", [*PAGES, *CARDS], ids=lambda p: f"{p.parent.name}/{p.name}")
def test_links_lead_somewhere(page):
    links = [(page.parent / (file or page.name), at) for file, at in LINK.findall(page.read_text())]
    assert [(f, at) for f, at in links if not f.exists() or (at and at not in anchors(f))] == []


def test_every_entry_point_loads():
    entry_points = distribution("spacy-rst").entry_points
    assert "rst_parser" in entry_points.names
    assert all(callable(entry_point.load()) for entry_point in entry_points)

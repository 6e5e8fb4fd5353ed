import csv
import random
import unicodedata
from pathlib import Path
from xml.etree import ElementTree

import pytest
from strategies import doc_from

import spacy_rst
from spacy_rst.evaluation.counts import count
from spacy_rst.evaluation.treebank import Treebank
from spacy_rst.rendering.page import render_page

expect = pytest.importorskip("playwright.sync_api").expect

WORDS = ["but", "But", "butter", "do n't", "done", "even so", "so", "(", "*", "\\", "we"]
SATELLITES = ["adversative-concession", "adversative-antithesis", "causal-cause"]
MULTINUCLEAR = ["adversative-contrast", "joint-list"]


def random_rs4(rng):
    """A file with groups of up to four nuclei, a signal on most relations, and a loose EDU."""
    edus = [" ".join(rng.choices(WORDS, k=3)) for _ in range(30)]
    parents, groups, signals = {}, {}, []
    open_nodes = [(number, number) for number in range(1, len(edus))]  # an id and its first EDU
    while len(open_nodes) > 1:
        size = min(rng.choice([2, 2, 2, 3, 4]), len(open_nodes))
        at, group = rng.randrange(len(open_nodes) - size + 1), 100 + len(groups)
        members = open_nodes[at : at + size]
        open_nodes[at : at + size] = [(group, members[0][1])]
        if size > 2 or rng.random() < 0.3:
            groups[group], carrier = "multinuc", members[-1]
            name = rng.choice(MULTINUCLEAR)
            parents |= {member: (group, name) for member, _ in members}
        else:
            groups[group], (nucleus, carrier) = "span", rng.sample(members, 2)
            parents[nucleus[0]] = group, "span"
            parents[carrier[0]] = nucleus[0], rng.choice(SATELLITES)
        token = len(" ".join(edus[: rng.choice(members)[1] - 1]).split()) + 1
        signals.append(f'<signal source="{carrier[0]}" type="dm" subtype="dm" tokens="{token}"/>')

    def place(key):
        return f'id="{key}"' + (
            ' parent="{}" relname="{}"'.format(*parents[key]) if key in parents else ""
        )

    header = [f'<rel name="{name}" type="rst"/>' for name in SATELLITES]
    header += [f'<rel name="{name}" type="multinuc"/>' for name in MULTINUCLEAR]
    body = [f"<segment {place(key)}>{text}</segment>" for key, text in enumerate(edus, 1)]
    body += [f'<group {place(key)} type="{kind}"/>' for key, kind in groups.items()]
    return (
        f"<rst><header><relations>{''.join(header)}</relations></header>"
        f"<body>{''.join(body)}<signals>{''.join(signals)}</signals></body></rst>"
    )


def relations_in(file):
    """Each relation's name and the texts of its parts, read from the XML alone."""
    root = ElementTree.parse(file)
    nodes = {node.get("id"): node for node in root.iter() if node.get("id")}
    tokens = " ".join(segment.text for segment in root.iter("segment")).split()

    def below(key, names):
        return [k for k, n in nodes.items() if n.get("parent") == key and n.get("relname") in names]

    def edus(key, names):
        inner = (edu for k in below(key, names) for edu in edus(k, everything))
        return sorted([*inner, *[int(key)] * (nodes[key].tag == "segment")])

    def text(key, names):
        return " ".join(nodes[str(edu)].text for edu in edus(key, names))

    def signals(keys):
        return [
            tokens[int(s.get("tokens")) - 1] for s in root.iter("signal") if s.get("source") in keys
        ]

    everything = ["span", *SATELLITES, *MULTINUCLEAR]
    for key, node in nodes.items():
        if node.get("relname") in SATELLITES:
            nucleus = text(node.get("parent"), ["span", *MULTINUCLEAR])
            yield node.get("relname"), [text(key, everything)], [nucleus], signals([key])
        if members := below(key, MULTINUCLEAR):
            nuclei = [text(member, everything) for member in members]
            yield nodes[members[0]].get("relname"), [], nuclei, signals(members)


@pytest.fixture(scope="module")
def treebank(tmp_path_factory):
    folder = tmp_path_factory.mktemp("treebank")
    for number in range(4):
        (folder / f"{number}.rs4").write_text(random_rs4(random.Random(number)))
    named = [(file.stem, spacy_rst.read(file)[0]) for file in folder.iterdir()]
    return folder, render_page(named, title="all")


def hits(page, **search):
    script = """search => new Promise(done => {
        onhashchange = () => done(document.querySelector(".count").textContent);
        location.hash = new URLSearchParams({ ...search, view: "list", new: Math.random() });
    })"""
    status = page.evaluate(script, search)
    return 0 if status.startswith("No hits") else int(status.split()[0])


def test_hits_equal_an_independent_count_from_the_files(show, treebank):
    folder, html = treebank
    page, relations = show(html), [one for file in folder.iterdir() for one in relations_in(file)]
    totals = []
    for query, written in [("BUT", "but"), ("don’t", "do n't"), ("even so", "even so"), "**"]:
        for relation in ("adversative-concession", "joint-list", "class:adversative", ""):
            for where in ("satellite", "nucleus", "either", "signals"):
                expected = 0
                for name, satellite, nuclei, signals in relations:
                    parts = {"satellite": satellite, "nucleus": nuclei, "signals": signals}
                    texts = parts.get(where, satellite + nuclei)
                    is_chosen = name.startswith(relation.removeprefix("class:"))
                    expected += is_chosen and any(f" {written} " in f" {t.lower()} " for t in texts)
                found = hits(page, q=query, relation=relation, where=where)
                assert found == expected, (query, relation, where)
                totals.append(found)
    assert len(set(totals)) > 15


def test_without_words_the_count_is_that_of_stats(show, treebank):
    folder, html = treebank
    page, stats = show(html), count(Treebank(folder, None, None), by_folder=False)["relations"]
    totals = {name: sum(orders.values()) for name, orders in stats.items()}
    totals["class:adversative"] = sum(n for name, n in totals.items() if "adversative" in name)
    assert {name: hits(page, relation=name) for name in totals} == totals
    assert f"joint-list ({totals['joint-list']})" in page.inner_text("#relation")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "I do n't , DON’T , do not , donut",
            {"don't": 2, "do n’t": 2, "n't": 2, "do": 3, "don": 0},
        ),
        ("ca n't can’t can not cannot", {"can't": 2, "cannot": 2, "can not": 2, "can": 2}),
        ("it 's it's its l' eau", {"it's": 2, "its": 1, "l'eau": 1}),
        ("the rapist , well - known well-known", {"therapist": 0, "well-known": 2, "rap": 0}),
        (
            unicodedata.normalize("NFD", "Café cafe STRASSE ΟΔΟΣ"),
            {"café": 1, "straße": 1, "οδος": 1},
        ),
        ("虽然 下雨 ， 但是 我们 走 。 但是我们", {"但是我们": 2, "但 是": 2, "雨": 1, "是但": 0}),
        ("شغّل المضخـة שָׁלוֹם", {"شغل": 1, "المضخة": 1, "שלום": 1, "شغ": 0}),
        ("किताब किताबें и или", {"किताब": 1, "И": 1}),
        ("a ( b ) * c \\ d .* 🌧", {"(": 1, "*": 2, "\\": 1, ".": 1, "[": 0, "🌧": 1}),
    ],
)
def test_words_match_whole_in_any_case_and_tokenisation(show, text, expected):
    page = show(doc_from(text))
    assert {query: hits(page, q=query) for query in expected} == expected


def test_markup_and_struck_text_are_not_found(show, markdown):
    page = show(markdown("A **bo**ld [link](http://x.test) of ~~ten~~ feet[^1].\n\n[^1]: Ibid."))
    expected = {"bold link": 1, "test": 0, "*": 0, "ten": 0, "feet": 1}
    assert {query: hits(page, q=query) for query in expected} == expected


def test_hit_shows_both_parts_and_opens_at_the_words(show, essay):
    page = show(essay, "view=list")
    page.get_by_label("Where the words are").select_option("nucleus")
    page.locator("#relation").select_option("causal-cause")
    page.get_by_role("searchbox").fill("roads")
    expect(page.get_by_role("status")).to_have_text("No hits")
    expect(page.get_by_text("Save as CSV")).to_be_hidden()
    page.get_by_role("searchbox").fill("LATE")
    parts = ["Nucleus 2 Buses are late", "Satellite 3 because roads are full ."]
    expect(page.locator(".part")).to_have_text(parts)
    expect(page.locator(".part.nucleus mark")).to_have_text("late")
    page.locator(".hits a").click()
    expect(page.locator("main [data-lit=nucleus] mark")).to_have_text("late")


def test_secondary_edges_count_only_on_request(show, essay):
    page = show(essay)
    assert [hits(page, relation="explanation-justify", edges=on) for on in ("", "1")] == [0, 1]


def test_saved_hits_are_utf8_for_excel_and_start_no_formula(show):
    doc = doc_from('[N:span =1+1 "é" , 雨] [S:cause @x =y]')
    page = show(render_page([("-a", doc)], title="t"))
    rows = []
    for search in ({"relation": "cause"}, {"q": "x"}):
        hits(page, **search)
        with page.expect_download() as download:
            page.get_by_text("Save as CSV").click()
        saved = Path(download.value.path()).read_text("utf-8")
        assert saved[0] == "\ufeff"
        rows += csv.DictReader(saved[1:].splitlines())
    relation, words = rows
    assert [relation[key] for key in ("document", "nuclearity", "nucleus", "satellite")] == [
        "'-a",
        "NS",
        '\'=1+1 "é" , 雨',
        "'@x =y",
    ]
    assert (words["found"], words["after"]) == ("x", "'=y")

"""The page in a real browser. Skipped without Playwright and a Chromium on the PATH."""

import shutil
from dataclasses import replace
from functools import cache
from itertools import count, pairwise

import pytest
from spacy.lang.en import English
from strategies import doc_from

from spacy_rst.doc.blocks import mark_paragraphs
from spacy_rst.doc.erst import SecondaryEdge, Signal
from spacy_rst.rendering.page import render_page
from spacy_rst.tree.node import Node, fold, join, leaves

QUIET = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update"
ESSAY = """
    [N:span [N:span Build the tram .] [S:explanation-evidence [N:span Buses are late]
        [S:causal-cause because roads are full .]]]
    [S:adversative-concession
        [N:span [S:attribution-positive Opponents say] [N:span that it is too dear .]]
        [S:elaboration-additional [N:joint-list Rails cost money .] [N:joint-list So do stops .]]]
"""


@pytest.fixture(scope="package")
def window():
    """One browser, with a window for the mouse and one for touch: each is slow to start."""
    api = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("needs Chromium")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET.split())
        yield cache(lambda touch: browser.new_page(offline=True, has_touch=touch))


@pytest.fixture
def show(window, tmp_path):
    """Opens a page, or a Doc's, and fails the test if it errs or fetches anything."""
    files = (tmp_path / f"{number}.html" for number in count())
    faults = []

    def note_fault(fault):
        if not getattr(fault, "url", "").startswith(tmp_path.as_uri()):
            faults.append(fault)

    def opened(content, address="", *, width=1280, height=720, scheme="light"):
        html = content if isinstance(content, str) else render_page([("doc", content)], title="doc")
        (file := next(files)).write_text(html, encoding="utf-8")
        page = window(width < 700)
        page.set_viewport_size({"width": width, "height": height})
        page.emulate_media(color_scheme=scheme)
        page.mouse.move(0, 0)
        for event in ("pageerror", "request"):
            page.on(event, note_fault)
            listening.add((page, event))
        page.goto(f"{file.as_uri()}#{address}")
        return page

    listening = set()
    yield opened
    for page, event in listening:
        page.remove_listener(event, note_fault)
    assert not faults


@pytest.fixture
def essay():
    """Two paragraphs and seven EDUs. The root's score is 30%, the list's 40%, and others' 90%."""
    doc = doc_from(ESSAY)
    scores = {(0, len(doc)): 0.3, (len(doc) - 8, len(doc)): 0.4}

    def scored(node, children):
        score = scores.get((node.span.start, node.span.end), 0.9) if children else None
        return replace(node, children=children, score=score)

    doc._.rst_tree = root = fold(doc._.rst_tree, scored)
    doc._.blocks = [doc.char_span(*_extent(half), "paragraph") for half in root.children]
    edus = leaves(root)
    edge = SecondaryEdge(edus[5], edus[4], "explanation-justify")
    doc._.secondary_edges = [edge]
    doc._.signals = [
        Signal("dm", "dm", [edus[2].span[:1]], edus[2]),
        Signal("lexical", "indicative_word", [edus[5].span[1:2]], edge=edge),
    ]
    return doc


@pytest.fixture(scope="package")
def markdown():
    """Makes a Doc of Markdown. Its EDUs, a list, start at its blocks and at each "because"."""
    nlp = English()

    def made(text):
        doc = nlp(text)
        mark_paragraphs(doc, "markdown")
        starts = {block.start for block in doc._.blocks}
        starts |= {token.i for token in doc if token.text == "because"}
        edus = [doc[start:end] for start, end in pairwise([*sorted(starts), len(doc)])]
        nodes = [Node(edu, (), "nucleus", "joint-list") for edu in edus]
        doc._.rst_tree = join(nodes) if nodes[1:] else Node(edus[0])
        return doc

    return made


def _extent(node):
    return node.span.start_char, node.span.end_char

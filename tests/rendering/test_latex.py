"""Figures in LaTeX."""

import shutil
import subprocess
from dataclasses import replace

import pytest
from strategies import deep_doc, doc_from

from spacy_rst import RstError, render
from spacy_rst.doc.erst import SecondaryEdge, Signal

AWKWARD = r"""\input{x} 100% #1 $y^2 ~ <b> | "q" `it' a--b ^^5c été"""
PAPER = r"""\documentclass{article}\usepackage{tikz}\pagestyle{empty}
\begin{document}Before \begin{center}\input{figure}\end{center} after\end{document}"""

needs_latex = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs pdflatex"
)


def figure(text):
    doc = doc_from(f"[N:span {text}] [S:a_b&c [N:list so] [N:list two]]")
    doc._.rst_tree = replace(doc._.rst_tree, score=0.1)
    first, second = doc._.rst_tree.children
    doc._.connectives = [doc[-2:-1]]
    doc._.secondary_edges = [SecondaryEdge(first, second, "x}y")]
    doc._.signals = [Signal("d%m", "d%m", [doc[-2:-1]], second)]
    return render(doc, format="latex")


def pages(folder, name):
    """The words on each page of the compiled file."""
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", name]
    compiled = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert compiled.returncode == 0, compiled.stdout
    assert "Overfull" not in compiled.stdout
    text = subprocess.check_output(["pdftotext", f"{name}.pdf", "-"], cwd=folder, encoding="utf-8")
    return [set(page.split()) for page in text.split("\f")[:-1]]


@needs_latex
def test_it_compiles_by_itself_and_text_stays_text(tmp_path):
    with pytest.warns(UserWarning, match="box for characters such as 雨"):
        (tmp_path / "figure.tex").write_text(figure(f"{AWKWARD} 雨"), encoding="utf-8")
    (words,) = pages(tmp_path, "figure")
    assert words >= {*AWKWARD.split(), "a_b&c", "x}y", "d%m"}


@needs_latex
def test_a_paper_can_input_it(tmp_path):
    (tmp_path / "figure.tex").write_text(figure('one "&" <b>'), encoding="utf-8")
    (tmp_path / "paper.tex").write_text(PAPER)
    (words,) = pages(tmp_path, "paper")
    assert words >= {"Before", "one", '"&"', "<b>", "after"}


def test_no_command_of_the_users_is_written():
    assert r"\textbackslash{}input\{x\}" in figure(AWKWARD)


@pytest.mark.filterwarnings("ignore:The EDUs are too many")
def test_a_figure_beyond_texs_lengths_is_refused():
    with pytest.raises(RstError, match="range of EDUs"):
        render(deep_doc(600), format="latex")

"""The manual's examples run, its links lead somewhere, and its reference matches the code."""

import ast
import inspect
import pkgutil
import re
import shutil
from collections import defaultdict
from importlib.metadata import distribution

import pytest
import spacy
import srsly
import toy
from spacy.tokens.underscore import Underscore
from spacy.training import Example
from surface import public_surface

import spacy_rst
from spacy_rst.formats.treebanks.prompt import SHORT_NAMES
from spacy_rst.tree.inventory import GUM

DOCS = toy.ROOT / "docs"
MODELS = toy.ROOT / "spacy_rst" / "models"
PAGES = [*sorted(toy.ROOT.glob("*.md")), *sorted(DOCS.glob("*.md"))]
CARDS = sorted(MODELS.glob("*/README.md"))
REFERENCE = (DOCS / "api.md").read_text("utf-8")

EXAMPLE = re.compile(r"(?<!<!-- not run -->\n)^```python\n(.*?)^```", re.M | re.S)
LINK = re.compile(r"\]\((?!http)([^)#]*)#?([^)]*)\)")
SOURCE_PATH = re.compile(r"(?<![\w/.-])(?:spacy_rst|tests|benchmarks|configs)/[\w/.-]*[\w/]")
CODE = re.compile(r"`([^`]+)`")
# A line of `public_surface`: a function, class or factory, and perhaps an argument or its default.
SURFACE_LINE = re.compile(
    r"(?:spacy_rst\.|factory |@\w+ )(?P<owner>\S+)"
    r"(?: \w+: (?P<required>\w+), required| (?P<optional>\w+) = (?P<default>.*)|.*)"
)
REQUIRED = "required"

every_page = pytest.mark.parametrize(
    "page", [*PAGES, *CARDS], ids=lambda page: page.relative_to(toy.ROOT).as_posix()
)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if EXAMPLE.search(p.read_text("utf-8"))], ids=lambda p: p.name
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(DOCS / "images", tmp_path / "docs" / "images")
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in EXAMPLE.findall(page.read_text("utf-8")):
        exec(compile(example, str(page), "exec"), names)
    assert len(names) > 1


def with_syntax(nlp, doc):
    """Put a tagger and a dependency parser, which have learnt this Doc, before the others."""
    host, heads = spacy.blank("en"), [token.sent.start for token in doc]
    host.add_pipe("tagger")
    host.add_pipe("parser", config={"min_action_freq": 1})
    deps = ["ROOT" if head == index else "dep" for index, head in enumerate(heads)]
    gold = {"tags": ["X"] * len(doc), "heads": heads, "deps": deps}
    example = Example.from_dict(host.make_doc(doc.text), gold)
    optimizer = host.initialize(lambda: [example])
    for _ in range(30):
        host.update([example], sgd=optimizer)
    for name in ("parser", "tagger"):
        nlp.add_pipe(name, source=host, first=True)


@pytest.mark.filterwarnings("ignore:Dropped")
@pytest.mark.parametrize("merged", [False, True], ids=["tokens kept", "tokens merged"])
def test_the_recipes_work_beside_syntax_and_in_two_processes(merged, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    setup, *recipes = EXAMPLE.findall((DOCS / "recipes.md").read_text("utf-8"))
    exec(setup, names := {})
    nlp, plain = names["nlp"], names["doc"]
    spacy.util.fix_random_seed(0)
    with_syntax(nlp, plain)
    _, doc = nlp.pipe([plain.text] * 2, n_process=2, batch_size=1)
    assert doc.has_annotation("TAG") and doc.has_annotation("DEP")
    if merged:
        assert doc[-1]._.edu.end == len(plain)  # indexes the Doc before it changes
        with doc.retokenize() as retokenizer:
            for span in (doc[1:3], *doc.ents):
                retokenizer.merge(span)
        assert len(doc) == len(plain) - 2
    names["doc"] = doc
    for recipe in recipes:
        exec(recipe, names)


def test_no_submodule_hides_a_public_name():
    modules = {module.name for module in pkgutil.iter_modules(spacy_rst.__path__)}
    assert "evaluation" in modules and not modules & set(spacy_rst.__all__)


def test_the_formats_page_has_the_short_name_of_every_relation():
    table = rows((DOCS / "formats.md").read_text("utf-8"), "short name")
    assert {name.strip("`"): short for short, name in table} == {
        name: SHORT_NAMES[name] for name in GUM.names
    }


def anchors(page):
    """Return the anchors that GitHub makes of a page's headings."""
    prose = re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.M | re.S)
    titles = re.findall(r"^#+ (.*)", prose, re.M)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@every_page
def test_links_lead_somewhere(page):
    found = LINK.findall(page.read_text("utf-8"))
    links = [(page.parent / (file or page.name), at) for file, at in found]
    assert [(f, at) for f, at in links if not f.exists() or (at and at not in anchors(f))] == []


@every_page
def test_the_source_files_that_a_page_names_exist(page):
    paths = SOURCE_PATH.findall(page.read_text("utf-8"))
    assert [path for path in paths if not (toy.ROOT / path).exists()] == []


def test_every_entry_point_loads():
    entry_points = distribution("spacy-rst").entry_points
    assert "rst_parser" in entry_points.names
    assert all(callable(entry_point.load()) for entry_point in entry_points)


def rows(text, *headers):
    """Yield (name, second cell) from the tables whose first column has one of these headers."""
    for table in re.findall(r"(?:^\|.*\n)+", text, re.M):
        header, _, *body = (line.strip("| ").split(" | ") for line in table.splitlines())
        if header[0] in headers:
            yield from ((name, row[1]) for row in body for name in CODE.findall(row[0]))


def documented(name, *headers):
    """Return the reference's rows for a name.

    A section belongs to the names in its heading, or in a line that starts "These apply to".
    """
    sections = [
        section
        for section in re.split(r"^(?=#+ )", REFERENCE, flags=re.M)
        if f"`{name}`" in " ".join(re.findall(r"^(?:#+ |These apply to).*", section, re.M))
    ]
    return dict(rows("\n".join(sections), *headers))


def documented_defaults(name):
    """Return each argument or setting of a name, with its default as the reference shows it."""
    cells = documented(name, "argument", "attribute", "setting")
    return {argument: cell.strip("`") for argument, cell in cells.items()}


def shown(default):
    """Turn a default's repr into the reference's form. A config block shows its function's name."""
    if default.startswith("{'@"):
        return next(iter(ast.literal_eval(default).values()))
    return default.replace("'", '"')


def test_the_reference_has_every_name_with_its_arguments_and_defaults():
    actual = defaultdict(dict)
    for line in filter(None, map(SURFACE_LINE.fullmatch, public_surface())):
        arguments = actual[line["owner"]]
        if line["required"]:
            arguments[line["required"]] = REQUIRED
        elif line["optional"]:
            arguments[line["optional"]] = shown(line["default"])
    assert actual.keys() >= {*spacy_rst.__all__, "rst_parser", "spacy_rst.Encoder.v1"}
    assert [name for name in actual if f"`{name}`" not in REFERENCE] == []
    assert {name: documented_defaults(name) for name in actual} == actual


def test_the_reference_has_every_member_of_a_node():
    members = documented("Node", "attribute", "member")
    public = {name for name in dir(spacy_rst.Node) if not name.startswith("_")}
    assert {name.removesuffix("()") for name in members} == public


def test_the_reference_has_every_field_of_a_result():
    [doc] = spacy_rst.read(DOCS / "images" / "outage.rs4")
    results = {
        "relations": spacy_rst.relations(doc)[0],
        "dependencies": spacy_rst.dependencies(doc)[0],
        "relation_between": spacy_rst.relation_between(*doc._.edus[:2]),
    }
    for name, result in results.items():
        assert set(documented(name, "field")) == set(result._fields)


def test_the_reference_has_every_extension():
    ours = {
        f"{owner}._.{name}"
        for owner in ("doc", "span", "token")
        for name, (_, _, getter, _) in getattr(Underscore, f"{owner}_extensions").items()
        if type(getter).__module__.startswith("spacy_rst")
    }
    assert set(dict(rows(REFERENCE, "extension"))) == ours


def test_the_reference_has_the_langchain_splitter():
    splitter = pytest.importorskip("spacy_rst.integrations.langchain").RstTextSplitter
    assert documented_defaults("RstTextSplitter") == {
        name: shown(repr(argument.default))
        for name, argument in inspect.signature(splitter).parameters.items()
        if argument.kind != argument.VAR_KEYWORD
    }


def test_the_reference_has_the_llama_index_parser():
    parser = pytest.importorskip("spacy_rst.integrations.llama_index").RstNodeParser
    assert documented_defaults("RstNodeParser") == {
        name: shown(repr(parser.model_fields[name].default))
        for name in inspect.get_annotations(parser)
    }


@pytest.mark.parametrize("model", [card.parent.name for card in CARDS])
def test_the_concepts_explain_every_relation_of_a_bundled_model(model):
    labels = srsly.read_json(MODELS / model / "rst_parser" / "cfg")["labels"]
    explained = dict(rows((DOCS / "concepts.md").read_text("utf-8"), "relation"))
    assert set(explained) == {label.partition(":")[2] for label in labels}

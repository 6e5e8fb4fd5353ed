"""What a page's styles hide, and how they lay out the rest, on a wide screen."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from turbohtml import Element as Tag
from turbohtml import Node, Text
from turbohtml.cssom import ComputedStyle, StyleDeclaration, StyleSheet, computed_style

from .html_tree import Parser

HEADINGS = "h1, h2, h3, h4, h5, h6, [role=heading]"
BLOCKS = (
    "address, article, aside, blockquote, body, caption, center, dd, details, dialog, dir, div, "
    "dl, dt, fieldset, figcaption, figure, footer, form, h1, h2, h3, h4, h5, h6, header, hgroup, "
    "hr, legend, li, main, menu, nav, ol, p, pre, section, summary, table, td, th, tr, ul, xmp"
)
BLOCK_TAGS = set(BLOCKS.split(", "))
NEVER_READ = r"""
    head, title, script, style, template, noscript, noembed, noframes, iframe, object, audio, video,
    canvas, svg, input, select, datalist, textarea, meter, progress, del, s, strike, rp, rt,
    annotation, annotation-xml, mphantom, dialog:not([open]), [role=tooltip], [role=deletion],
    [hidden]:not([hidden=until-found], body), [role=doc-pagebreak], [epub\:type~=pagebreak],
    span.pagenum, .MsoCommentReference, .MsoCommentText, [style*="mso-element:comment"],
    a[id^=cmnt_ref], div:has(> p > a[href^="#cmnt_ref"]), span.comment-start, .Inline-Template,
    td.linenos, td.gutter, td.rouge-gutter, pre .linenos, pre .lineno,
    :is(i, span):is(.material-icons, [class*=material-icons-], [class*=material-symbols-])
"""
SPOKEN = ".sr-only, .visually-hidden, .visuallyhidden, .screen-reader-text"
# What is hidden only from screen readers, which are given its twin instead.
UNSPOKEN = f"span:is({SPOKEN}) + span, span:has(+ span:is({SPOKEN}))"
# The browser's defaults, and the classes that hide text by convention, since a linked sheet is not
# fetched. A formula is often shown as a picture, with its MathML hidden beside it.
DEFAULT_RULES = f"""
    :where({BLOCKS}, math[display=block]) {{ display: block }}
    :where(pre, xmp) {{ white-space: pre }}
    :where(ul, menu) {{ list-style-type: disc }}
    :where(ol) {{ list-style-type: decimal }}
    :where(ol[type=a s]) {{ list-style-type: lower-alpha }}
    :where(ol[type=A s]) {{ list-style-type: upper-alpha }}
    :where(ol[type=i s]) {{ list-style-type: lower-roman }}
    :where(ol[type=I s]) {{ list-style-type: upper-roman }}
    :where({SPOKEN}, .hidden:not([class*=":"]),
        .d-none:not([class*="-block"], [class*="-flex"], [class*="-inline"])) {{ display: none }}
    span[class*=mathml] {{ display: inline !important; position: static !important }}
"""
PROPERTIES = re.compile(
    r"display|visibility|white-space|list-style-type|vertical-align|position|left|top"
    r"|max-height|overflow(-y)?"
)
COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
MEDIA_RULE = re.compile(r"@media([^{}@]*)\{((?:[^{}@]*+\{[^{}]*+\})*+)\s*\}")
WIDE_SCREEN = re.compile(r"\s*(only )?(all|screen)?(\s*(and)?\s*\(\s*min-width[^()]*\))?\s*")
ZERO, OFF_SCREEN = re.compile(r"0[a-z%]*"), re.compile(r"-\d{3,}r?em|-(999|\d{4,})px")
BLOCK_DISPLAY = re.compile(r"block|flex|grid|list-item|flow-root|table.*")
SCRIPTS = {"super": "sup", "sub": "sub"}
MIN_COVERED = 500  # characters


class Look(NamedTuple):
    """How an element is laid out.

    gap: what parts it from its neighbours: "block", "line", "space" or nothing.
    keeps_lines: whether the line breaks of its text are shown.
    numbering: its `list-style-type`.
    """

    gap: str = ""
    keeps_lines: bool = False
    numbering: str = "disc"


Looks = dict[Node | None, Look]


def apply_styles(root: Tag, parser: Parser, linked_rules: Iterable[str] = ()) -> Looks:
    """Remove whatever a reader does not see, and return the look of each element.

    linked_rules: what `rules_of` gives for the sheets that the page links to.
    """
    sheets = (tag for tag in root.iter_elements("style") if is_for_screen(tag.attr("media") or ""))
    rules = "".join([DEFAULT_RULES, *linked_rules, *(rules_of(tag.text) for tag in sheets)])
    root.remove(NEVER_READ)
    parser.count_styles(root, rules.count(",") + rules.count("{"))
    covered = _covered(root)
    root.append(sheet := Tag("style", None, [Text(rules)]))
    looks: Looks = {}
    unseen: list[Node] = [sheet]
    scripted = []
    stack = [(tag, False) for tag in root.iter_elements("body")]
    while stack:
        tag, is_in_row = stack.pop()
        style = computed_style(tag)
        if tag not in covered and _is_hidden(tag, style):
            unseen.append(tag)
            continue
        if style["visibility"].lower() in ("hidden", "collapse"):
            unseen += (child for child in tag if isinstance(child, Text))
        if tag.tag == "span" and style["vertical-align"] in SCRIPTS:
            scripted.append((tag, SCRIPTS[style["vertical-align"]]))
        keeps_lines = style["white-space"].startswith(("pre", "break-spaces"))
        looks[tag] = Look(_gap(tag, style, is_in_row), keeps_lines, style["list-style-type"])
        is_row = style["display"].endswith(("flex", "grid"))
        stack += ((child, is_row) for child in tag if isinstance(child, Tag))
    for node in unseen:  # only now, since each change makes the library forget the styles
        node.extract()
    for tag, name in scripted:
        tag.tag = name
    return looks


def rules_of(sheet: str) -> str:
    """Return the rules of a style sheet that bear on its text, as they are on a wide screen."""
    sheet = MEDIA_RULE.sub(lambda rule: rule[2] * is_for_screen(rule[1]), COMMENT.sub("", sheet))
    return "".join(
        f"{rule.selector_text}{{{declarations}}}"
        for rule in StyleSheet(sheet).rules
        if (declarations := ";".join(_declarations(rule.style)))
    )


def is_for_screen(media: str) -> bool:
    """Tell whether a list of media queries holds on a wide screen."""
    return any(WIDE_SCREEN.fullmatch(" ".join(query.split())) for query in media.lower().split(","))


def _declarations(style: StyleDeclaration) -> Iterator[str]:
    for name in filter(PROPERTIES.fullmatch, style):
        yield f"{name}:{style[name]}{'!important' * style.important(name)}"
    if _is_withdrawn(style):
        yield "display:none"


def _is_withdrawn(style: StyleDeclaration) -> bool:
    """Tell whether declarations strike text out, or hide it in Word's way."""
    lines = f"{style.get('text-decoration')} {style.get('text-decoration-line')}"
    return "line-through" in lines.lower() or style.get("mso-hide") == "all"


def _covered(root: Tag) -> set[Tag]:
    """Return the elements that hold the page as a whole, and make them visible.

    Sites hide those until a script has run, or while a notice lies over them.
    """
    covered = set(root.iter_elements("body"))
    titles = root.select("main, [role=main]") or root.select("h1")
    if len(titles) == 1:
        least = max(MIN_COVERED, len("".join(root.stripped_strings)) / 2)
        holders = (tag for tag in (titles[0], *titles[0].ancestors) if isinstance(tag, Tag))
        covered.update(tag for tag in holders if len("".join(tag.stripped_strings)) > least)
    for tag in covered:
        tag.attrs["style"] = f"{tag.attr('style') or ''};visibility:visible!important"
    return covered


def _is_hidden(tag: Tag, style: ComputedStyle) -> bool:
    is_placed = style["position"] in ("absolute", "fixed")
    own = StyleDeclaration.parse(tag.attr("style") or "")
    is_flat = ZERO.fullmatch(style["max-height"]) or ZERO.fullmatch(own.get("height") or "")
    return bool(
        style["display"].lower() == "none"
        or ((tag.attr("aria-hidden") or "").lower() == "true" and not tag.matches(UNSPOKEN))
        or _is_withdrawn(own)
        # A parent is given no size only to close the gaps between its children.
        or (ZERO.fullmatch(own.get("font-size") or "") and not tag.select_one("*"))
        or (is_flat and style["overflow-y"] == "hidden")
        or (is_placed and any(OFF_SCREEN.fullmatch(style[side]) for side in ("left", "top")))
    )


def _gap(tag: Tag, style: ComputedStyle, is_in_row: bool) -> str:
    display = style["display"].lower()
    if tag.tag in BLOCK_TAGS:
        is_inline = display.startswith("inline") and not is_in_row
        return "block" if not is_inline else "" if display == "inline" else "space"
    if BLOCK_DISPLAY.fullmatch(display) and style["position"] != "absolute":
        return "block" if tag.tag == "math" or "-" in tag.tag else "line"
    return "space" if is_in_row else ""

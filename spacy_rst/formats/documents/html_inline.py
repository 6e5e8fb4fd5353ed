"""Inline markup that changes the characters a reader sees, and buttons, which are seldom text."""

import re

from turbohtml import Element as Tag
from turbohtml import Node, Text

from .elements import subscript, superscript
from .html_styles import HEADINGS

TITLES = f"{HEADINGS}, summary, dt, th"
FOLDS = "[aria-expanded]:not([aria-haspopup]), [class*=accordion], [class*=collaps], [class*=faq]"
PERMALINKS = {"¶", "#", "§", "🔗"}
LABELS = "time, cite, span[class]"  # a linked sheet often sets these apart, and is not fetched
GLUED = re.compile(r" \S*[a-z]{2}[.:!?]\0[A-Z][a-z]")
GLUED_TIME = re.compile(r"\w\0[A-Z\d]")
MAX_SCRIPT = 40  # characters. More is small print, or follows a tag that was never closed.


def spell_out(root: Tag) -> None:
    """Write exponents, indices, fractions, emoji and quotation marks as text. Drop controls."""
    controls = [tag for tag in root.select("button, [role=button], form label") if _is_control(tag)]
    anchors = [tag for tag in root.select("a[href*='#']") if tag.text.strip() in PERMALINKS]
    for tag in controls + anchors:
        tag.extract()
    for picture in root.select("img[alt]:is([class*=emoji], [class*=smil], [data-emoji])"):
        picture.replace_with(Text(picture.attr("alt") or ""))
    for tag in root.select(f":is({LABELS}):not(pre *, code *)"):
        if _is_glued(tag.previous_sibling, tag, tag):
            tag.insert(0, Text(" "))
        if _is_glued(tag, tag.next_sibling, tag):
            tag.append(Text(" "))
    for tag in reversed(root.select("sup, sub, q, math, math *")):  # inner ones come first
        if tag.tag == "q":
            tag.insert(0, Text("“"))
            tag.append(Text("”"))
        elif tag.tag not in ("sup", "sub"):
            tag.text = _formula(tag)
        elif len(tag.text) <= MAX_SCRIPT:
            tag.text = superscript(tag.text) if tag.tag == "sup" else subscript(tag.text)


def _is_glued(one: Node | None, other: Node | None, label: Tag) -> bool:
    """Tell whether a label, such as a date or a credit, runs into its neighbour's words."""
    seam = "" if one is None or other is None else f"{one.text[-40:]}\0{other.text[:2]}"
    return bool((GLUED_TIME if label.tag == "time" else GLUED).search(seam))


def _is_control(tag: Tag) -> bool:
    """Tell whether a button is neither the title of some text nor a word of a sentence."""
    is_title = tag.closest(TITLES) or tag.select_one(f"{TITLES}, p") or tag.matches(FOLDS)
    is_question = any(mark in tag.text for mark in "?？؟")
    is_word = _is_text(tag.previous_sibling) or (
        tag.closest("p, li") and _is_text(tag.next_sibling)
    )
    return not (is_title or is_question or is_word)


def _is_text(node: Node | None) -> bool:
    return isinstance(node, Text) and any(map(str.isalnum, node.data))


def _formula(tag: Tag) -> str:
    """Return an element of MathML on one line, given that its children are so already."""
    parts = [child.text for child in tag if isinstance(child, Tag)]
    match tag.tag, parts:
        case "msup", [base, raised]:
            return base + superscript(raised)
        case "msub" | "munder", [base, lowered]:
            return base + subscript(lowered)
        case "msubsup" | "munderover", [base, lowered, raised]:
            return base + subscript(lowered) + superscript(raised)
        case "mfrac", [above, below]:
            bar = " " if tag.attr("linethickness") == "0" else "/"
            return f"{_grouped(above)}{bar}{_grouped(below)} "
        case "msqrt", _:
            return f"√{_grouped(''.join(parts))}"
        case "mroot", [base, degree]:
            return f"{superscript(degree)}√{_grouped(base)}"
        case "mfenced", _:
            return f"{tag.attr('open', '(')}{','.join(parts)}{tag.attr('close', ')')}"
        case "mtable" | "mtr", _:
            return ("; " if tag.tag == "mtable" else " ").join(parts)
    return "".join(parts) if parts else tag.text if tag.tag == "mtext" else tag.text.strip()


def _grouped(term: str) -> str:
    return term if len(term) == 1 or term.isdecimal() else f"({term})"

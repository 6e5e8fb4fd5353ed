"""Equations as a line of text, such as "x = (a+b)/2", from Office's OMML and from MathML."""

from collections.abc import Callable

from .archive_xml import Node, attribute, find, is_on, name_of
from .elements import SUBSCRIPTS, SUPERSCRIPTS

Parts = list[tuple[str, str]]  # the name and the text of each child of a node
UNSEEN = {"del", "moveFrom", "phant", "mphantom", "annotation", "annotation-xml"}


def omml_text(equation: Node) -> str:
    """Return the text of an m:oMath or an m:oMathPara."""
    return _fold(equation, _omml)


def mathml_text(equation: Node) -> str:
    """Return the text of a MathML formula."""
    return _fold(equation, _mathml)


def _fold(root: Node, join: Callable[[Node, Parts], str]) -> str:
    texts: dict[Node, str] = {}
    for node in reversed(list(root.iter())):
        parts = [(name_of(child), texts.pop(child)) for child in node]
        name = name_of(node)
        texts[node] = "" if not name or name in UNSEEN or name.endswith("Pr") else join(node, parts)
    return texts[root].strip()


def _omml(node: Node, parts: Parts) -> str:
    name = name_of(node)
    if name == "t":
        return node.text or ""
    if not any(text for _, text in parts):  # such as a fraction whose runs are all deleted
        return ""
    named = dict(parts)
    base, low, high = (named.get(part, "") for part in ("e", "sub", "sup"))
    cells = [text for part, text in parts if part in ("e", "mr", "oMath")]

    def sign(setting: str, default: str) -> str:
        if (given := find(node, f"{name}Pr", setting)) is None:
            return default
        return attribute(given, "val", "".join(given.itertext()))[:1]  # RTF has it as text

    match name:
        case "r" if any(
            is_on(find(looks, "vanish")) or is_on(find(looks, "strike")) for looks in node
        ):
            return ""
        case "f" if sign("type", "") == "n":  # "noBar", as in a binomial coefficient
            return f"{named.get('num', '')}¦{named.get('den', '')}"
        case "f":
            return _fraction(named.get("num", ""), named.get("den", ""))
        case "sSub" | "sSup" | "sSubSup":
            return base + _lowered(low) + _raised(high)
        case "sPre":
            return _lowered(low) + _raised(high) + base
        case "limLow" | "limUpp":
            return base + (_lowered if name == "limLow" else _raised)(named.get("lim", ""))
        case "rad":
            return _root(base, named.get("deg", ""))
        case "nary":
            return f"{sign('chr', '∫')}{_lowered(low)}{_raised(high)} {base}"
        case "d":
            return sign("begChr", "(") + sign("sepChr", "|").join(cells) + sign("endChr", ")")
        case "func":
            return f"{named.get('fName', '')} {base}"
        case "acc":
            return base + sign("chr", "\u0302")
        case "bar":
            return base + "\u0305"
        case "mr":
            return ", ".join(cells)
        case "m" | "eqArr":
            return "; ".join(cells)
        case "oMathPara":
            return "\n".join(cells)
    return "".join(text for _, text in parts)


def _mathml(node: Node, parts: Parts) -> str:
    texts = [text for _, text in parts]
    first, second, third, *_ = *texts, "", "", ""
    match name_of(node):
        case "mi" | "mn" | "mo" | "ms":
            return (node.text or "").strip()
        case "mtext":
            return node.text or ""
        case "mspace":
            return " "
        case "mfrac":
            return _fraction(first, second)
        case "msup" | "mover":
            return first + _raised(second)
        case "msub" | "munder":
            return first + _lowered(second)
        case "msubsup" | "munderover":
            return first + _lowered(second) + _raised(third)
        case "msqrt":
            return _root("".join(texts), "")
        case "mroot":
            return _root(first, second)
        case "mfenced":
            return node.get("open", "(") + ", ".join(texts) + node.get("close", ")")
        case "mtr":
            return ", ".join(texts)
        case "mtable":
            return "; ".join(texts)
    return "".join(texts)


def _raised(text: str) -> str:
    return text if not text.strip("'′″‴") else _script(text, SUPERSCRIPTS, "^")


def _lowered(text: str) -> str:
    return _script(text, SUBSCRIPTS, "_")


def _script(text: str, characters: dict[str, str], sign: str) -> str:
    """Use small characters or else brackets, since in a formula no space shows where it ends."""
    is_small = all(character in characters for character in text)
    return "".join(map(characters.__getitem__, text)) if is_small else f"{sign}({text})"


def _fraction(above: str, below: str) -> str:
    """Return a fraction in brackets, since "1/2" before "x" or after "3" would be misread."""
    return f"({_grouped(above)}/{_grouped(below)})"


def _root(base: str, degree: str) -> str:
    return f"{_raised(degree)}√({base})"


def _grouped(text: str) -> str:
    return text if len(text) == 1 or text.isdecimal() else f"({text})"

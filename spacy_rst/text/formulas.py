"""Finding display formulas, in Markdown and in plain text."""

import re
from collections.abc import Iterable

ENVIRONMENT = r"\{(?:equation|align|alignat|eqnarray|gather|multline|flalign|displaymath)\*?\}"
OPENER = re.compile(rf"\$\$(?!\$)|\\\[(?!\S)|\\begin{ENVIRONMENT}")
DELIMITER = re.compile(rf"\$\$|\\[\[\]]|\\(?:begin|end){ENVIRONMENT}")
AFTER_A_FORMULA = re.compile(r"[\s.,;]*+(\([\w.:-]++\)|\{#[\w.:-]++\})?\s*+")  # its number
PROSE = re.compile(r"(?<![\w\\])[^\W\d_]{2,}+(?:,? [^\W\d_]{2,}+){3}")
RELATION = re.compile(r"\S ?(?<![=<>!])[=≈≤≥≠≡∝](?![=>]) ?\S")
WORD = re.compile(r"[^\W\d_]{4,}")
MOST_WORDS = 1  # in an equation that has no delimiters


def display_lines(lines: Iterable[str]) -> int:
    """Return how many lines a formula between TeX's delimiters takes, or 0 if none starts here.

    lines: the text from this line on, without indents. It is read up to the next delimiter at most.
    """
    opener = None
    for count, line in enumerate(lines, 1):
        if count == 1 and (opener := OPENER.match(line)):
            line = line[opener.end() :]
        if not opener or ("\\" not in line and PROSE.search(line)):
            return 0
        if found := DELIMITER.search(line.replace("\\\\", "  ")):
            closes = found[0] == opener[0].replace("[", "]").replace("begin", "end")
            return count if closes and AFTER_A_FORMULA.fullmatch(line, found.end()) else 0
    return 0


def is_equation(line: str) -> bool:
    """Tell whether a line is an equation with no words around it, such as "E = m c^2  (1)"."""
    is_terse = RELATION.search(line) and len(WORD.findall(line)) <= MOST_WORDS
    return bool(is_terse and "://" not in line and not PROSE.search(line))

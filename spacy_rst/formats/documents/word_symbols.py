"""The characters that symbol fonts show, and the bullets and numbers of lists."""

import re
from collections.abc import Mapping
from string import ascii_lowercase
from typing import NamedTuple

PRIVATE = 0xF000  # Office also stores the code N of a symbol font as the character PRIVATE + N
_SYMBOL = {
    0x20: " !∀#∃%&∋()*+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_",
    0x60: "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
    0xA0: "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑",
    0xF1: "⟩∫",
}
_WINGDINGS = {  # those that Word's AutoCorrect, bullets and check boxes use
    0x20: " ",
    0x28: "☎",
    0x2A: "✉",
    0x4A: "☺😐☹",
    0x6C: "●❍■□□❑❒",
    0xA7: "▪☐",
    0xD8: "➢",
    0xDF: "←→↑↓",
    0xE7: "←→↑↓",
    0xEF: "⇦⇨⇧⇩⇔",
    0xFB: "✗✓☒☑",
}
FONTS = {
    font: {
        **dict.fromkeys([*range(0x21, 0x100), *range(PRIVATE, PRIVATE + 0x100)], "•"),
        **{
            base + code: character
            for base in (0, PRIVATE)
            for first, characters in rows.items()
            for code, character in enumerate(characters, first)
        },
    }
    for font, rows in [
        ("symbol", _SYMBOL),
        ("wingdings", _WINGDINGS),
        *((font, {0x20: " "}) for font in ("wingdings 2", "wingdings 3", "webdings")),
    ]
}
UNSHIFTED = {PRIVATE + code: code for code in range(0x20, 0x100)}

LEVELS = 10  # OpenDocument has ten levels of lists, and the other formats nine
LONGEST_MARKER = 60
LARGEST_SPELLED = 780  # as for Word's letters. A larger number is written in digits.
ALPHABETS = {
    "lowerLetter": ascii_lowercase,
    "upperLetter": ascii_lowercase.upper(),
    "russianLower": "абвгдежзиклмнопрстуфхцчшщыэюя",
    "russianUpper": "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ",
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
}
ROMAN = [
    places.split(",")
    for places in (
        ",c,cc,ccc,cd,d,dc,dcc",
        ",x,xx,xxx,xl,l,lx,lxx,lxxx,xc",
        ",i,ii,iii,iv,v,vi,vii,viii,ix",
    )
]
HAN = ["", *"一二三四五六七八九"]


class Level(NamedTuple):
    """How one level of a list is marked.

    style: "bullet", "none", or Word's name for a style of numbers, such as "lowerRoman".
    template: the bullet, or a text in which %1 stands for the number of the first level, and so on.
    start: the first number.
    restart: counting starts again after an item whose level, from 1, is at most this.
    is_legal: whether the numbers of all levels are written in digits.
    """

    style: str = "bullet"
    template: str = "•"
    start: int = 1
    restart: int = LEVELS
    is_legal: bool = False


class ListCounter:
    """Counts the items of one list. `next_numbers` can set the next number of a level."""

    def __init__(self) -> None:
        self.next_numbers: dict[int, int] = {}
        self._numbers: dict[int, int] = {}

    def marker(self, levels: Mapping[int, Level], depth: int) -> str:
        """Count an item at a depth, from 1, and return its bullet or number."""
        level, numbers = levels.get(depth, Level()), self._numbers
        following = numbers[depth] + 1 if depth in numbers else level.start
        numbers[depth] = self.next_numbers.pop(depth, following)
        for other, rule in levels.items():
            if other < depth and other not in numbers:
                numbers[other] = self.next_numbers.pop(other, rule.start)
            elif other > depth and depth <= rule.restart:
                numbers.pop(other, None)
        if level.style == "bullet":
            return bullet(level.template)

        def number(match: re.Match[str]) -> str:
            shown = levels.get(int(match[1]), Level())
            style = "decimal" if level.is_legal else shown.style
            return numeral(numbers.get(int(match[1]), shown.start), style)

        marker = re.sub("%(10|[1-9])", number, level.template[:LONGEST_MARKER])
        return marker[:LONGEST_MARKER].strip()


def in_font(text: str, font: str) -> str:
    """Return what a font shows for a text: "μ" for "m" in Symbol. An unknown dingbat is "•"."""
    return text.translate(FONTS[name]) if (name := font.lower()) in FONTS else text


def symbol(code: int, font: str) -> str:
    """Return the character that was inserted as a symbol, by its code in a font."""
    return in_font(chr(code).translate(UNSHIFTED), font) if 0 < code < 0x110000 else ""


def symbol_in(instruction: str) -> str:
    """Return the character that a SYMBOL field shows, or "" for any other field."""
    field = re.match(r'\s*SYMBOL\s+(\d{1,6})\s+\\f\s*"([^"]*)"', instruction)
    return symbol(int(field[1]), field[2]) if field else ""


def bullet(text: str) -> str:
    """Return a list's bullet. A letter or a private character stands for a shape in some font."""
    first = text.strip()[:1]
    return "◦" if first == "o" else "•" if first.isalnum() or not first.isprintable() else first


def numeral(number: int, style: str) -> str:
    """Write a number in one of Word's styles. A style that is not known gives digits."""
    if style in ("none", "bullet"):
        return ""
    if not 0 < number <= LARGEST_SPELLED:
        return str(number)
    hundreds, tens, ones = number // 100, number // 10 % 10, number % 10
    if alphabet := ALPHABETS.get(style):
        rounds, letter = divmod(number - 1, len(alphabet))
        return alphabet[letter] * (rounds + 1) if alphabet.isalpha() or not rounds else str(number)
    if style.endswith("Roman"):
        roman = ROMAN[0][hundreds] + ROMAN[1][tens] + ROMAN[2][ones]
        return roman.upper() if style == "upperRoman" else roman
    if (
        style.startswith(("chineseCounting", "japaneseCounting", "taiwaneseCounting"))
        and not hundreds
    ):
        return HAN[tens] * (tens > 1) + "十" * (tens > 0) + HAN[ones]
    return f"{number:02}" if style == "decimalZero" else str(number)

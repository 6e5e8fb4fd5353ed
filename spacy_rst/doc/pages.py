"""The pages or slides of the file that a Doc was read from."""

from bisect import bisect_left, bisect_right
from itertools import pairwise
from operator import itemgetter

from spacy.tokens import Doc, Span

from ..errors import RstError
from .record import Json, JsonForm, Layer


def get_pages(span: Span) -> tuple[int, ...]:
    """Return the numbers of the pages that a span stands on, in order, counted from 1.

    The result is empty unless the Doc was read from a file that has pages, or slides.
    """
    stretches = PAGES.get(span.doc) or []
    first = max(bisect_right(stretches, span.start_char, key=itemgetter(0)) - 1, 0)
    end = bisect_left(stretches, span.end_char, key=itemgetter(0))
    return tuple(sorted({number for _, number in stretches[first:end]}))


def _to_json(doc: Doc) -> list[Json]:
    return [{"start": start, "page": number} for start, number in PAGES.get(doc) or ()]


def _from_json(doc: Doc, document: Json) -> None:
    stretches = [[item["start"], item["page"]] for item in document["pages"]]
    are_numbers = all(type(value) is int for stretch in stretches for value in stretch)
    if not are_numbers or any(a[0] >= b[0] for a, b in pairwise(stretches)):
        raise RstError(
            'each of "pages" needs the integers "start" and "page", in order of "start".'
        )
    PAGES.set(doc, stretches or None)


# For each stretch of the text that stands on one page, its first character and the page's number.
# A number can recur, since notes follow the body.
PAGES: Layer[list[list[int]]] = Layer(
    "pages", title="pages", formats=("json",), json=JsonForm(_to_json, _from_json)
)

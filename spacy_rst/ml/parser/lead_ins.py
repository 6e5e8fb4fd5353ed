"""The brackets that join a list to the end of its lead-in, the text that introduces it."""

import re
from collections.abc import Iterator, Sequence

from spacy.tokens import Span

from ...doc.plain_text import PlainText
from ...text.lead_ins import CONDITIONS, SUBORDINATORS
from .transitions import Action, Bracket

SAME_UNIT = Action.NN, "(?i)same.?unit"
CONDITION = Action.NS, "(?i)condition"
QUALIFIER = r"((and|but|or|only|even) ){0,2}"
OPENS_CONDITION = re.compile(rf"\W*{QUALIFIER}({CONDITIONS})\b", re.I)
OPENS_CLAUSE = re.compile(rf"\W*{QUALIFIER}({SUBORDINATORS})\b", re.I)
ENDS_IN_CONDITION = re.compile(rf"\b({CONDITIONS})( that)?\W*\Z", re.I)
ASKS = re.compile(r"\b(ask|check|see|test|know|decide|determine|verify|wonder)\w* if\W*\Z", re.I)
# A clause with one of these is complete, and points to the list.
POINTS = re.compile(r"\b(following|follows|these|below|folgende\w*|suivant\w*|siguientes)\b", re.I)
SENTENCE_END = re.compile(r"[.!?。！？]\W*\Z")


def dangling_brackets(
    edus: Sequence[Span], plain: PlainText, lead: int, first: int, end: int
) -> Iterator[Bracket]:
    """Yield the brackets that join a list to a dangling clause, such as "if the other party:".

    The clause and the list form one subtree, as a same-unit if the list completes the clause. If
    the clause is a condition, that subtree becomes a condition satellite of the rest of its
    sentence. The list's own bracket is not among these.

    lead, first, end: the first EDU of the lead-in, that of the list, and the one after the list.
    """
    texts = {at: plain(edus[at].start_char, edus[at].end_char) for at in range(lead, first)}
    sentence = last = first - 1
    while sentence > lead and not (
        edus[sentence][0].is_sent_start or SENTENCE_END.search(texts[sentence - 1][-5:])
    ):
        sentence -= 1
    clause = _clause_start(texts, sentence, last)
    if clause is None:
        ending = texts[last][-40:]
        is_alone = OPENS_CONDITION.match(texts[last])  # "If:" has no main clause before it
        if ENDS_IN_CONDITION.search(ending) and not (is_alone or ASKS.search(ending)):
            yield from (Bracket(sentence, first), Bracket(sentence, end, *CONDITION))
        return
    is_complete = any(POINTS.search(texts[at]) for at in range(clause, first))
    yield Bracket(clause, first)
    yield Bracket(clause, end) if is_complete else Bracket(clause, end, *SAME_UNIT)
    if OPENS_CONDITION.match(texts[clause]) and not ASKS.search(f"{texts[clause - 1][-20:]} if"):
        yield from (Bracket(sentence, clause), Bracket(sentence, end, *CONDITION))
    else:
        yield Bracket(sentence, end)


def _clause_start(texts: dict[int, str], sentence: int, last: int) -> int | None:
    """Return the EDU that starts a sentence's last clause, if the list completes that clause.

    It does not in "You need these tools when you travel:", whose main clause points to the list.
    """
    start = last if OPENS_CLAUSE.match(texts[last]) or len(texts[last].split()) == 1 else None
    for at in range(last, sentence, -1):
        if OPENS_CONDITION.match(texts[at]):
            start = at
            break
        if texts[at - 1].endswith((",", ";")):
            break
    if start is None or start == sentence:
        return None
    return None if any(POINTS.search(texts[at]) for at in range(sentence, start)) else start

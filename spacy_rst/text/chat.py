"""Finding the turns of a chat or a transcript, whose speakers and times are markup."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from .lines import Line, Part

TIME = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d{1,6})?)?(?:\s?[AaPp]\.? ?[Mm]\b\.?)?(?:Z| UTC)?"
DATE = r"(?:\d{1,4}[./-]\d{1,2}[./-]\d{1,4}|(?:Today|Yesterday)(?: at)?)"
STAMP = rf"(?:{DATE},?[ T])?{TIME}(?:, {DATE})?"
BRACKETED = rf"[\[(]{STAMP}[\])]"
ANYONE = r"(?P<name>[^\s:][^:\t]{0,49})"
NAME = r"(?P<name>@?[^\W\d_][\w.'’-]{0,24}(?: [\w.'’-]{1,24}){0,3}?)(?: \([\w .,'’/-]{1,30}\))?"
COLON = r" ?(?::(?!\S)|：)"
NICK = r"<[ @+%~]?(?P<name>[^\s<>/]{1,30})>(?!\S)"

# No prose looks like these, so two lines make a chat. They are WhatsApp's, Zoom's and IRC's.
SURE = [
    rf"\u200e?{BRACKETED}\s+{ANYONE}{COLON}",
    rf"{DATE},? {TIME}\s[-–]\s{ANYONE}{COLON}",
    rf"{STAMP}\s+From\s+{ANYONE}(?:\sto\s[^:\t]{{1,80}})?{COLON}",
    rf"(?:{BRACKETED}|{STAMP})\s+{NICK}",
    rf"{NAME} {BRACKETED}{COLON}",
]
# An agenda or a timetable may look like these. The last two are the lines above Slack's messages.
LIKELY = [
    rf"{STAMP}\s+(?:[-–] )?{NAME}{COLON}",
    rf"{NAME}(?:\s+{BRACKETED}|(?:\s\s+|\s?[,—–-] ){STAMP})\Z",
    rf"{BRACKETED} {NAME}\Z",
]
# So may a form, a glossary or notes, so what is said must also sound like talk.
POSSIBLE = [rf"{NAME}{COLON}", rf"{NICK}(?!.*</)", rf"{NAME}\s{STAMP}\Z"]
EVENT = re.compile(rf"\u200e?(?:{BRACKETED}|{DATE},? {TIME}\s[-–]|{STAMP}(?=\s+(\*|-!-)))\s+")
BARE_TIME = re.compile(f"{STAMP}|{BRACKETED}")
# What the program writes in place of a turn. On an iPhone, WhatsApp puts U+200E before that.
NOTICE = re.compile(
    r"\s*(\u200e|-!- |<(Media omitted|attached: .*)>\Z|This message was deleted\.?\Z"
    r"|You deleted this message\.?\Z|Messages and calls are end-to-end encrypted)"
)
TALK = re.compile(
    r"[?？!！]|\b(I|(?i:i|me|my|we|you|your|yes|yeah|no|ok|okay|sure|thanks|hi|hello|sorry"
    r"|ich|wir|ja|nein|je|nous|vous|oui|sí|yo|я|мы|да|нет))\b|[我你]"
)
# Words that label a remark or a field, and name no speaker.
LABEL = re.compile(
    r"(note|nb|ps|warning|caution|danger|important|attention|notice|tip|hint|remember|example|e\.g"
    r"|step|rule|fact|myth|pro|con|problem|solution|cause|effect|symptom|fix|issue|risk|action|goal"
    r"|input|output|result|summary|conclusion|update|edit|source|reason|before|after|good|bad|do"
    r"|don.t|wrong|right|correct|incorrect|name|title|date|time|place|status|type|description|text"
    r"|comment|review|subject|from|to|figure|table|chapter|section|day|option|exercise|definition"
    r"|todo|info|debug|warn|error|trace|fatal|usage|default|translation|meaning|hinweis|beispiel"
    r"|impact|mitigation|decision|rationale|recommendation|finding|observation|objective|benefit"
    r"|advantage|disadvantage|requirement|challenge|lesson|outcome|context|background|priority)"
    r"s?\.?( \S*\d\S*| [A-Z])?",
    re.I,
)
PARTICLES = {"de", "del", "da", "di", "van", "von", "der", "al", "bin", "la", "le"}
SAID = 200  # the characters of a turn in which to look for talk
TALK_SHARE = 1 / 3  # of the turns
TURN_SHARE = 0.1  # of the lines between the first turn and the last

Turns = dict[int, re.Match[str]]


def chat_parts(lines: Sequence[Line]) -> dict[int, Part]:
    """Return the part of each line that starts a turn, by its index. Prose has none.

    All turns have one form. Unless that is unmistakable, speakers must take turns.
    """
    chats = [turns for form in SURE if len(turns := _matches(form, lines)) > 1]
    for form in [*LIKELY, *POSSIBLE]:
        turns = _with_speakers(_matches(form, lines))
        if _is_dialogue(turns, len(lines)) and (form in LIKELY or _is_talk(turns, lines)):
            chats.append(turns)
    if not chats:
        return _stacked_parts(lines)
    turns = max(chats, key=len)
    events = {at: event for at, line in enumerate(lines) if (event := EVENT.match(line[0]))}
    return {at: Part("paragraph", True, _markup_end(turn)) for at, turn in (events | turns).items()}


def _markup_end(turn: re.Match[str]) -> int:
    """Return where the words of a turn start. A notice, such as "<Media omitted>", has none."""
    return len(turn.string) if NOTICE.match(turn.string, turn.end()) else turn.end()


def _stacked_parts(lines: Sequence[Line]) -> dict[int, Part]:
    """Return the parts of a chat that has each time on a line below its speaker, as Slack does.

    A time with no speaker above it starts another message of the same one.
    """
    times = {at for at, line in enumerate(lines) if BARE_TIME.fullmatch(line[0])}
    times -= {at + 1 for at in times}  # what is said may be a time too
    names = {at: name for at, name in _matches(rf"{NAME}\Z", lines).items() if at + 1 in times}
    turns = _with_speakers({at: name for at, name in names.items() if name[0][-1] != "."})
    below = {at + 1: turn for at, turn in turns.items()}
    if not (_is_dialogue(turns, len(lines)) and _is_talk(below, lines)):
        return {}
    return {at: Part("paragraph", at not in below, len(lines[at][0])) for at in [*turns, *times]}


def _matches(form: str, lines: Sequence[Line]) -> Turns:
    match = re.compile(form).match
    return {at: turn for at, line in enumerate(lines) if (turn := match(line[0], 0, SAID))}


def _with_speakers(turns: Turns) -> Turns:
    """Keep the turns whose names are names: not "Note", and not the words that end a clause."""
    counts = Counter(turn["name"] for turn in turns.values())
    has_handles = any(name.islower() and count > 1 for name, count in counts.items())

    def is_name(name: str) -> bool:
        words = [word for word in name.split() if word not in PARTICLES]
        is_capitalised = not any(word[0].islower() for word in words)
        return not LABEL.fullmatch(name) and (is_capitalised or (has_handles and len(words) == 1))

    return {at: turn for at, turn in turns.items() if is_name(turn["name"])}


def _is_dialogue(turns: Turns, size: int) -> bool:
    """Tell whether the turns are close together, and someone speaks again after another.

    size: the text's number of lines.
    """
    speakers = [name for name, _ in groupby(turn["name"] for turn in turns.values())]
    if len(speakers) < 2 or len(turns) < TURN_SHARE * (max(turns) - min(turns)):
        return False
    counts = Counter(speakers)
    if 2 * sum(count for count in counts.values() if count > 1) >= len(speakers):
        return True
    # Where nobody speaks twice, the text must be turns and nothing else, and ask a question.
    asks = any(turn.string.endswith("?") for turn in list(turns.values())[:-1])
    is_headed = all(turn.end() == len(turn.string) for turn in turns.values())
    return (asks and len(turns) == size) or (is_headed and _alternates(turns, size))


def _alternates(turns: Turns, size: int) -> bool:
    """Tell whether the text starts with a timed line of a speaker, and each has text below it."""
    is_timed = all(re.search(TIME, turn[0]) for turn in turns.values())
    return is_timed and 0 in turns and not any(at + 1 in turns or at + 1 == size for at in turns)


def _is_talk(turns: Turns, lines: Sequence[Line]) -> bool:
    """Tell whether enough of the turns ask, answer or say "I" and "you"."""
    said = [
        turn.string[turn.end() : SAID] or "".join(line[0][:SAID] for line in lines[at + 1 : at + 2])
        for at, turn in turns.items()
    ]
    return sum(bool(TALK.search(words)) for words in said) >= TALK_SHARE * len(said)

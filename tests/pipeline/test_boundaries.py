"""No sentence or EDU is punctuation or a clitic alone, and a connective is one span."""

import numpy
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_rst.doc.words import Words
from spacy_rst.pipeline.tasks import BEGIN, Connectives, Edus, Sentences
from spacy_rst.text.languages import blank

VOCAB = spacy.blank("xx").vocab


def marked_doc(marked):
    """In `marked`, "·" parts two tokens that touch, and "|" stands before a predicted start."""
    pieces = [(token, spaced) for chunk in marked.split(" ") for token, spaced in _touching(chunk)]
    doc = Doc(VOCAB, [token.lstrip("|") for token, _ in pieces], [spaced for _, spaced in pieces])
    labels = [int(token.startswith("|")) for token, _ in pieces if not token.isspace()]
    return doc, numpy.array(labels)


def _touching(chunk):
    tokens = chunk.split("·")
    return [(token, index == len(tokens) - 1) for index, token in enumerate(tokens)]


def units(task, doc, labels):
    task.annotate(Words.of(doc), labels, overwrite=True)
    spans = doc.sents if isinstance(task, Sentences) else doc._.edus
    return [span.text.strip() for span in spans]


@pytest.mark.parametrize("task", [Sentences(), Edus()], ids=["sentences", "edus"])
@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("—·¿·|Vienes·? |—·dijo Ana·|—·. |Es tarde·.", ["—¿Vienes?", "—dijo Ana—.", "Es tarde."]),
        ("Het regende·. |'s |Avonds sneeuwde het·.", ["Het regende.", "'s Avonds sneeuwde het."]),
        ("他·说·：·|“·|如·果·下·雨·。·|”·|然·而", ["他说：", "“如果下雨。”", "然而"]),
        ("他·说·：·“·|好·。·”", ["他说：", "“好。”"]),
        ("Er rief „·nein·“ |und ging·|.", ["Er rief „nein“", "und ging."]),
        ("Il pleut·. |L'·|eau monte·.", ["Il pleut.", "L'eau monte."]),
        ("Ann |(·my aunt·)·|'s |(·old·) car", ["Ann", "(my aunt)'s", "(old) car"]),
        ("東·京·|（·首·都·）·|は·、·|大·き·い", ["東京", "（首都）は、", "大きい"]),
        ('"·갈게요·.·"·|라고 |그가 말했다·.', ['"갈게요."라고', "그가 말했다."]),
        ("« Viens·-·tu ? |» dit·-·il·.", ["« Viens-tu ? »", "dit-il."]),
        ('"·We left·.·|" Then it rained·.', ['"We left."', "Then it rained."]),
        ("“·好·。·|”·我·们·走", ["“好。”", "我们走"]),
        ("雨·だ·。·|は·い·。", ["雨だ。", "はい。"]),
        ("a·) |Check it·. |2·. |Open it", ["a) Check it.", "2. Open it"]),
        ("Do so·: |(·iv·) |stop |(·3·) |now", ["Do so:", "(iv) stop", "(3)", "now"]),
        ("Pay·; |or·\n\n·|7.1 |Leave", ["Pay; or", "7.1 Leave"]),
        ("Pay·; |OR·\n\n·|7.1 |Leave", ["Pay; OR", "7.1 Leave"]),
        ("Wait·. |. |. |Go·. |😀", ["Wait. . .", "Go. 😀"]),
        ("Fine·.·\n\n·* |* |*·\n\n·|- |Next", ["Fine.", "* * *", "- Next"]),
    ],
)
def test_a_unit_has_a_word_of_its_own(task, marked, expected):
    assert units(task, *marked_doc(marked)) == expected


TOKENS = st.sampled_from(["word", "雨", "は", "'s", ",", ".", "“", "”", "(", ")", "—", "¿"])


@given(st.lists(st.tuples(TOKENS, st.booleans(), st.booleans()), min_size=1, max_size=14))
def test_whatever_the_model_says_the_units_hold_the_text_and_a_letter_each(tokens):
    texts, spaces, labels = zip(*tokens, strict=True)
    doc = Doc(VOCAB, list(texts), list(spaces))
    for task in (Sentences(), Edus()):
        found = units(task, doc, numpy.array(labels, int))
        assert "".join(found).replace(" ", "") == "".join(texts)
        assert len(found) == 1 or all(any(map(str.isalnum, unit)) for unit in found)


def test_sentence_starts_that_the_user_set_stay():
    doc, labels = marked_doc("Go·. ! Stop·.")
    doc[2].is_sent_start = doc[3].is_sent_start = True
    Sentences().annotate(Words.of(doc), labels, overwrite=False)
    assert [sentence.text for sentence in doc.sents] == ["Go.", "!", "Stop."]


@pytest.mark.parametrize(
    ("lang", "text", "seen", "expected"),
    [
        ("zh", "但是如果下雨", {"但": 0.9, "是": 0.9, "如": 0.9, "果": 0.9}, ["但是", "如果"]),
        ("zh", "但是我买了", {"但": 0.9, "是": 0.9, "我": 0.6}, ["但是"]),
        ("zh", "因为下雨", {"为": 0.8}, ["因为"]),
        ("zh", "倘若下雨", {"倘": 0.9, "若": 0.8}, ["倘若"]),
        ("ja", "しかしながら、雨だ", {"し": 0.9}, ["しかしながら"]),
        ("es", "Por lo tanto, fuimos", {"Por": 0.3}, ["Por lo tanto"]),
        ("es", "Hacía frío, así que fuimos", {"así": 0.9}, ["así que"]),
        ("es", "Es así que lo hago", {"así": 0.02}, []),
        ("es", "Es así\n\nque venga", {"así": 0.9}, ["así"]),
        ("fr", "parce qu’il pleut", {"parce": 0.9}, ["parce qu’"]),
        ("en", "and then we left", {"and": 0.9, "then": 0.9}, ["and", "then"]),
    ],
)
def test_a_connective_is_one_span(lang, text, seen, expected):
    words, task = Words.of(blank(lang)(text)), Connectives()
    probabilities = numpy.zeros((len(words), task.label_count))
    probabilities[:, BEGIN] = [seen.get(word, 0) for word in words.texts]
    probabilities[:, 0] = 1 - probabilities[:, BEGIN]
    task.annotate(words, task.decode(words, probabilities), overwrite=True)
    assert [span.text for span in words.doc._.connectives] == expected


def test_a_list_marker_is_no_edu_even_where_it_is_a_sentence():
    doc = Doc(VOCAB, ["1", ".", "Go"], [False, True, False], sent_starts=[True, False, True])
    assert units(Edus(), doc, numpy.zeros(3, int)) == ["1. Go"]


@pytest.mark.parametrize(
    ("text", "is_start"),
    [
        ("we don't know " * 8, True),
        ("we know, " * 12, False),
        ("we know", False),
        ("ฝนตก" * 9, False),
    ],
)
def test_a_doubtful_sentence_starts_only_in_a_long_paragraph_without_punctuation(text, is_start):
    words = Words.of(blank("xx" if "ฝ" in text else "en")(text.strip()))
    probabilities = numpy.tile(numpy.float32([0.9, 0.1]), (len(words), 1))
    probabilities[1] = 0.7, 0.3
    assert Sentences().decode(words, probabilities).nonzero()[0].tolist() == [1] * is_start

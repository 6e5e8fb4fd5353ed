"""Each bundled model stays above a floor on a few paragraphs. Their trees are model-labelled.

A floor catches broken weights or wiring. The cards say how good the models are.
"""

import pytest
import toy
from spacy.training import Example

import spacy_rst
from spacy_rst.pipeline.loading import bundled_names

# In the notation of `toy.TREEBANK`.
ENGLISH = [
    (
        "Pool to close for repairs\n\n|The town pool will close in May |*because its roof leaks. "
        "|The manager said |that the work would take six weeks.",
        ". . . NS:causal-cause . . SN:attribution-positive NS:elaboration-additional "
        "SN:organization-heading",
    ),
    (
        "*If the dough feels sticky, |add a little flour. |Cover the bowl |to keep the dough warm.",
        ". . SN:contingency-condition . . NS:purpose-goal NN:joint-sequence",
    ),
    (
        "*Although the hotel was cheap, |we did not enjoy our stay. |The rooms were cold, "
        "|*and the staff ignored us.",
        ". . SN:adversative-concession . . NN:joint-list NS:explanation-evidence",
    ),
    (
        "*When the storm ended, |we visited a farmer |who had lost his barn.",
        ". . . NS:elaboration-attribute SN:context-circumstance",
    ),
]
GERMAN = [
    (
        "*Obwohl das Hotel billig war, |gefiel es uns nicht.",
        ". . SN:adversative-concession",
    ),
    (
        "*Wenn der Teig klebt, |gibt man etwas Mehl dazu.",
        ". . SN:contingency-condition",
    ),
    ("Das Bad schließt im Mai, |*weil das Dach undicht ist.", ". . NS:causal-cause"),
]
FLOORS = {"edu_f": 0.9, "connective_f": 0.8, "parseval_span": 0.8, "parseval_full": 0.6}
CASES = [(name, "en", ENGLISH) for name in bundled_names()] + [("xx_rst_base", "de", GERMAN)]


@pytest.mark.parametrize(
    ("name", "lang", "treebank"), CASES, ids=["-".join(case[:2]) for case in CASES]
)
def test_it_stays_above_its_floors(name, lang, treebank, bundled):
    nlp = bundled(name, lang)
    golds = [toy.gold_doc(*marked) for marked in treebank]
    scores = nlp.evaluate([Example(nlp.make_doc(gold.text), gold) for gold in golds])
    assert {key: scores[key] for key, floor in FLOORS.items() if scores[key] < floor} == {}


@pytest.mark.parametrize(
    ("lang", "marked"),
    [
        ("ko", "길이 막히면 |지하철을 타세요."),
        ("tr", "Otobüsü kaçırdığım için |işe geç kaldım."),
        ("hi", "अगर कल धूप निकली |तो हम पार्क जाएँगे।"),
        ("ja", "電車が止まったので、|歩いて帰りました。"),
        pytest.param(
            "de",
            "Der Zug, |der aus Bremen kommt, |hat Verspätung.",
            marks=pytest.mark.xfail(reason="It misses the first cut, as its card says."),
        ),
    ],
)
def test_the_multilingual_model_finds_clauses(lang, marked, bundled):
    doc = bundled("xx_rst_base", lang)(marked.replace("|", ""))
    assert [edu.text for edu in doc._.edus] == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize(
    ("lang", "text", "connective"),
    [
        ("zh", "如果路上堵车，我就坐地铁。", "如果"),
        ("es", "El tren no llegó. Por lo tanto, fuimos a pie.", "Por lo tanto"),
    ],
)
def test_a_connective_of_several_tokens_is_one_span(lang, text, connective, bundled):
    assert bundled("xx_rst_base", lang)(text)._.connectives[0].text == connective


@pytest.mark.parametrize("name", bundled_names())
def test_connectives_have_their_senses(name, bundled):
    texts = ["Since it was late, we left.", "The shop has been shut since we moved."]
    docs = bundled(name, "en").pipe(texts)
    classes = [span.label_.rsplit(".", 1)[0] for doc in docs for span in doc._.connectives]
    assert classes == ["contingency.cause", "temporal.asynchronous"]


@pytest.mark.parametrize(
    "marked",
    [
        "We tried Java. |pip was easier to use.",
        "The Dept. heads agreed on a plan. |Ask the Min. of Agr. & Food.",
        "my order came late. |the box was wet. |can you send another one?",
        "so yesterday we moved the server to the new building and it took all day |i think we "
        "should have hired more people |the next thing on my list is the budget for next year",
    ],
)
def test_the_default_model_finds_sentences_in_rough_text(marked, bundled):
    doc = bundled("en_rst_small", "en")(marked.replace("|", ""))
    assert [span.text for span in doc.sents] == [part.strip() for part in marked.split("|")]


def test_the_russian_treebanks_name_stands_for_the_default(bundled):
    default, text = bundled("xx_rst_base", "ru"), "Мы остались дома, потому что шёл дождь."
    named = spacy_rst.load("xx_rst_base", lang="ru", inventory="rrg")
    assert toy.outline(named(text)) == toy.outline(default(text))

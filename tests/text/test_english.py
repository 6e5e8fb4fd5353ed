"""Telling text that is plainly not English from all that the English model should still parse."""

import subprocess
import sys
import textwrap
import time
import unicodedata

import pytest

from spacy_rst.text.english import is_plainly_foreign

FOREIGN = {
    "de": "Wir bleiben zu Hause, weil es seit dem Morgen regnet und der Bus nicht fährt.",
    "fr": "Nous restons à la maison parce qu'il pleut depuis le matin.",
    "nl": "We blijven vandaag thuis, omdat het al de hele ochtend regent.",
    "hu": "Otthon maradunk, mert reggel óta esik az eső, és nem jár a busz.",
    "fi": "Jäämme kotiin, koska ulkona on satanut aamusta asti eikä bussi kulje.",
    "id": "Kami tinggal di rumah karena hujan turun sejak pagi dan bus tidak datang.",
    "vi": "Chúng tôi ở nhà vì trời mưa từ sáng và xe buýt không chạy.",
    "ru": "Мы остались дома из-за дождя.",
    "el": "Μείναμε στο σπίτι επειδή έβρεχε από το πρωί.",
    "ar": "بقينا في البيت لأن المطر كان غزيرا.",
    "hi": "हम घर पर रहे क्योंकि सुबह से बारिश हो रही थी।",
    "th": "เราอยู่บ้านเพราะฝนตกหนักตั้งแต่เช้าและรถเมล์ไม่วิ่ง",
    "zh": "因为下雨，所以我们待在家里。",
    "ja": "朝から雨が降っていたので、私たちは家にいました。",
    "ko": "아침부터 비가 와서 우리는 집에 있었다.",
}
SWAHILI = "Tulibaki nyumbani kwa sababu mvua ilinyesha tangu asubuhi. "  # spaCy has no list for it
ENGLISH = "We stayed at home because it had rained since the morning, and no bus was running. "
CODE = "def total(rows):\n    return sum(row.price for row in rows if row is not None)\n"
each_language = pytest.mark.parametrize("sentence", FOREIGN.values(), ids=FOREIGN)


@each_language
def test_a_foreign_sentence_is_noticed_in_any_script(sentence):
    assert is_plainly_foreign(sentence)
    assert is_plainly_foreign(sentence.lower())
    assert is_plainly_foreign(unicodedata.normalize("NFD", sentence))


def test_a_language_without_a_word_list_is_noticed_by_its_lack_of_english():
    assert not is_plainly_foreign(SWAHILI)
    assert is_plainly_foreign(SWAHILI * 5)
    assert is_plainly_foreign(f'{SWAHILI * 5} "{SWAHILI}"')


def test_capitals_and_wrapped_lines_hide_nothing():
    assert is_plainly_foreign(FOREIGN["de"].upper())
    assert is_plainly_foreign(textwrap.fill(f"{FOREIGN['de']} " * 10, 60))


@each_language
def test_an_english_title_abstract_or_code_does_not_make_a_document_english(sentence):
    body = f"{sentence}\n\n" * 200
    assert is_plainly_foreign(f"The Rain and the Bus\n\n{ENGLISH * 25}\n\n{body}")
    assert is_plainly_foreign(f"{sentence}\n\n```python\n{CODE * 50}```\n")
    assert is_plainly_foreign(f"{textwrap.indent(CODE, '    ') * 20}\n{body}")


@each_language
@pytest.mark.parametrize("marks", ['"{}"', "“{}”", "“{0} “A” {0}”", "'{}'", "‘{}’", "«{}»", "> {}"])
def test_english_may_quote_at_any_length(sentence, marks):
    quotation = marks.format(" ".join([sentence] * 40))
    assert not is_plainly_foreign(f"{quotation}\n\n{ENGLISH}")
    assert not is_plainly_foreign(f"She wrote:\n{quotation}")
    assert is_plainly_foreign(quotation)


@each_language
def test_a_short_english_frame_is_enough_for_a_quotation(sentence):
    assert not is_plainly_foreign(f'Kennedy said: "{sentence} {sentence}"')
    assert is_plainly_foreign(f'"{sentence} {sentence}", sagte er und ging nach Hause.')


def test_an_ellipsis_ends_a_foreign_sentence():
    assert is_plainly_foreign("Мы остались дома, потому что шёл дождь…")


def test_a_stray_quotation_mark_makes_no_quotation():
    assert is_plainly_foreign(f'{ENGLISH} "Rain\n\n' + f"{FOREIGN['de']} " * 10 + '"Regen"')


@each_language
def test_english_may_open_with_a_long_passage_without_quotation_marks(sentence):
    assert not is_plainly_foreign(f"{sentence} " * 60 + f"\n\n{ENGLISH * 60}")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Guten Morgen!",
        "你好",
        "α = 0.5",
        "Li et al.",
        "he said merci beaucoup and left for the café de la gare.",
        "Efﬁcient workﬂows beneﬁt ofﬁce staff.",
        "Sizes—measured twice—follow later results—mostly.",
        "flour, sugar, butter, eggs, vanilla, salt",
        "Fixed crash on startup. Added dark mode. Improved search speed. " * 10,
        "pip install numpy scipy pandas --upgrade",
        CODE * 20,
        f"# {FOREIGN['de']}\n{CODE}" * 5,
        f"// {FOREIGN['zh']}\nint total = price * count;\n" * 5,
        "| 2019 | 3.5 | 1,200 |\n" * 50,
        "Juan de la Cruz\nMaria dos Santos\nJan van der Berg\nUrsula von der Heide\n",
        "José García, François Müller, Łukasz Żak, Søren Ødegård, Nguyễn Văn An.",
        "Иван Сергеевич Петров, Анна Павловна Смирнова, Олег Иванов.",
        "王伟、李娜、张敏、刘志强、陈静。",
        "محمد بن عبد الله\nفاطمة حسن علي\nأحمد يوسف\n",
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_short_texts_code_numbers_and_names_pass(text):
    assert not is_plainly_foreign(text)


@pytest.mark.parametrize("unit", [*"a \n字“", "“„", "““”", "„“", " 'a", "```\n", "~~~a\n", "a: "])
def test_a_long_text_takes_little_time(unit):
    text = f"{FOREIGN['ru']} " * 20_000 + unit * (500_000 // len(unit))
    start = time.process_time()
    is_plainly_foreign(text)
    assert time.process_time() - start < 2


def test_no_other_language_is_imported():
    script = (
        "import sys; from spacy_rst.text.english import is_plainly_foreign; "
        "known = set(sys.modules); "
        f"assert is_plainly_foreign({FOREIGN['nl']!r}); assert set(sys.modules) == known"
    )
    subprocess.run([sys.executable, "-c", script], check=True)

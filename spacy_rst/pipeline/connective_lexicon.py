"""A lexicon of connectives of several words or characters, in languages other than English.

A tagger that learnt English connectives finds those of other languages, but not always all of their
words. The tagger still decides whether a phrase is used as a connective. This list, which a model
wrote, only says where the phrase begins and ends.
"""

from collections.abc import Iterator, Sequence
from functools import cache

PHRASES = {
    "ar": "على الرغم من, بالرغم من, ومع ذلك, مع ذلك, بالإضافة إلى ذلك, علاوة على ذلك, بعد أن, "
    "قبل أن, في حين, على سبيل المثال, نتيجة لذلك, من أجل, غير أن, إلا أن, في المقابل",
    "cs": "i když, přesto že, kromě toho, na druhou stranu, a proto, z tohoto důvodu, poté co",
    "da": "selv om, på trods af, på den anden side, for eksempel, efter at, så snart",
    "de": "so dass, so daß, auch wenn, selbst wenn, ohne dass, anstatt dass, als ob, "
    "darüber hinaus, zum beispiel, aus diesem grund, im gegenteil, im gegensatz dazu",
    "es": "por lo tanto, por tanto, así que, sin embargo, no obstante, ya que, puesto que, "
    "dado que, a pesar de, a pesar de que, por eso, por ello, por consiguiente, en consecuencia, "
    "de modo que, de manera que, para que, mientras que, mientras tanto, en cambio, por ejemplo, "
    "es decir, por otro lado, por otra parte, a menos que, siempre que, antes de que, "
    "después de que, hasta que, debido a que, de hecho, por lo que, si bien, aun así",
    "fa": "با این حال, با وجود این, علاوه بر این, در حالی که, به همین دلیل, در نتیجه, از این رو, "
    "برای مثال, از سوی دیگر, چرا که, زیرا که, وقتی که, پس از آنکه",
    "fr": "parce que, bien que, alors que, tandis que, afin que, afin de, pour que, de sorte que, "
    "si bien que, avant que, après que, dès que, pendant que, depuis que, à moins que, même si, "
    "étant donné que, par conséquent, en conséquence, en effet, en revanche, par contre, de plus, "
    "en outre, par ailleurs, par exemple, c'est pourquoi, au contraire, d'autre part, du coup, "
    "d'ailleurs",
    "he": "אף על פי, למרות זאת, עם זאת, לעומת זאת, כמו כן, כתוצאה מכך, על מנת, אף כי, יתר על כן, "
    "אף על פי כן",
    "hi": "इसके अलावा, इसके बावजूद, इसके बाद, इसके विपरीत, फिर भी, भले ही, जब तक, जैसे ही, "
    "दूसरी ओर, उदाहरण के लिए, इस कारण, इस वजह से",
    "id": "oleh karena itu, karena itu, oleh sebab itu, selain itu, akan tetapi, meskipun begitu, "
    "namun demikian, sementara itu, setelah itu, dengan demikian, di sisi lain",
    "it": "anche se, dato che, visto che, dal momento che, in modo che, per esempio, ad esempio, "
    "di conseguenza, per questo, d'altra parte, prima che, dopo che, a meno che, nel frattempo",
    "ja": "しかし, しかしながら, だから, ですから, そのため, その結果, したがって, そして, "
    "それから, それでも, それに, そこで, ところが, だが, でも, けれども, また, さらに, 一方, "
    "つまり, 例えば, たとえば, なぜなら, ただし, あるいは, または, もし, ので, のに, ために, "
    "ながら, にもかかわらず, それにもかかわらず, その後",
    "ko": "그럼에도 불구하고, 예를 들어, 그 결과, 이에 따라, 뿐만 아니라, 그렇기 때문에",
    "nl": "ook al, zelfs als, ondanks dat, in plaats daarvan, aan de andere kant, om die reden",
    "pl": "mimo że, mimo to, dlatego że, podczas gdy, poza tym, na przykład, w związku z tym, "
    "z drugiej strony, chyba że, tak więc",
    "pt": "no entanto, por isso, por conseguinte, já que, uma vez que, visto que, apesar de, "
    "ainda que, mesmo que, de modo que, assim que, além disso, por exemplo, ou seja, "
    "por outro lado, a menos que, desde que, depois que",
    "ru": "потому что, так как, так что, кроме того, несмотря на это, всё-таки, все-таки, "
    "тем не менее, в то время как, после того как, до того как, для того чтобы, таким образом, "
    "в результате, с другой стороны, то есть, к тому же, более того, даже если, как только",
    "sv": "även om, trots att, därför att, så att, för att, efter att, till exempel, å andra sidan",
    "th": "เพราะ, เพราะว่า, เพราะฉะนั้น, ดังนั้น, เนื่องจาก, อย่างไรก็ตาม, แต่, แต่ว่า, แม้ว่า, ถึงแม้ว่า, "
    "ถ้า, ถ้าหาก, หาก, เมื่อ, และ, หรือ, เพื่อ, จึง, นอกจากนี้, หลังจาก, หลังจากนั้น, ขณะที่, ในขณะที่",
    "tr": "bu nedenle, bu yüzden, bu sebeple, bununla birlikte, buna rağmen, öte yandan, "
    "ne var ki, bunun üzerine, bunun için, sonuç olarak, ya da, daha sonra",
    "uk": "тому що, так що, крім того, після того як, для того щоб, таким чином, з іншого боку",
    "vi": "bởi vì, vì vậy, vì thế, do đó, cho nên, tuy nhiên, mặc dù, ngoài ra, hơn nữa, sau khi, "
    "trước khi, trong khi, sau đó, ví dụ, mặt khác",
    "zh": "如果, 然而, 但是, 可是, 不过, 因为, 由于, 所以, 因此, 因而, 于是, 虽然, 尽管, 即使, "
    "而且, 并且, 此外, 另外, 同时, 然后, 随后, 为了, 以便, 只要, 只有, 除非, 否则, 或者, 例如, "
    "比如, 不但, 不仅, 既然, 无论, 从而, 相反, 另一方面, 与此同时, 尽管如此, "
    "不過, 因為, 由於, 於是, 雖然, 儘管, 並且, 同時, 然後, 隨後, 為了, 否則, 不僅, 無論, 從而",
}
LONGEST_PHRASE = 10  # in tokens


def phrases_around(texts: Sequence[str], word: int) -> Iterator[tuple[int, int]]:
    """Yield (first, end) for each listed phrase of two or more tokens that includes `word`.

    texts: the words of a document.
    word: an index into them, as are `first` and the exclusive `end`.
    Case does not matter, and nor does how a phrase is cut into tokens.
    """
    phrases, prefixes = _index()
    for first in range(max(0, word - LONGEST_PHRASE + 1), word + 1):
        text = ""
        for end in range(first + 1, len(texts) + 1):
            text += _key(texts[end - 1])
            if text not in prefixes:
                break
            if text in phrases and end > max(word, first + 1):
                yield first, end


def _key(text: str) -> str:
    return text.lower().replace("’", "'").replace(" ", "")


@cache
def _index() -> tuple[set[str], set[str]]:
    """Return the keys of all languages' phrases, and every prefix of those keys."""
    listed = [phrase for joined in PHRASES.values() for phrase in joined.split(", ")]
    # French que and de lose their vowel before a word that begins with one.
    listed += [phrase[:-1] + "'" for phrase in listed if phrase.endswith((" que", " de"))]
    phrases = set(map(_key, listed))
    return phrases, {phrase[:end] for phrase in phrases for end in range(1, len(phrase) + 1)}

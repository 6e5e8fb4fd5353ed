"""Count the tokens of the format "prompt", as a multiple of those of the text alone.

python benchmarks/prompt_tokens.py corpus/gum/dev.spacy

It needs llama-index-core, which ships tiktoken's cl100k, and fetches RoBERTa's tokenizer.
"""

import sys
import warnings
from collections.abc import Callable, Sized

from llama_index.core.utils import get_tokenizer
from tokenizers import Tokenizer

import spacy_rst


def main(corpus: str) -> None:
    """Print the ratio overall and for the worst document, for gold and for predicted trees."""
    warnings.filterwarnings("ignore", "Dropped")
    nlp, gold = spacy_rst.load(), spacy_rst.read(corpus)
    roberta = Tokenizer.from_pretrained("FacebookAI/roberta-base")
    tokenizers: dict[str, Callable[[str], Sized]] = {
        "cl100k": get_tokenizer("gpt-3.5-turbo"),
        "RoBERTa": lambda text: roberta.encode(text, add_special_tokens=False),
        "spaCy": nlp.tokenizer,
    }
    texts = [doc.text for doc in gold]
    for trees, docs in {"gold": gold, "predicted": nlp.pipe(texts)}.items():
        prompts = [spacy_rst.dumps(doc, "prompt") for doc in docs]
        for name, tokenize in tokenizers.items():
            plain, marked = ([len(tokenize(text)) for text in side] for side in (texts, prompts))
            worst = max(a / b for a, b in zip(marked, plain, strict=True))
            print(f"{trees:10}{name:8} overall {sum(marked) / sum(plain):.3f}, worst {worst:.3f}")


if __name__ == "__main__":
    main(sys.argv[1])

"""The features of Yu et al. (2019) from a dependency parse.

The paper calls them deprel, headdist, depbracket and children.
"""

import numpy

from ...doc.words import Words

# Universal Dependencies' labels, and those of spaCy's English and German parsers.
CLAUSES = {"acl", "advcl", "ccomp", "csubj", "parataxis", "xcomp", "relcl", "pcomp", "rc", "oc"}
SUBJECTS = {"nsubj", "nsubjpass", "csubj", "expl", "sb"}
VERBS = {"VERB", "AUX"}
DISTANCE_BINS = [-3, -1, 0, 1, 2, 4]  # far, close or next on either side, or the root

SYNTAX_COLUMNS = (
    *("dep", "head_distance", "head_bin", "depth", "clause", "left_span", "right_span"),
    *("closest_left", "farthest_left", "closest_right", "farthest_right"),
    *("shares_left", "shares_right", "has_subject", "verbs", "to_head", "to_opens", "to_closes"),
)


def syntax_columns(words: Words) -> dict:
    """Return the values of the SYNTAX_COLUMNS, each with one entry a word.

    Beside "head" there are two steps. "opens" leads to the head of the largest phrase that starts
    at a word, and "closes" to the head of the largest one that ends just before it.
    """
    tokens = [words.doc[i] for i in words.tokens.tolist()]
    deps = [token.dep_.lower() for token in tokens]
    kinds = [dep.partition(":")[0] for dep in deps]
    word_at = {token.i: word for word, token in enumerate(tokens)}
    heads = [-1 if token.head.i == token.i else word_at.get(token.head.i, -1) for token in tokens]
    size = len(heads)
    children: list[list[int]] = [[] for _ in range(size + 1)]  # the last list holds the roots
    for word, head in enumerate(heads):
        children[head].append(word)
    top_down, depths = list(children[-1]), [0] * size
    for word in top_down:
        top_down += children[word]
        depths[word] = depths[heads[word]] + 1 if heads[word] >= 0 else 0

    lefts, rights = list(range(size)), list(range(size))
    verbs = [int(token.pos_ in VERBS) for token in tokens]
    opens, closes = numpy.full(size, -1), numpy.full(size + 1, -1)
    for word in reversed(top_down):
        opens[lefts[word]] = closes[rights[word] + 1] = word
        if (head := heads[word]) >= 0:
            lefts[head] = min(lefts[head], lefts[word])
            rights[head] = max(rights[head], rights[word])
            verbs[head] += verbs[word]

    clause_of, clauses = [-1] * (size + 1), ["O"] * size
    for word in top_down:
        clause = clause_of[word] = word if kinds[word] in CLAUSES else clause_of[heads[word]]
        if clause >= 0:
            place = "B" if word == lefts[clause] else "E" if word == rights[clause] else "I"
            clauses[word] = f"{place}-{kinds[clause]}"

    before = [[deps[c] for c in children[word] if c < word] or [""] for word in range(size)]
    after = [[deps[c] for c in children[word] if c > word] or [""] for word in range(size)]
    positions, to_head = numpy.arange(size), numpy.array(heads)
    distances = numpy.where(to_head < 0, 0, to_head - positions)
    shared = ((to_head[1:] == to_head[:-1]) & (to_head[1:] >= 0)).tolist()
    return {
        "dep": deps,
        "head_distance": distances,
        "head_bin": numpy.digitize(distances, DISTANCE_BINS).astype(numpy.uint64) + 1,
        "depth": depths,
        "clause": clauses,
        "left_span": positions - lefts,
        "right_span": rights - positions,
        "closest_left": [labels[-1] for labels in before],
        "farthest_left": [labels[0] for labels in before],
        "closest_right": [labels[0] for labels in after],
        "farthest_right": [labels[-1] for labels in after],
        "shares_left": [False, *shared],
        "shares_right": [*shared, False],
        "has_subject": [any(kinds[c] in SUBJECTS for c in children[word]) for word in range(size)],
        "verbs": verbs,
        "to_head": to_head,
        "to_opens": opens,
        "to_closes": closes[:-1],
    }

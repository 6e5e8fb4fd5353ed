"""The 18 relation classes of the RST Discourse Treebank (Carlson and Marcu 2001)."""

import re

_MEMBERS = {
    "attribution": "attribution-negative",
    "background": "circumstance",
    "cause": "cause-result consequence result",
    "comparison": "analogy preference proportion",
    "condition": "contingency hypothetical otherwise",
    "contrast": "antithesis concession",
    "elaboration": """definition elaboration-additional elaboration-general-specific
        elaboration-object-attribute elaboration-part-whole elaboration-process-step
        elaboration-set-member example""",
    "enablement": "purpose",
    "evaluation": "comment conclusion interpretation",
    "explanation": "evidence explanation-argumentative reason",
    "joint": "disjunction list",
    "manner-means": "manner means",
    "same-unit": "",
    "summary": "restatement",
    "temporal": "inverted-sequence sequence temporal-after temporal-before temporal-same-time",
    "textual-organization": "textualorganization",
    "topic-change": "topic-drift topic-shift",
    "topic-comment": """comment-topic problem-solution question-answer rhetorical-question
        statement-response""",
}
_CLASSES = {label: name for name, labels in _MEMBERS.items() for label in (name, *labels.split())}
# -n or -s says whether the name describes the nucleus or the satellite; -e means "embedded".
_SUFFIX = re.compile(r"(-[ns])?(-e)?$")


def is_rstdt(relation: str) -> bool:
    """Tell whether a name is one of RST-DT's relations or classes, in any case."""
    return _without_suffix(relation) in _CLASSES


def rstdt_class(relation: str) -> str:
    """Return the RST-DT class of a relation. A name that RST-DT lacks is returned unchanged."""
    return _CLASSES.get(_without_suffix(relation), relation)


def _without_suffix(relation: str) -> str:
    return _SUFFIX.sub("", relation.lower().replace("_", "-"))

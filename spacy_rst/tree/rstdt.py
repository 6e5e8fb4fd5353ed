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
_SUFFIX = re.compile(r"(-[ns])?(-e)?$")  # the side that the name describes, and "embedded"


def is_rstdt(relation: str) -> bool:
    return _bare(relation) in _CLASSES


def rstdt_class(relation: str) -> str:
    """A label from outside RST-DT is a class of its own."""
    return _CLASSES.get(_bare(relation), relation)


def _bare(relation: str) -> str:
    return _SUFFIX.sub("", relation.lower().replace("_", "-"))

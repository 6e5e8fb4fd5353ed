"""The 17 relation labels that the DISRPT 2025 shared task gives to all of its treebanks."""

import re
import unicodedata

SAME_UNIT = "same-unit"

# The relations of the task's RST treebanks, grouped as in its utils/mapping_disrpt25.json. Each
# label has GUM's names, then those of RST-DT and the classic inventories, then Spanish and Basque.
_MEMBERS = {
    "alternation": """joint-disjunction
        disjunction alternative
        alternativa disyunción disjuntzioa""",
    "attribution": "attribution-negative attribution-positive",
    "causal": """causal-cause causal-result
        cause cause-effect cause-result consequence effect result
        causa resultado kausa ondorioa""",
    "comment": """evaluation-comment
        comment-topic evaluation interpretation interpretation-evaluation topic-comment
        evaluación interpretación ebaluazioa interpretazioa""",
    "concession": """adversative-concession
        comparison
        concesión kontzesioa""",
    "condition": """contingency-condition
        contingency hypothetical otherwise unconditional
        condición alderantzizko-baldintza aukera baldintza ez-baldintzatzailea""",
    "conjunction": """joint-list joint-other
        gradation joint list topic-change topic-drift topic-shift
        conjunción lista unión bateratzea konjuntzioa""",
    "contrast": """adversative-antithesis adversative-contrast adversative
        antithesis unless
        antítesis contraste antitesia kontrastea""",
    "elaboration": """elaboration-additional elaboration-attribute
        definition elaboration-general-specific elaboration-object-attribute elaboration-part-whole
        elaboration-process-step elaboration-set-member example parenthetical
        elaboración elaborazioa""",
    "explanation": """explanation-evidence explanation-justify explanation-motivation
        evidence explanation-argumentative justify motivation reason
        evidencia justificación motivación ebidentzia justifikazioa motibazioa""",
    "frame": """context-background
        background
        fondo testuingurua""",
    "mode": """mode-manner mode-means
        analogy manner manner-means means preference proportion
        medio metodoa""",
    "organization": """organization-heading organization-phatic organization-preparation
        preparation summary textual-organization textualorganization
        preparación resumen laburpena prestatzea""",
    "purpose": """purpose-attribute purpose-goal
        enablement
        capacitación propósito ahalbideratzea helburua""",
    "query": """topic-question topic-solutionhood topic
        problem-solution question-answer rhetorical-question solutionhood statement-response
        solución arazo-soluzioa""",
    "reformulation": """restatement-partial restatement-repetition
        conclusion restatement
        reformulación birformulazioa""",
    "temporal": """context-circumstance joint-sequence
        circumstance inverted-sequence sequence temporal-after temporal-before temporal-same-time
        circunstancia secuencia sekuentzia zirkunstantzia""",
}
LABELS = tuple(_MEMBERS)
_LABEL_OF = {name: label for label, names in _MEMBERS.items() for name in (label, *names.split())}
_LABEL_OF |= dict.fromkeys([SAME_UNIT, "sameunit", "same"], SAME_UNIT)
# These say that a relation is embedded, volitional or multinuclear, or which part it describes.
_AFFIXES = re.compile(r"^(e|(non-?)?volitional)-|(-([nsm]|mn|nn)|mult)?(-e)?$")


def disrpt_label(relation: str) -> str | None:
    """Return a relation's shared label, or None if the shared task does not have the relation.

    The task takes "same-unit" for no relation, so any spelling of that gives `SAME_UNIT`.
    """
    name = re.sub("[_ ]", "-", unicodedata.normalize("NFC", relation.lower()))
    return _LABEL_OF.get(_AFFIXES.sub("", name))

// Relations in plain words: what the satellite does for the nucleus, and a one-line gloss.

const GUM_GLOSSES = [
  [
    "adversative-antithesis",
    "sets an alternative against",
    "An opposite or a comparison, which the writer rejects or plays down.",
  ],
  [
    "adversative-concession",
    "admits a point against",
    "Something granted as true, though the main part holds despite it.",
  ],
  [
    "adversative-contrast",
    "contrasts with",
    "Equal parts are set side by side to show how they differ.",
  ],
  [
    "attribution-negative",
    "tells who denies or does not know",
    "Someone who does not say, think or know the main part.",
  ],
  [
    "attribution-positive",
    "tells who says or thinks",
    "The source of the words or thoughts in the main part.",
  ],
  ["causal-cause", "gives the cause of", "What brings about the situation in the main part."],
  ["causal-result", "gives a result of", "What the situation in the main part brings about."],
  [
    "context-background",
    "gives background for",
    "What the reader needs to know to understand the main part.",
  ],
  [
    "context-circumstance",
    "sets the scene for",
    "The time, place or situation in which the main part happens.",
  ],
  ["contingency-condition", "sets a condition on", "The main part holds only if this does."],
  ["elaboration-additional", "adds detail to", "More information about the main part as a whole."],
  [
    "elaboration-attribute",
    "describes something in",
    "More information about one person or thing named in the main part.",
  ],
  ["evaluation-comment", "comments on", "An opinion or judgement about the main part."],
  [
    "explanation-evidence",
    "gives evidence for",
    "Facts that make the main part easier to believe.",
  ],
  [
    "explanation-justify",
    "justifies saying",
    "Why the writer has the right or a reason to say the main part.",
  ],
  [
    "explanation-motivation",
    "gives a reason to act on",
    "Makes the reader want to do what the main part asks.",
  ],
  ["joint-disjunction", "is an alternative to", "Equal parts that are options: one or the other."],
  ["joint-list", "is listed with", "Equal parts that are items of the same kind."],
  ["joint-other", "stands beside", "Equal parts with no closer tie, such as separate topics."],
  ["joint-sequence", "is in a sequence with", "Equal parts that happen one after another."],
  ["mode-manner", "describes the manner of", "The way in which the main part happens."],
  ["mode-means", "gives the means for", "The method or tool by which the main part is done."],
  ["organization-heading", "is the heading of", "A title that is set apart from the main part."],
  [
    "organization-phatic",
    "keeps the talk going around",
    "Words such as “you know” that hold attention and add no content.",
  ],
  ["organization-preparation", "leads in to", "Gets the reader ready for the main part."],
  [
    "purpose-attribute",
    "gives the purpose of something in",
    "What one thing named in the main part is for.",
  ],
  ["purpose-goal", "gives the goal of", "What the action in the main part is meant to achieve."],
  [
    "restatement-partial",
    "restates some of",
    "Says part of the main part again, in other words or in short.",
  ],
  ["restatement-repetition", "says the same as", "Equal parts that say the same thing."],
  ["same-unit", "is one clause with", "Pieces of a single clause that something else interrupts."],
  ["topic-question", "asks the question answered by", "A question that the main part answers."],
  ["topic-solutionhood", "poses the problem solved by", "A problem that the main part solves."],
];

// Treebanks disagree on which side of a bare "cause" or "result" is the cause.
const CAUSAL = ["is tied by cause and effect to", "One part brings about the other."];
const OTHER_GLOSSES = [
  ["cause", ...CAUSAL],
  ["result", ...CAUSAL],
  ["attribution", "tells the source of", "Whose words or thoughts the main part holds."],
  ["conjunction", "goes together with", "Equal parts joined as if by “and”."],
  [
    "e-elaboration",
    "describes something in",
    "More information about one person or thing named in the main part.",
  ],
  ["elaboration", "adds detail to", "More information about the main part."],
  ["enablement", "helps to carry out", "What the reader needs in order to do the main part."],
  ["evaluation", "evaluates", "One part judges the other."],
  ["evaluation-n", "is judged in", "The main part passes judgement on this."],
  ["evaluation-s", "passes judgement on", "An opinion or judgement about the main part."],
  ["interpretation", "interprets", "Places the main part in a wider frame of ideas."],
  ["joint", "stands beside", "Equal parts with no closer tie."],
  ["purpose", "gives the goal of", "What the action in the main part is meant to achieve."],
  ["reason", "gives a reason for", "An argument for accepting the main part."],
  ["restatement", "restates", "Says the same again in other words."],
  ["summary", "sums up", "Says the main part again in short."],
  ["unattached", "is not attached to", "The file leaves these parts unconnected."],
];

const GLOSSES = new Map(
  [
    // Older treebanks use GUM's names without their class: "evidence", "concession".
    ...GUM_GLOSSES.map(([name, ...words]) => [name.split("-")[1], ...words]),
    ...GUM_GLOSSES,
    ...OTHER_GLOSSES,
  ].map(([name, does, gloss]) => [name, { does, gloss }]),
);
for (const unclear of ["attribute", "negative", "other", "partial", "positive", "unit"])
  GLOSSES.delete(unclear);

const isSameUnit = (relation) => /^same(-?unit)?$/i.test(relation);

function wordsFor(relation) {
  const name = isSameUnit(relation) ? "same-unit" : relation.toLowerCase();
  return GLOSSES.get(name) ?? { does: `is linked as “${relation}” to`, gloss: "" };
}

const hedged = (does) => does.replace(/^(is )?/, "$1perhaps ");

const TERMS = {
  nucleus: "The main part of a pair. The text would still make sense with this part alone.",
  satellite: "The supporting part. It does a job for its nucleus, such as giving a reason.",
  score:
    "How sure the model was, from 0 to 100%, when it joined two parts. A high score can still be wrong.",
  clause:
    "The smallest piece of the analysis. Linguists call it an elementary discourse unit, or EDU.",
  signal: "Words that give a relation away, such as the connective “because”.",
  "secondary edge": "An extra relation that does not fit into the tree.",
};

function glossary() {
  const definitions = (rows) =>
    h(
      "dl",
      {},
      rows.map(([term, gloss]) => [h("dt", {}, term), h("dd", {}, gloss)]),
    );
  return h(
    "section.glossary",
    {},
    h(
      "p",
      {},
      "In a coherent text, each part does a job for another part. Rhetorical Structure Theory (RST) ",
      "names these jobs, and joins the parts into a tree: clauses into sentences, and so on up to the whole text.",
    ),
    h("h2", {}, "Terms"),
    definitions(Object.entries(TERMS)),
    h("h2", {}, "Relations"),
    definitions(GUM_GLOSSES.map(([name, , gloss]) => [name, gloss])),
  );
}

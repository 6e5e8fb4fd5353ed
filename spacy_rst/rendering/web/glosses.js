// Relations in plain words: what the satellite does for the nucleus, and a one-line gloss.
// The words come from tree/glosses.json.

const isSameUnit = (relation) => /^same(-?unit)?$/i.test(relation);

function wordsFor(relation) {
  const name = relation.toLowerCase();
  if (Object.hasOwn(contents.glosses, name)) return contents.glosses[name];
  return { does: `is linked as “${relation}” to`, gloss: "" };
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
    definitions(contents.glossary.map((name) => [name, wordsFor(name).gloss])),
  );
}

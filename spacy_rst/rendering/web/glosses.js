// Relations in plain words: what the satellite does for the nucleus, and a one-line gloss.
// The words come from tree/glosses.json.

const isSameUnit = (relation) => /^same(-?unit)?$/i.test(relation);

function wordsFor(relation) {
  const name = relation.toLowerCase();
  if (Object.hasOwn(contents.glosses, name)) return contents.glosses[name];
  return { does: `is linked as “${relation}” to`, gloss: "" };
}

const LIKELY = 0.5; // the least score of a decision that is more often right than wrong
const SURE = 0.75;

/** Tells whether a link is of a prediction that was saved without its scores. */
const isUnscoredGuess = ({ node: { doc } }) => doc.is_predicted && !doc.scored;

/** Only an annotator's link is a fact, or one within a sentence that the model is sure of. */
function hedgeOf(link, doubtBelow = choice.doubtBelow) {
  if (isUnscoredGuess(link)) return isInSentence(link) ? "probably" : "perhaps";
  if (link.score == null) return "";
  if (link.score < Math.max(doubtBelow / 100, LIKELY)) return "perhaps";
  return link.score >= SURE && isInSentence(link) ? "" : "probably";
}

/** What a link's node does for its partner, with as much doubt as is due. */
function doesWords(link) {
  const [{ does }, hedge] = [wordsFor(link.relation), hedgeOf(link)];
  return hedge ? does.replace(/^(is )?/, `$1${hedge} `) : does;
}

/** What a connective of this sense does, by the deepest level of the sense that is known. */
function senseWords(sense) {
  const levels = sense.toLowerCase().replace(/\+\w+/g, "").split(".");
  const names = levels.map((_, at) => levels.slice(0, at + 1).join("."));
  return contents.senses[names.findLast((name) => Object.hasOwn(contents.senses, name))];
}

const TERMS = {
  nucleus: "The main part of a pair. The text would still make sense with this part alone.",
  satellite: "The supporting part. It does a job for its nucleus, such as giving a reason.",
  score:
    "How sure the model was, from 0 to 100%, when it joined two parts. A high score can still be wrong.",
  clause:
    "The smallest piece of the analysis. Linguists call it an elementary discourse unit, or EDU.",
  signal: "Words that give a relation away, such as the connective “because”.",
  sense: "What a connective does where it stands: “since” can give a reason or a time.",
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

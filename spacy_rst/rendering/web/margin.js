// The notes beside a paragraph. A note that would tell a reader nothing is left out.

const WORTH_SUGGESTING = 0.25; // the least score of a link between paragraphs that gets a note
const CUE_WORDS = 3;

function marginOf(doc, block, showsCentral) {
  if (!block.number) return null;
  const { link, isMain } = doc.has_tree && block.edus.length ? jobOf(block) : {};
  const isCentral = () => block.edus.some((edu) => doc.central.includes(edu.sentence));
  const notes = doc.is_predicted
    ? [
        showsCentral && isCentral() && h("span.main", {}, "Perhaps central"),
        sentenceNotes(doc, block),
      ]
    : isMain && h("strong.main", {}, "Main point");
  return h(
    "div.margin",
    {},
    h("span.number", {}, `¶${block.number}`),
    h("div.notes", {}, notes, link && !(link.kind === "equal" && isInList(block)) && jobNote(link)),
  );
}

/** A list's bullets and numbers say already that its items belong together. */
const isInList = ({ holder }) => holder?.kind === "li";

/** The link by which a block's most central clause leads out of the block, if it has one. */
function jobOf(block) {
  const head = block.edus.reduce((best, edu) => (edu.rank < best.rank ? edu : best));
  const links = linksAbove(head.node);
  // The first of several equal parts does the job of them all.
  const link = links.find(
    ({ kind, node, partner }) =>
      partner &&
      partner.heads[0].block !== block &&
      (kind === "satellite" || partner.first < node.first),
  );
  const { central } = head.node.doc;
  const isCentral = central.includes(head.sentence) || (!link && central.length > 0);
  return { link, isMain: isCentral && links.every(({ node }) => node.role === "nucleus") };
}

function jobNote(link) {
  const { partner, relation, score } = link;
  const { number } = partner.heads[0].block;
  if (!number || !wordsFor(relation).marks || isUnscoredGuess(link)) return null;
  const least = /elaboration/i.test(relation) ? 1 : WORTH_SUGGESTING; // a model's stock guess
  return doubting(h("button.note.job", choosing(link)), (note) => {
    note.hidden = isDoubtful(score) && score < least;
    note.classList.toggle("doubtful", isDoubtful(score));
    const sure = score != null && [" ", h("small", {}, percent(score))];
    fill(note, capitalised(`${doesWords(link)} ¶${number}`), sure);
  });
}

/** What a block's connectives do, and its other links within a sentence that the model is sure of. */
function sentenceNotes(doc, block) {
  const said = new Set();
  const note = (cue, words, link, edu) =>
    !said.has(`${cue} ${words}`.toLowerCase()) &&
    said.add(`${cue} ${words}`.toLowerCase()) &&
    h("button.note.cue", choosing(link, edu), h("q", inLanguageOf(doc), cue), ` ${words}`);
  const ifSure = (link, element) =>
    element && doubting(element, () => (element.hidden = hedgeOf(link) === "perhaps"));
  return block.edus.map((edu) => {
    const link = edu.node.link;
    const marks = link?.partner && wordsFor(link.relation).marks;
    if (!edu.connectives.length) {
      if (!marks || link.kind !== "satellite" || hedgeOf(link, 0)) return null;
      return ifSure(link, note(openingOf(doc, edu), `marks ${marks}`, link, edu));
    }
    return edu.connectives.map(({ sense, link, ...extent }) => {
      const cue = plainText(doc, extent);
      // "And" has so many senses that a guess at one would mislead.
      if (!cue || /^and$/i.test(cue) || sense === "expansion.conjunction") return null;
      if (sense && senseWords(sense))
        return note(cue, senseWords(sense), link ?? linkOfClause(edu), edu);
      const marks = link && wordsFor(link.relation).marks;
      const verb = link && hedgeOf(link, 0) ? "probably marks" : "marks";
      return marks && ifSure(link, note(cue, `${verb} ${marks}`, link, edu));
    });
  });
}

function openingOf(doc, edu) {
  const words = plainText(doc, edu).split(" ");
  const opening = words.slice(0, CUE_WORDS).join(" ").slice(0, 30).toWellFormed();
  return opening.replace(/[\s,.;:]+$/, "") + (opening === words.join(" ") ? "" : "…");
}

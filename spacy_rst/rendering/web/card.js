// The card that explains a relation in plain words.

const SIDES = {
  satellite: [
    ["satellite", "Supporting part (satellite)"],
    ["nucleus", "Main part (nucleus)"],
  ],
  equal: [
    ["nucleus", "Equal part (nucleus)"],
    ["peer", "Equal part (nucleus)"],
  ],
  secondary: [
    ["satellite", "Start of a secondary edge"],
    ["nucleus", "Its end"],
  ],
};

function cardOf(link) {
  const close = h("button.close", { "aria-label": "Close", onclick: unpin }, "×");
  if (link.card) return [close, link.card()];
  if (!link.partner) {
    const { doc, children } = link.node;
    const why =
      link.kind === "loose"
        ? "This part is not attached to the rest of the text."
        : doc.has_tree && doc.edus.length === 1
          ? "This clause is the whole text."
          : "It has no relations yet.";
    const title = children.length ? "Part" : "Clause";
    return [close, side(link.node, "nucleus", title), h("p", {}, why), senses(link)];
  }
  const wider = link.kind !== "secondary" && linksAbove(link.node.parent)[0];
  return [
    close,
    pairOf(link),
    h(
      "div.facts",
      {},
      h("p", {}, h("bdi.name", {}, link.relation), " ", wordsFor(link.relation).gloss),
      link.signals.length > 0 &&
        h(
          "p",
          {},
          "Signalled by ",
          link.signals.map((signal, at) => [at > 0 && "; ", signalText(link.node.doc, signal)]),
        ),
      senses(link),
      link.score != null && scoreLine(link),
      wider && h("button.wider", { onclick: () => widen(wider) }, "Wider relation"),
    ),
  ];
}

function scoreLine(link) {
  const sure = `${isDoubtful(link.score) ? "only " : ""}${percent(link.score)} sure.`;
  const opening = !isInSentence(link)
    ? "A suggestion: the"
    : isDoubtful(link.score)
      ? "Doubtful: the"
      : "The";
  const tag = isDoubtful(link.score) ? "p.doubt" : "p";
  return h(tag, { title: TERMS.score }, `${opening} model is ${sure}`);
}

/** What the connectives do that signal a link, or that stand in its clause. */
function senses(link) {
  const { doc, edu } = link.node;
  const clause = (link === choice.pinned && choice.clause) || doc.edus[edu];
  const own = (one) => one.link === link || (!one.link && clause?.connectives.includes(one));
  return doc.connectives
    .filter((one) => one.sense && own(one))
    .map((one) =>
      h(
        "p.sense",
        {},
        h("q", inLanguageOf(doc), plainText(doc, one)),
        ` ${senseWords(one.sense) ?? "has the sense"} `,
        h("small", { title: TERMS.sense }, h("bdi", {}, one.sense)),
      ),
    );
}

function pairOf(link) {
  const [own, other] = SIDES[link.kind];
  return h(
    "div.pair",
    {},
    side(link.node, ...own),
    h(isDoubtful(link.score) ? "p.does.doubt" : "p.does", {}, doesWords(link)),
    side(link.partner, ...other),
  );
}

function widen(link) {
  pin(link, choice.clause);
  focusCard();
}

const focusCard = () =>
  (byId("card").querySelector(".wider") ?? byId("card").querySelector(".close")).focus();

function side(node, role, title) {
  return h(
    "div.side",
    { "data-lit": role },
    h(
      "small",
      { title: TERMS[role === "satellite" ? role : "nucleus"] },
      `${title} · ${node.children.length ? "clauses" : "clause"} ${numbersOf(node)}`,
    ),
    gistText(node.doc, gists(node).flat()),
  );
}

const signalWords = (doc, { tokens }) => tokens.map((token) => plainText(doc, token)).join(" ");

function signalText(doc, signal) {
  const { type, subtype } = signal;
  const words = signalWords(doc, signal);
  const kind = isConnective(type)
    ? "connective"
    : [...new Set([type, subtype])].filter(Boolean).join(": ").replaceAll("_", " ");
  return words ? ["“", h("bdi", {}, words), `” (${kind})`] : kind;
}

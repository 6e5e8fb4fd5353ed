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
    const why = link.node.doc.hasTree
      ? "This clause is the whole text."
      : "It has no relations yet.";
    return [close, side(link.node, "nucleus", "Clause"), h("p", {}, why)];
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
      link.score != null &&
        h(
          isDoubtful(link.score) ? "p.doubt" : "p",
          { title: TERMS.score },
          isDoubtful(link.score)
            ? `Doubtful: the model is only ${percent(link.score)} sure.`
            : `The model is ${percent(link.score)} sure.`,
        ),
      wider && h("button.wider", { onclick: () => widen(wider) }, "Wider relation"),
    ),
  ];
}

function pairOf({ node, partner, kind, relation, score }) {
  const [own, other] = SIDES[kind];
  const { does } = wordsFor(relation);
  return h(
    "div.pair",
    {},
    side(node, ...own),
    isDoubtful(score) ? h("p.does.doubt", {}, hedged(does)) : h("p.does", {}, does),
    side(partner, ...other),
  );
}

function widen(link) {
  pin(link);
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

function signalText(doc, { type, subtype, tokens }) {
  const words = tokens.map(({ start, end }) => doc.text.slice(start, end)).join(" ");
  const kind = isConnective(type)
    ? "connective"
    : [...new Set([type, subtype])].filter(Boolean).join(": ").replaceAll("_", " ");
  return words ? ["“", h("bdi", {}, words), `” (${kind})`] : kind;
}

// One difference between two trees: where it is marked, what it lights, and its card.

const DIFFERENCES = new Map([
  ["relation", "The same span has another relation."],
  ["nuclearity", "The same span has another main part."],
  ["span", "Only one tree makes a span of these clauses."],
  ["boundary", "Only one side starts a clause here."],
  ["text", "The wording differs."],
]);

function difference(docs, index) {
  const sides = docs.map((doc) => placed(doc, doc.differences[index]));
  const { kind } = sides[0];
  return {
    index,
    kind,
    sides,
    node: sides.find((side) => side.carrier).carrier,
    lights: sides.map((side) => side.light),
    card: () => differenceCard(kind, sides),
  };
}

/** A side with the `carrier` whose row bears its mark, the `link` that it is about, and its `light`. */
function placed(doc, side) {
  const first = indexAt(doc.edus, side.start);
  const span = { doc, first, last: Math.max(first, indexAt(doc.edus, side.end - 1)) };
  const link = doc.nodes[side.link]?.link;
  const carrier =
    doc.nodes[side.node] ?? doc.edus[indexAt(doc.edus, side.split ?? side.start)]?.node;
  return { ...side, doc, span, link, carrier, light: link ?? { node: span, kind: "difference" } };
}

function differenceCard(kind, sides) {
  const says = ({ doc, start, end, split, present, link, span }) => {
    const words = (from, to) =>
      h("span.words", inLanguageOf(doc), styledText(doc, { start: from, end: to }));
    if (link) return [pairOf(link), h("p.name", {}, h("bdi", {}, link.relation))];
    if (kind === "span")
      return h(
        "p",
        {},
        span.first === span.last
          ? `Clause ${numbersOf(span)} is not divided here.`
          : `Clauses ${numbersOf(span)} are not one span here.`,
      );
    const extents =
      kind === "boundary" && present
        ? [
            [start, split],
            [split, end],
          ]
        : [[start, end]];
    return extents.map((extent) => h("div.side", { "data-lit": "difference" }, words(...extent)));
  };
  return [
    h("p.verdict", {}, h("strong", { "data-kind": kind }, `≠ ${kind}`), " ", DIFFERENCES.get(kind)),
    sides.map((side) =>
      h("div.says", {}, h("h2", {}, h("bdi", {}, contents.sides[side.doc.side])), says(side)),
    ),
  ];
}

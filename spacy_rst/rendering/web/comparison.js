// Two outlines of one text side by side, with their differences marked.

const DIFFERENCES = new Map([
  ["relation", "The same span has another relation."],
  ["nuclearity", "The same span has another main part."],
  ["span", "Only one tree makes a span of these clauses."],
  ["boundary", "Only one side starts a clause here."],
  ["text", "The wording differs."],
]);

function comparisonView(docs, state) {
  const outlines = docs.map(outlineRows);
  const all = docs[0].differences.map((_, index) => difference(docs, index));
  const kinds = Map.groupBy(all, (one) => one.kind);
  const content = h("div.comparison", {}, bands(docs, outlines));
  const kind = h(
    "select",
    { id: "kind", autocomplete: "off" },
    h("option", { value: "" }, "Every kind"),
    [...kinds].map(([name, found]) =>
      h(
        "option",
        { value: name, selected: name === state.kind },
        `${capitalised(name)} (${found.length})`,
      ),
    ),
  );
  const shown = () => kinds.get(kind.value) ?? all;
  const steps = stepper(
    "difference",
    (count) => counted(count, "difference"),
    shown,
    (one) => {
      for (const { carrier } of one.sides)
        outlines[carrier.doc.side].refold((folded) => unfoldAbove(carrier, folded));
      pin(one);
      one.tags[0].scrollIntoView({ block: "center" });
    },
  );
  for (const one of all) {
    one.tags = one.sides
      .filter((side) => side.present)
      .map(({ carrier }) => {
        const tag = h("button.differs", { dir: "ltr", ...choosing(one) }, `≠ ${one.kind}`);
        outlines[carrier.doc.side].rows[carrier.index].heading.append(tag);
        return tag;
      });
  }
  const filter = () => {
    for (const one of all)
      for (const tag of one.tags) tag.hidden = Boolean(kind.value) && one.kind !== kind.value;
    steps.update();
  };
  kind.onchange = () => {
    address.note({ kind: kind.value });
    filter();
  };
  filter();
  return {
    bar: [
      h(
        "label.kind",
        {},
        h("span.wide", {}, "Differences "),
        Object.assign(kind, { ariaLabel: "Differences" }),
      ),
      steps,
      h(
        "div.band.names",
        { dir: "ltr" },
        contents.sides.map((name) => h("h2", {}, h("bdi", {}, name))),
      ),
    ],
    content,
    reveal: (link) => outlines[link.node.doc.side].reveal(link),
  };
}

/** Rows of two cells. A new one starts wherever both sides start an EDU, so the texts stay level. */
function bands(docs, outlines) {
  const [ours, theirs] = docs.map((doc) => new Set(doc.edus.map((edu) => edu.position)));
  const cells = new Map(
    [0, ...ours].filter((at) => !at || theirs.has(at)).map((at) => [at, [[], []]]),
  );
  for (const doc of docs) {
    let band = cells.get(0);
    for (const row of outlines[doc.side].rows) {
      band = cells.get(doc.edus[row.span.first].position) ?? band;
      band[doc.side].push(row);
    }
  }
  const levels = Math.max(...docs.map((doc) => doc.depth));
  return [...cells.values()].map((pair) =>
    h(
      "div.band",
      {},
      pair.map((rows, side) =>
        h("div.outline", { dir: docs[side].direction, style: `--levels:${levels}` }, rows),
      ),
    ),
  );
}

function difference(docs, index) {
  const sides = docs.map((doc) => placed(doc, doc.differences[index]));
  const { kind } = sides[0];
  return {
    kind,
    sides,
    lights: sides.map((side) => side.light),
    card: () => differenceCard(kind, sides),
  };
}

/** A side with the `carrier` whose row bears its mark, the `link` that it is about, and its `light`. */
function placed(doc, side) {
  const span = { doc, first: Math.max(side.edus[0] - 1, 0), last: Math.max(side.edus[1] - 1, 0) };
  const second =
    side.split != null &&
    doc.edus.slice(span.first, span.last + 1).find((edu) => edu.start >= side.split);
  if (!second || side.kind === "boundary") {
    return {
      ...side,
      doc,
      carrier: (second || doc.edus[span.first])?.node,
      light: { node: span, kind: "difference" },
    };
  }
  // Differences are between binary trees, so the span may be only a part of one node here.
  const widest = (edu, last) => {
    let { node } = edu;
    while (node.parent?.first === edu.index && node.parent.last <= last) node = node.parent;
    return node;
  };
  const half =
    side.nuclearity === "SN"
      ? widest(doc.edus[span.first], second.index - 1)
      : widest(second, span.last);
  const whole = widest(doc.edus[span.first], span.last);
  const carrier = side.kind === "span" && whole.last === span.last ? whole : half;
  return {
    ...side,
    doc,
    carrier,
    link: half.link,
    light: half.link ?? { node: span, kind: "difference" },
  };
}

function differenceCard(kind, sides) {
  const says = ({ doc, start, end, split, present, link, light }) => {
    const words = (from, to) =>
      h("span.words", inLanguageOf(doc), styledText(doc, { start: from, end: to }));
    if (link) return [pairOf(link), h("p.name", {}, h("bdi", {}, link.relation))];
    if (kind === "span")
      return h("p", {}, `Clauses ${numbersOf(light.node)} are not one span here.`);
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
    h("p.verdict", {}, h("strong", {}, `≠ ${kind}`), " ", DIFFERENCES.get(kind)),
    sides.map((side) =>
      h("div.says", {}, h("h2", {}, h("bdi", {}, contents.sides[side.doc.side])), says(side)),
    ),
  ];
}

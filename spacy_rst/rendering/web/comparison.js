// Two outlines of one text side by side, with their differences marked.

function comparisonView(docs, state) {
  const all = docs[0].differences.map((_, index) => difference(docs, index));
  const kinds = Map.groupBy(all, (one) => one.kind);
  const outlines = docs.map((doc) => outlineRows(doc, (node) => hiddenDifferences(node, shown)));
  const view = {
    elementOf: (node) => outlines[node.doc.side].elementOf(node),
    unfoldTo(node, link) {
      const nodes = link.sides?.flatMap((side) => side.carrier ?? []) ?? [node];
      for (const one of nodes) outlines[one.doc.side].unfoldTo(one);
    },
  };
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
    (one) => centre(choose(view, one)),
  );
  for (const one of all) {
    one.tags = one.sides
      .filter((side) => side.present && side.carrier)
      .map(({ carrier }) => {
        const attributes = { dir: "ltr", "data-kind": one.kind, ...choosing(one) };
        const tag = h("button.differs", attributes, `≠ ${one.kind}`);
        outlines[carrier.doc.side].rows[carrier.index].heading.append(tag);
        return tag;
      });
  }
  const filter = () => {
    for (const one of all)
      for (const tag of one.tags) tag.hidden = Boolean(kind.value) && one.kind !== kind.value;
    steps.update();
    for (const sign of content.querySelectorAll(".hides")) sign.update();
  };
  kind.onchange = () => {
    address.note({ kind: kind.value });
    filter();
  };
  filter();
  for (const outline of outlines) outline.restore();
  return {
    ...view,
    differences: all,
    source: h("p.source", {}, missingTrees(docs)),
    tools: [kinds.size > 0 && differenceLegend(kinds)],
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
  };
}

function missingTrees(docs) {
  const lacking = docs.filter((doc) => !doc.has_tree);
  const lacks = (doc) => [
    h("strong", {}, h("bdi", {}, contents.sides[doc.side])),
    doc.edus.length ? " has no tree. " : " has no clauses and no tree. ",
  ];
  const compared = docs.every((doc) => doc.edus.length)
    ? "Only the clauses and the wording are compared."
    : "Only the wording is compared.";
  return lacking.length > 0 && [lacking.map(lacks), compared];
}

const differenceLegend = (kinds) =>
  h(
    "ul.kinds",
    { "aria-label": "Kinds of difference" },
    [...DIFFERENCES]
      .filter(([kind]) => kinds.has(kind))
      .map(([kind, meaning]) =>
        h(
          "li",
          {},
          h("span", { "data-kind": kind }, `≠ ${kind}`),
          " ",
          h("span.wide", {}, meaning),
        ),
      ),
  );

/** The sign on a folded span that counts, by kind, those of the `shown` differences that it hides. */
function hiddenDifferences(node, shown) {
  const isHidden = ({ sides }) => {
    const { carrier, present } = sides[node.doc.side];
    return present && carrier && carrier !== node && holds(node, carrier);
  };
  const sign = h("span.hides", { dir: "ltr" });
  sign.update = () => {
    const kinds = Map.groupBy(shown().filter(isHidden), (one) => one.kind);
    const count = (kind) => h("span", { "data-kind": kind }, `${kinds.get(kind).length} ≠ ${kind}`);
    return fill(sign, [...DIFFERENCES.keys()].filter((kind) => kinds.has(kind)).map(count));
  };
  return sign.update();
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

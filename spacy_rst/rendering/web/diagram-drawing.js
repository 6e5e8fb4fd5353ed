// The diagram's elements: lines in one SVG, and labels, handles and text as HTML over it.

function drawDiagram(top, folded, redraw) {
  const nodes = unhidden(top, folded);
  const places = layOut(nodes, folded);
  const [handles, paths, elements] = [new Map(), [], []];
  const put = (element, left, y, width) => {
    element.style.cssText = `margin-inline-start:${left}px;margin-top:${y}px;width:${width}px`;
    elements.push(element);
  };
  const stroke = (kind, d, score) => paths.push(markedIfDoubtful(h(`path.${kind}`, { d }), score));
  const label = (link, { x, y }) => {
    const button = relationLabel(link, h("bdi.name", {}, link.relation));
    put(h("div.label", {}, button), x - COLUMN / 2, y, COLUMN);
  };
  const arrow = (link, from, to) => {
    const { line, head, label: place } = arc(from, to, link.kind);
    stroke(link.kind, line, link.score);
    stroke(`${link.kind}.head`, head, link.score);
    label(link, place);
  };
  for (const node of nodes) {
    const place = places.get(node);
    const { link, parent } = node;
    const above = places.get(parent);
    if (above && node.role === "nucleus")
      stroke(
        link?.kind ?? "stem",
        `M${above.x} ${above.y}L${place.x} ${place.y - NUMBERS}`,
        link?.score,
      );
    if (above && link?.kind === "satellite") arrow(link, place, places.get(link.partner));
    if (above && link?.kind === "loose")
      label(link, { x: place.x, y: place.y - NUMBERS - LABEL - 4 });
    if (above && link?.kind === "equal") {
      const [first, ...rest] = parent.nuclei;
      const needsOwn = first.link.signals.length > 0 || first.relation !== rest[0].relation;
      const x = rest.length === 1 && !needsOwn ? above.x : place.x;
      if (node !== first || needsOwn) label(link, { x, y: place.y - NUMBERS - LABEL - 4 });
    }
    put(
      spanHandle(node, top, folded, redraw, handles),
      place.x - COLUMN / 2,
      place.y - NUMBERS,
      COLUMN,
    );
    put(spanBox(node, folded, redraw), place.left + GUTTER / 2, place.y, place.width - GUTTER);
  }
  const standIn = (node) => (holds(top, node) ? shownFor(node, places) : null);
  for (const edge of top.doc.edges) {
    const [from, to] = [standIn(edge.node), standIn(edge.partner)];
    if (from && to && from !== to) arrow(edge, places.get(from), places.get(to));
  }
  const { width } = places.get(top);
  return {
    elements: [h("svg", { "aria-hidden": "true", width, height: 1 }, paths), elements],
    width,
    handles,
  };
}

function shownFor(node, places) {
  while (!places.has(node)) node = node.parent;
  return node;
}

function spanHandle(node, top, folded, redraw, handles) {
  const isFolded = folded.has(node);
  const toggle = () => redraw(() => toggleFold(node, folded), node);
  const numbers = h("bdi", { dir: "ltr" }, numbersOf(node));
  const handle = node.children.length
    ? h(
        "button.fold",
        {
          "aria-label": `Clauses ${numbersOf(node)}`,
          "aria-expanded": String(!isFolded),
          onclick: toggle,
        },
        numbers,
      )
    : h("span.number", {}, numbers);
  handles.set(node, handle);
  const name = `Go into clauses ${numbersOf(node)}`;
  return h(
    "div.handle",
    {},
    handle,
    node.children.length > 0 &&
      node !== top &&
      linkInto(node, { class: "into", title: name, "aria-label": name }, "⤢"),
  );
}

function spanBox(node, folded, redraw) {
  if (!node.children.length)
    return lightable(
      h("div.box", {}, h("span.words", inLanguageOf(node.doc), styledText(node.doc, node))),
      node,
    );
  if (!folded.has(node)) return h("div.bar");
  const edges = node.doc.edges.filter(
    (edge) => holds(node, edge.node) && holds(node, edge.partner),
  ).length;
  return lightable(
    h(
      "div.box.folded",
      {},
      foldedText(node, 1),
      h(
        "div.signs",
        {},
        moreButton(node, () => redraw(() => unfoldWhole(node, folded), node), 1),
        hiddenDoubt(node),
        edges > 0 && h("span.edges", { dir: "ltr" }, counted(edges, "secondary edge")),
      ),
    ),
    node,
  );
}

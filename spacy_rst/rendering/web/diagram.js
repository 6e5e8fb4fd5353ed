// The classic RST diagram, which folds, zooms and goes into a subtree.

const DIAGRAM_HINT = "Arrows lead to the main part. Press a span’s numbers to fold it, or ⤢ to go into it.";
const ZOOM_STEP = 1.25;
const ZOOMS = [0.02, 2.5];

function diagramView(doc, state) {
  if (!doc.tree) return outlineView(doc, state);
  const top = doc.nodes[Number(state.top)] ?? doc.nodes[0];
  const canvas = h("div.canvas", { dir: doc.direction });
  const frame = h("div.frame", { dir: doc.direction, tabindex: 0, role: "group", "aria-label": "Diagram" }, canvas);
  const zoomValue = h("span.value");
  const startingFolds = () => overview(top, Math.max(3, Math.floor((innerWidth - 48) / COLUMN / 0.85)));
  let folded = startingFolds();
  let zoom = 1;
  let drawn;

  /** Keeps the span that was pressed under the pointer, and the focus on it. */
  function redraw(change, pressed) {
    const before = pressed && drawn.handles.get(pressed).getBoundingClientRect();
    change?.();
    choice.lit = [];
    drawn = drawDiagram(top, folded, redraw);
    fill(canvas, drawn.elements).style.width = `${drawn.width}px`;
    showLink(choice.pinned);
    if (!pressed) return;
    const handle = drawn.handles.get(pressed);
    frame.scrollLeft += handle.getBoundingClientRect().left - before.left;
    handle.focus();
  }

  function zoomTo(wanted, x = frame.clientWidth / 2, y = 0) {
    const old = zoom;
    zoom = Math.min(Math.max(wanted, ZOOMS[0]), ZOOMS[1]);
    const from = doc.direction === "rtl" ? x - frame.clientWidth : x;
    const [left, above] = [frame.scrollLeft + from, frame.scrollTop + y];
    canvas.style.zoom = zoom;
    frame.scrollTo((left * zoom) / old - from, (above * zoom) / old - y);
    zoomValue.textContent = `${Math.round(100 * zoom)}%`;
  }

  const fitting = () => Math.min(1, (frame.clientWidth - 2) / canvas.offsetWidth);
  const fitReadably = () => zoomTo(Math.max(fitting(), 0.8));
  const button = (text, onclick, name) => h("button", { onclick, "aria-label": name }, text);
  frame.onwheel = (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    const { left, top } = frame.getBoundingClientRect();
    zoomTo(zoom * ZOOM_STEP ** -Math.max(-1, Math.min(1, event.deltaY / 50)), event.clientX - left, event.clientY - top);
  };
  frame.onpointermove = (event) => {
    if (event.pointerType === "mouse" && event.buttons === 1) frame.scrollBy(-event.movementX, -event.movementY);
  };
  redraw();
  return {
    tools: [
      h("div.group", {},
        button("−", () => zoomTo(zoom / ZOOM_STEP), "Zoom out"), zoomValue, button("+", () => zoomTo(zoom * ZOOM_STEP), "Zoom in"),
        button("Fit", () => zoomTo(Math.min(fitting(), (frame.clientHeight - 2) / canvas.offsetHeight)))),
      h("div.group", {},
        button("Overview", () => (redraw(() => (folded = startingFolds())), fitReadably())),
        button("Unfold all", () => redraw(() => folded.clear()))),
      doubtSlider(doc),
    ],
    content: [top.parent ? trail(top) : h("p.trail", {}, h("span", {}, DIAGRAM_HINT)), frame],
    shown: fitReadably,
    within: top,
    reveal(link) {
      redraw(() => unfoldAbove(link.node, folded));
      (drawn.labels.get(link) ?? drawn.handles.get(link.node)).scrollIntoView({ block: "center", inline: "center" });
      pin(link);
    },
  };
}

const linkInto = (node, ...rest) => linkTo({ top: node.parent && node.index, at: null, edge: null }, ...rest);

function trail(top) {
  return h("nav.trail", { "aria-label": "Place in the tree" },
    linkInto(top.doc.nodes[0], {}, "Whole text"),
    top.parent.parent && linkInto(top.parent, {}, `Up to ${numbersOf(top.parent)}`),
    h("strong", {}, `Clauses ${numbersOf(top)}`));
}

function drawDiagram(top, folded, redraw) {
  const nodes = unhidden(top, folded);
  const places = layOut(nodes, folded);
  const [handles, labels, paths, elements] = [new Map(), new Map(), [], []];
  const put = (element, left, y, width) => {
    element.style.cssText = `margin-inline-start:${left}px;margin-top:${y}px;width:${width}px`;
    elements.push(element);
  };
  const stroke = (kind, d, score) => paths.push(markedIfDoubtful(h(`path.${kind}`, { d }), score));
  const label = (link, { x, y }) => {
    labels.set(link, relationLabel(link, h("bdi.name", {}, link.relation)));
    put(h("div.label", {}, labels.get(link)), x - COLUMN / 2, y - 22, COLUMN);
  };
  const arrow = (link, from, to, height) => {
    const { line, head, label: place } = arc(from, to, height);
    stroke(link.kind, line, link.score);
    stroke(`${link.kind}.head`, head, link.score);
    label(link, place);
  };
  for (const node of nodes) {
    const place = places.get(node);
    const { link, parent } = node;
    const above = places.get(parent);
    if (above && node.role === "nucleus") stroke(link ? "equal" : "stem", `M${above.x} ${above.y}L${place.x} ${place.y - NUMBERS}`, link?.score);
    if (above && link?.kind === "satellite") arrow(link, place, places.get(link.partner), ARC);
    if (above && link?.kind === "equal") {
      const isShared = parent.nuclei.every((nucleus) => nucleus.relation === link.relation);
      if (!isShared || node === parent.nuclei[1]) label(link, { x: isShared ? above.x : place.x, y: place.y - NUMBERS - 6 });
    }
    put(spanHandle(node, top, folded, redraw, handles), place.x - COLUMN / 2, place.y - NUMBERS, COLUMN);
    put(spanBox(node, folded, redraw), place.left + GUTTER / 2, place.y, place.width - GUTTER);
  }
  const standIn = (node) => (holds(top, node) ? shownFor(node, places) : null);
  for (const edge of top.doc.edges) {
    const [from, to] = [standIn(edge.node), standIn(edge.partner)];
    if (from && to && from !== to) arrow(edge, places.get(from), places.get(to), ARC + 22);
  }
  const { width } = places.get(top);
  return { elements: [h("svg", { "aria-hidden": "true", width, height: 1 }, paths), elements], width, handles, labels };
}

function shownFor(node, places) {
  while (!places.has(node)) node = node.parent;
  return node;
}

function spanHandle(node, top, folded, redraw, handles) {
  const isFolded = folded.has(node);
  const toggle = () => redraw(() => (isFolded ? unfoldOnce(node, folded) : folded.add(node)), node);
  const numbers = h("bdi", { dir: "ltr" }, numbersOf(node));
  const handle = node.children.length
    ? h("button.fold", { "aria-label": `Clauses ${numbersOf(node)}`, "aria-expanded": String(!isFolded), onclick: toggle }, numbers)
    : h("span.number", {}, numbers);
  handles.set(node, handle);
  const name = `Go into clauses ${numbersOf(node)}`;
  return h("div.handle", {}, handle, node.children.length > 0 && node !== top && linkInto(node, { class: "into", title: name, "aria-label": name }, "⤢"));
}

function spanBox(node, folded, redraw) {
  if (!node.children.length) return lightable(h("div.box", {}, h("span.words", inLanguageOf(node.doc), styledText(node.doc, node))), node);
  if (!folded.has(node)) return h("div.bar");
  const edges = node.doc.edges.filter((edge) => holds(node, edge.node) && holds(node, edge.partner)).length;
  return lightable(h("div.box.folded", {}, foldedText(node, 1), h("div.signs", {},
    moreButton(node, () => redraw(() => unfoldWhole(node, folded), node), 1),
    hiddenDoubt(node),
    edges > 0 && h("span.edges", { dir: "ltr" }, counted(edges, "secondary edge")))), node);
}

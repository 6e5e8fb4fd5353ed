// The classic RST diagram, which folds, zooms and goes into a subtree.

function diagramView(doc, state) {
  if (!doc.has_tree) return outlineView(doc, state);
  const top = doc.nodes[Number(state.top)] ?? doc.nodes[0];
  const canvas = h("div.canvas", { dir: doc.direction });
  const frame = h(
    "div.frame",
    { dir: doc.direction, tabindex: 0, role: "group", "aria-label": "Diagram" },
    canvas,
  );
  const { controls, fitReadably } = zoomable(frame, canvas);
  const columns = () => Math.max(3, Math.floor(innerWidth / COLUMN / READABLE_ZOOM) - 1);
  const memory = foldMemory(doc);
  let folded = new Set(memory.read() ?? overview(top, columns()));
  let drawn;

  function elementOf(node) {
    if (!holds(top, node)) return null;
    while (!drawn.handles.has(node)) node = node.parent;
    return choice.lit.find((box) => box.span === node) ?? drawn.handles.get(node);
  }

  const chosenElement = () => chosenNode() && elementOf(chosenNode());

  /** Keeps the span that was pressed under the pointer, and the focus on it. */
  function redraw(change, pressed) {
    const before = pressed && drawn.handles.get(pressed).getBoundingClientRect();
    const follows = drawn && (!pressed || (chosenElement() && isInSight(chosenElement())));
    change?.();
    memory.note(folded);
    choice.lit = [];
    drawn = drawDiagram(top, folded, redraw);
    fill(canvas, drawn.elements).style.width = `${drawn.width}px`;
    showLink(choice.pinned);
    showHeld(chosenElement(), chosenElement());
    if (pressed) {
      const handle = drawn.handles.get(pressed);
      frame.scrollLeft += handle.getBoundingClientRect().left - before.left;
      handle.focus();
    }
    if (follows) keepInSight(chosenElement());
  }

  function showOverview() {
    redraw(() => (folded = overview(top, columns())));
    fitReadably();
    keepInSight(chosenElement());
  }

  const folds = [
    h("button", { onclick: showOverview }, "Overview"),
    h("button", { onclick: () => redraw(() => folded.clear()) }, "Unfold all"),
  ];
  redraw();
  return {
    tools: [controls, h("div.group", {}, folds), doubtSlider(doc)],
    content: [top.parent ? trail(top) : diagramHint(doc), frame],
    shown: fitReadably,
    within: top,
    elementOf,
    unfoldTo: (node) => redraw(() => unfoldAbove(node, folded)),
  };
}

function diagramHint({ signals }) {
  const how =
    "Arrows lead to the main part. Press a span’s numbers to fold it, or ⤢ to go into it.";
  return h("p.trail", {}, how, signals.length > 0 && " ⚑ counts a relation’s signals.");
}

const linkInto = (node, ...rest) => linkTo({ top: node.parent && node.index }, ...rest);

function trail(top) {
  return h(
    "nav.trail",
    { "aria-label": "Place in the tree" },
    linkInto(top.doc.nodes[0], {}, "Whole text"),
    top.parent.parent && linkInto(top.parent, {}, `Up to ${numbersOf(top.parent)}`),
    h("strong", {}, `Clauses ${numbersOf(top)}`),
  );
}

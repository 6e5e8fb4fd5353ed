// The tree running down the page, a row a node. Rows are siblings: browsers limit nesting.

function outlineView(doc, state) {
  const outline = outlineRows(doc);
  const levels = Math.min(state.levels ?? Infinity, doc.depth) || 0;
  const foldBelow = (level) =>
    outline.refold((folded) => {
      folded.clear();
      for (const node of doc.nodes)
        if (node.depth >= level && node.children.length) folded.add(node);
    });
  if (!outline.restore()) foldBelow(levels);
  return {
    ...outline,
    tools: [
      doc.depth > 0 &&
        slider("levels", "Levels", { value: levels, max: doc.depth }, (level) =>
          keepingPlace(outline, () => foldBelow(level)),
        ),
      doubtSlider(doc),
    ],
    content: h("div.outline", { dir: doc.direction, style: `--levels:${doc.depth}` }, outline.rows),
  };
}

/** `signOf` may give a further sign for a folded span. */
function outlineRows(doc, signOf) {
  const memory = foldMemory(doc);
  const folded = new Set();
  const edgesFrom = Map.groupBy(doc.edges, (edge) => edge.node);
  const rows = doc.nodes.map(row);

  function row(node) {
    const edu = doc.edus[node.edu];
    const toggle = () => refold(() => toggleFold(node, folded), node);
    const handle = node.children.length
      ? h("button.fold", {
          "aria-label": `Clauses ${numbersOf(node)}`,
          "aria-expanded": "true",
          onclick: toggle,
        })
      : h("span.number", {}, numbersOf(node));
    const links = [node.link ?? [], edgesFrom.get(node) ?? []].flat();
    const heading = h(
      "div.labels",
      {},
      node.children.length > 0 && h("bdi.numbers", { dir: "ltr" }, numbersOf(node)),
      node.children.length > 0 && !node.link && roleLabel(node),
      links.map(rowLabel),
    );
    const text = h(
      "div.text",
      node.children.length ? {} : { onclick: () => pin(linkOfClause(edu), edu) },
      !node.children.length && h("span.words", inLanguageOf(doc), styledText(doc, node)),
    );
    const element = h(
      `div.row.${node.role}.${node.children.length ? "span" : "edu"}`,
      { style: `--depth:${node.depth}` },
      handle,
      h("div.body", {}, heading, text),
    );
    return Object.assign(lightable(element, node), { handle, heading, text });
  }

  function refold(change, pressed) {
    const chosen = chosenNode();
    const follows = pressed && chosen?.doc === doc && isInSight(elementOf(chosen));
    change(folded);
    memory.note(folded);
    for (const element of rows) {
      const node = element.span;
      element.hidden =
        Boolean(node.parent) && (folded.has(node.parent) || rows[node.parent.index].hidden);
      if (!element.hidden && node.children.length) showFold(element, folded.has(node));
    }
    if (chosen?.doc === doc) showHeld(elementOf(chosen), elementOf(chosen).text);
    if (!pressed) return;
    rows[pressed.index].handle.focus({ preventScroll: true });
    rows[pressed.index].scrollIntoView({ block: "nearest" });
    if (follows) keepInSight(elementOf(chosen));
  }

  function showFold({ span: node, handle, text }, isFolded) {
    if (handle.getAttribute("aria-expanded") === String(!isFolded)) return;
    handle.setAttribute("aria-expanded", !isFolded);
    const openAll = () => refold(() => unfoldWhole(node, folded), node);
    fill(
      text,
      isFolded && [
        foldedText(node),
        h("div.signs", {}, moreButton(node, openAll), hiddenDoubt(node), signOf?.(node)),
      ],
    );
  }

  function elementOf(node) {
    while (rows[node.index].hidden) node = node.parent;
    return rows[node.index];
  }

  /** Folds the spans that were folded before a reload, and tells whether that is known. */
  function restore() {
    const before = memory.read();
    if (before) refold(() => before.forEach((node) => folded.add(node)));
    return Boolean(before);
  }

  const unfoldTo = (node) => refold(() => unfoldAbove(node, folded));
  return { rows, refold, restore, elementOf, unfoldTo };
}

function roleLabel({ parent }) {
  const link = parent?.children.find((child) => child.link)?.link;
  return doubting(h("span.role"), (label) => {
    label.textContent = parent ? `${link ? hedgeOf(link) : ""} main part`.trim() : "whole text";
  });
}

/** It names the span that it leads to, which need not be the next one. */
function rowLabel(link) {
  const { node, partner, kind, relation } = link;
  if (!partner) return relationLabel(link, "not attached");
  const arrow = kind === "equal" ? "↕" : partner.first < node.first ? "↑" : "↓";
  const also = kind === "secondary" ? "also " : "";
  const does = doubting(h("span.does"), (label) => {
    label.textContent = `${arrow} ${also}${doesWords(link)} ${numbersOf(partner)}`;
  });
  return relationLabel(link, does, " ", h("bdi.name", {}, relation));
}

/** Runs `change`. The chosen row, or else the first in sight, or the span that hides it, stays put. */
function keepingPlace({ rows, elementOf }, change) {
  const top = (row) => row.getBoundingClientRect().top;
  const chosen = chosenNode();
  const anchor = chosen ? elementOf(chosen) : scrollY > 0 && rows.find(isInSight);
  const before = anchor && top(anchor);
  change();
  if (anchor) scrollBy(0, top(elementOf(chosen ?? anchor.span)) - before);
  if (chosen) keepInSight(elementOf(chosen));
}

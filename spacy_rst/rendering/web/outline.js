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
  foldBelow(levels);
  return {
    tools: [
      doc.depth > 0 &&
        slider("levels", "Levels", { value: levels, max: doc.depth }, (level) =>
          keepingPlace(outline.rows, () => foldBelow(level)),
        ),
      doubtSlider(doc),
    ],
    content: h("div.outline", { dir: doc.direction, style: `--levels:${doc.depth}` }, outline.rows),
    reveal: outline.reveal,
  };
}

function outlineRows(doc) {
  const folded = new Set();
  const edgesFrom = Map.groupBy(doc.edges, (edge) => edge.node);
  const rows = doc.nodes.map(row);

  function row(node) {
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
      node.children.length > 0 &&
        !node.link &&
        h("span.role", {}, node.parent ? "main part" : "whole text"),
      links.map(rowLabel),
    );
    const text = h(
      "div.text",
      {},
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
    change(folded);
    for (const element of rows) {
      const node = element.span;
      element.hidden =
        Boolean(node.parent) && (folded.has(node.parent) || rows[node.parent.index].hidden);
      if (!element.hidden && node.children.length) showFold(element, folded.has(node));
    }
    if (!pressed) return;
    rows[pressed.index].handle.focus({ preventScroll: true });
    rows[pressed.index].scrollIntoView({ block: "nearest" });
  }

  function showFold({ span: node, handle, text }, isFolded) {
    if (handle.getAttribute("aria-expanded") === String(!isFolded)) return;
    handle.setAttribute("aria-expanded", !isFolded);
    const openAll = () => refold(() => unfoldWhole(node, folded), node);
    fill(
      text,
      isFolded && [
        foldedText(node),
        h("div.signs", {}, moreButton(node, openAll), hiddenDoubt(node)),
      ],
    );
  }

  function reveal(link) {
    refold(() => unfoldAbove(link.node, folded));
    pin(link);
    rows[link.node.index].scrollIntoView({ block: "center" });
  }

  return { rows, refold, reveal };
}

/** It names the span that it leads to, which need not be the next one. */
function rowLabel(link) {
  const { node, partner, kind, relation } = link;
  const arrow = kind === "equal" ? "↕" : partner.first < node.first ? "↑" : "↓";
  const does = `${kind === "secondary" ? "also " : ""}${wordsFor(relation).does}`;
  return relationLabel(
    link,
    h("span.does", {}, `${arrow} ${does} ${numbersOf(partner)}`),
    " ",
    h("bdi.name", {}, relation),
  );
}

/** Runs `change`, and keeps the first row in sight, or the span that now hides it, where it was. */
function keepingPlace(rows, change) {
  const top = (row) => row.getBoundingClientRect().top;
  const below = byId("header").offsetHeight + (document.querySelector(".tools")?.offsetHeight ?? 0);
  let anchor = scrollY > 0 && rows.find((row) => !row.hidden && top(row) >= below);
  const before = anchor && top(anchor);
  change();
  if (!anchor) return;
  while (anchor.hidden) anchor = rows[anchor.span.parent.index];
  scrollBy(0, top(anchor) - before);
}

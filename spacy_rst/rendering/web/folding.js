// What the outline and the diagram share: folded spans, their signs, and relations' labels.

/** The nodes under `top` that no folded span hides, in pre-order. */
function unhidden(top, folded) {
  const found = [];
  for (const pending = [top]; pending.length;) {
    const node = pending.pop();
    found.push(node);
    if (!folded.has(node)) for (const child of node.children.toReversed()) pending.push(child);
  }
  return found;
}

const subtree = (top) => unhidden(top, new Set());

function unfoldAbove(node, folded) {
  for (let above = node.parent; above; above = above.parent) folded.delete(above);
}

function toggleFold(node, folded) {
  if (!folded.delete(node)) folded.add(node);
}

function unfoldWhole(node, folded) {
  for (const inner of subtree(node)) folded.delete(inner);
}

function moreButton(node, onclick, most) {
  const shown = gists(node)
    .slice(0, most)
    .flat()
    .reduce((sum, { first, last }) => sum + last - first + 1, 0);
  const hidden = node.last - node.first + 1 - shown;
  return h(
    "button.more",
    { dir: "ltr", title: "Open all of it", onclick },
    hidden ? `+${hidden} more` : "Split into clauses",
  );
}

function hiddenDoubt(node) {
  const scores = subtree(node)
    .filter((inner) => inner.children.length)
    .map((inner) => inner.score);
  return doubting(h("span.doubts", { dir: "ltr" }), (sign) => {
    const count = scores.filter(isDoubtful).length;
    sign.textContent = count ? `${count} doubtful inside` : "";
  });
}

function relationLabel(link, ...content) {
  const score = link.score != null && [" ", h("small.score", {}, percent(link.score))];
  const signals =
    link.signals.length > 0 &&
    h(
      "small.signals",
      { title: counted(link.signals.length, "signal") },
      ` ⚑${link.signals.length}`,
    );
  return markedIfDoubtful(
    h(`button.relation.${link.kind}`, { dir: "ltr", ...choosing(link) }, content, score, signals),
    link.score,
  );
}

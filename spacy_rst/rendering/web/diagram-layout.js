// Where the classic diagram puts things: a column for each clause or folded span, a row a level.

const COLUMN = 168;
const GUTTER = 14;
const LEVEL = 84;
const TOP = 44;
const NUMBERS = 26; // the height of a span's numbers, above its bar
const ARCS = { satellite: 14, secondary: 45 }; // their heights
const LABEL = 20; // its height

/** Maps each node to its bar's `left`, `width` and `y`, and the `x` at which lines meet it. */
function layOut(nodes, folded) {
  const places = new Map();
  let columns = 0;
  const isColumn = (node) => folded.has(node) || !node.children.length;
  for (const node of nodes) {
    places.set(node, { left: COLUMN * columns, y: TOP + LEVEL * (node.depth - nodes[0].depth) });
    columns += isColumn(node);
  }
  for (const node of nodes.toReversed()) {
    const place = places.get(node);
    if (isColumn(node)) {
      Object.assign(place, { width: COLUMN, x: place.left + COLUMN / 2 });
      continue;
    }
    const last = places.get(node.children.at(-1));
    place.width = last.left + last.width - place.left;
    place.x = (places.get(node.nuclei[0]).x + places.get(node.nuclei.at(-1)).x) / 2;
  }
  return places;
}

/** Folds all but the largest spans under `top`, so that about `columns` columns show. */
function overview(top, columns) {
  const folded = new Set(subtree(top).filter((node) => node.children.length));
  const largestFirst = [...folded].sort((a, b) => b.last - b.first - (a.last - a.first));
  let shown = 1;
  for (const node of largestFirst) {
    if (shown >= columns) break;
    folded.delete(node);
    shown += node.children.length - 1;
  }
  return folded;
}

/** An arrow that rises from one place and comes down on another, and where its label goes. */
function arc(from, to, kind) {
  const way = to.x >= from.x ? 1 : -1;
  const [start, end] = [from.x + 6 * way, to.x - 12 * way];
  const [startY, endY] = [from.y - NUMBERS, to.y - NUMBERS];
  const top = Math.min(startY, endY) - ARCS[kind];
  const bend = way * Math.min(44, Math.abs(end - start) / 2);
  const rise = `M${start} ${startY}Q${start} ${top} ${start + bend} ${top}`;
  return {
    line: `${rise}H${end - bend}Q${end} ${top} ${end} ${endY - 6}`,
    head: `M${end} ${endY + 1}l-4 -9h8z`,
    label: {
      x: start + way * Math.min(COLUMN / 2 - 9, Math.abs(end - start) / 2),
      y: top - (kind === "secondary" ? LABEL / 2 : LABEL + 1),
    },
  };
}

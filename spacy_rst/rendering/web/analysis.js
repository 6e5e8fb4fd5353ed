// A document's JSON as linked objects. Nothing here recurses: trees can be thousands deep.

const HEADS_KEPT = 3;

/**
 * Each node gains `children`, `nuclei`, `depth`, its `first` and `last` EDU, its first few most
 * nuclear EDUs as `heads`, their full number as `parts`, and the `link` that it carries, if any.
 */
function analyse(record) {
  const { edus, tree, signals, secondary_edges: edges } = inUtf16(record);
  const nodes = record.has_tree ? tree : edus.map((_, edu) => ({ edu, role: "root" }));
  const doc = { ...record, nodes };
  nodes.forEach((node, index) => {
    const parent = nodes[node.parent];
    Object.assign(node, { doc, index, parent, children: [], depth: parent ? parent.depth + 1 : 0 });
    parent?.children.push(node);
    if (node.edu != null) Object.assign(edus[node.edu], { index: node.edu, node });
  });
  for (const node of nodes.toReversed()) summarise(node, edus);
  for (const node of nodes) linkChildren(node);
  doc.edges = edges.map(({ source, target, relation }) => ({
    node: nodes[source],
    partner: nodes[target],
    others: [nodes[target]],
    relation,
    kind: "secondary",
    signals: [],
  }));
  for (const signal of signals)
    (doc.edges[signal.edge] ?? nodes[signal.node]?.link)?.signals.push(signal);
  doc.depth = nodes.reduce((depth, node) => Math.max(depth, node.depth), 0);
  doc.scored = nodes.some((node) => node.children.length && node.score != null);
  placeEdus(doc);
  placeConnectives(doc);
  doc.central = centralSentences(doc);
  return doc;
}

/** The JSON counts code points, and JavaScript's strings count UTF-16 units. */
function inUtf16(record) {
  if (!/[\ud800-\udbff]/.test(record.text)) return record;
  const units = [0];
  for (const character of record.text) units.push(units.at(-1) + character.length);
  const layers = [...Object.values(record), ...record.signals.map((signal) => signal.tokens)];
  for (const extent of layers.filter(Array.isArray).flat()) {
    for (const key of ["start", "end", "split"])
      if (extent[key] != null) extent[key] = units[extent[key]];
  }
  return record;
}

function summarise(node, edus) {
  const nuclei = (node.nuclei = node.children.filter((child) => child.role === "nucleus"));
  node.first = node.edu ?? node.children[0].first;
  node.last = node.edu ?? node.children.at(-1).last;
  node.start = edus[node.first].start;
  node.end = edus[node.last].end;
  node.heads = nuclei.length
    ? nuclei.flatMap((nucleus) => nucleus.heads).slice(0, HEADS_KEPT)
    : [edus[node.edu]];
  node.parts = nuclei.reduce((sum, nucleus) => sum + nucleus.parts, 0) || 1;
  if (nuclei.length > 1 && isSameUnit(nuclei[0].relation)) {
    node.heads = nuclei[0].heads;
    node.parts = nuclei[0].parts;
  }
}

/** Gives each EDU its `connectives`, and each of those the `link` that it signals, if any. */
function placeConnectives({ edus, connectives, nodes }) {
  for (const edu of edus) edu.connectives = [];
  for (const one of connectives) edus[indexAt(edus, one.start)]?.connectives.push(one);
  for (const { link } of connectives.length ? nodes : [])
    for (const { type, tokens } of link?.signals ?? [])
      for (const token of isConnective(type) ? tokens : [])
        for (const connective of foundIn(token, connectives)) connective.link = link;
}

/**
 * A link leads from its `node` to all the `others`, of which `partner` is the nearest. That of a
 * part which is not attached yet is "loose", and leads nowhere.
 */
function linkChildren({ children, nuclei, score }) {
  let before;
  for (const node of children) {
    const isNucleus = node.role === "nucleus";
    const partner = before ?? nuclei[Number(isNucleus)];
    const kind = isNucleus ? "equal" : "satellite";
    if (node.relation === "unattached")
      node.link = { node, relation: node.relation, kind: "loose", signals: [] };
    else if (partner)
      node.link = {
        node,
        partner,
        others: nuclei,
        relation: node.relation,
        kind,
        score,
        signals: [],
      };
    if (isNucleus) before = node;
  }
}

/** The links of a node and of each wider span that holds it, from the inside out. */
function linksAbove(node) {
  const links = [];
  for (; node; node = node.parent) if (node.link) links.push(node.link);
  return links;
}

const isInSentence = ({ node: { doc, parent }, partner }) =>
  Boolean(partner && parent) && doc.edus[parent.first].sentence === doc.edus[parent.last].sentence;

/** The link to show for a clause. A model is surest within a sentence, so its links there lead. */
function linkOfClause({ node }) {
  const nearest = node.link ?? linksAbove(node)[0];
  const beside = !node.link && node.parent?.children.find((child) => child.link)?.link;
  return node.doc.is_predicted && beside && isInSentence(beside)
    ? beside
    : (nearest ?? (node.alone ??= { node }));
}

const numbersOf = (node) => range(node.first, node.last);
const holds = (outer, inner) => outer.first <= inner.first && inner.last <= outer.last;

/** One link for each decision that joined parts, in the order of the text. */
function decisions(top) {
  const linkOf = ({ children, nuclei }) =>
    (children.find((child) => child.role === "satellite") ?? nuclei[1]).link;
  const joins = top.doc.nodes.filter((node) => node.children.length && holds(top, node));
  return joins
    .sort((a, b) => a.children[1].first - b.children[1].first)
    .map(linkOf)
    .filter((link) => link.partner);
}

/**
 * What a span says in short: for each head, the extents that stand for it. A head alone can say
 * the opposite of the text, so it brings its sentence, and any source or condition put on it.
 */
function gists(node) {
  const clipped = ({ sentence }) => ({
    start: Math.max(sentence[0].start, node.start),
    end: Math.min(sentence.at(-1).end, node.end),
    first: Math.max(sentence[0].index, node.first),
    last: Math.min(sentence.at(-1).index, node.last),
  });
  const shown = new Set();
  const isNew = ({ sentence }) => !shown.has(sentence) && shown.add(sentence);
  const found = node.heads.map((head) => {
    const needed = [head];
    for (let part = head.node; part !== node; part = part.parent) {
      needed.push(...part.parent.children.filter(qualifies).map((child) => child.heads[0]));
    }
    return needed
      .sort((a, b) => a.index - b.index)
      .filter(isNew)
      .map(clipped);
  });
  return found.filter((extents) => extents.length);
}

const qualifies = ({ role, relation }) =>
  role === "satellite" ? /attribution|condition|unless/i.test(relation) : isSameUnit(relation);

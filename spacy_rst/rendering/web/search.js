// Finding words and relations in all the documents.

const CLASS = "class:"; // comes before the name of a class of relations
const PLACES = new Map([
  ["", "Anywhere"],
  ["either", "In either part"],
  ["satellite", "In the satellite"],
  ["nucleus", "In the nucleus"],
  ["signals", "In the signals"],
]);

/** The parts of the address that make a search. */
const searchOf = ({ q, relation, where, edges }) => ({ q, relation, where, edges });

/**
 * The documents that match, each with its hits. A hit has the extents `found`, and is either one
 * occurrence of the words, in the clause `edu`, or one relation, with its `link` and its `parts`.
 */
function search({ q = "", relation, where, edges }) {
  const phrase = wordsOf(q);
  const byRelation = Boolean(relation || (where && phrase.length));
  const names = contents.relations
    .filter(({ name, group }) => !relation || [name, CLASS + group].includes(relation))
    .map(({ name }) => name);
  const documents = contents.documents.flatMap((entry) => {
    if (!phrase.length && !byRelation) return { entry, hits: [] };
    const hits = byRelation
      ? sidesOf(entry).flatMap((doc) =>
          relationHits(doc, relationsOf(doc, names, edges), phrase, where),
        )
      : textHits(
          sidesOf(entry).find((doc) => doc.edus.length),
          phrase,
        ); // sides share their text
    const plain = (text) => text.normalize().toLowerCase();
    const isNamed = !byRelation && plain(entry.name).includes(plain(q.trim()));
    return hits.length || isNamed ? { entry, hits } : [];
  });
  return { documents, byRelation, isSearch: byRelation || phrase.length > 0 };
}

function textHits(doc, phrase) {
  return (doc ? occurrences(doc, phrase) : []).map((extent) => ({
    doc,
    edu: doc.edus[indexAt(doc.edus, extent.start)],
    found: [extent],
  }));
}

/** A document's relations of these names, in text order. A multinuclear one has no `satellite`. */
function relationsOf(doc, names, withEdges) {
  const inTree = Object.entries(doc.relations).flatMap(([name, nodes]) =>
    names.includes(name) ? nodes.map((index) => relationAt(doc.nodes[index], name)) : [],
  );
  const edges = (withEdges ? doc.edges : []).map((link) => ({
    name: link.relation.toLowerCase(),
    link,
    satellite: link.node,
    nuclei: link.others,
    signals: link.signals,
  }));
  return [...inTree, ...edges.filter(({ name }) => names.includes(name))].sort(
    (a, b) => a.link.node.first - b.link.node.first,
  );
}

function relationAt(node, name) {
  const { link, parent, role, relation } = node;
  if (role === "satellite")
    return { name, link, satellite: node, nuclei: parent.nuclei, signals: link.signals };
  const own = parent.nuclei.filter((nucleus) => nucleus.relation === relation);
  return { name, link, nuclei: parent.nuclei, signals: own.flatMap((one) => one.link.signals) };
}

function relationHits(doc, relations, phrase, where) {
  const inText = phrase.length && relations.length ? occurrences(doc, phrase) : [];
  return relations.flatMap((relation) => {
    const { satellite, nuclei, signals } = relation;
    const parts = [satellite ?? [], nuclei].flat().sort((a, b) => a.first - b.first);
    const sought = parts.filter((part) => where !== (part === satellite ? "nucleus" : "satellite"));
    const found =
      where === "signals"
        ? signals.flatMap((signal) => foundInSignal(doc, signal, phrase))
        : sought.flatMap((part) => foundIn(part, inText));
    if (phrase.length && !found.length) return [];
    return { ...relation, doc, parts, found: found.sort((a, b) => a.start - b.start) };
  });
}

/** Those of some sorted extents that lie wholly within a span. */
function foundIn({ start, end }, extents) {
  const near = extents.slice(indexAt(extents, start - 1), indexAt(extents, end) + 1);
  return near.filter((extent) => start <= extent.start && extent.end <= end);
}

/** A signal's words need not stand together, as in "if … then". */
function foundInSignal(doc, { tokens }, phrase) {
  const words = tokens.flatMap(({ start, end }) => wordsOf(doc.text.slice(start, end), start));
  const found = [];
  for (const { start, end } of runsMatching(words, phrase).flat()) {
    const last = found.at(-1);
    if (last && !doc.text.slice(last.end, start).trim()) last.end = Math.max(last.end, end);
    else found.push({ start, end });
  }
  return found;
}

// Finding words and relations in all the documents.

/** The documents that match, each with its hits: a node, and the extent of the words found. */
function search(query, relation) {
  const words = query.split(/\s+/).map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const pattern = query && new RegExp(words.join("\\s+"), "giu");
  return contents.documents.flatMap((entry) => {
    if (!query && !relation) return { entry, hits: [] };
    const isNamed = query && entry.name.search(pattern) >= 0;
    const docs = sidesOf(entry).slice(0, relation ? 2 : 1); // compared sides share their text
    const hits = docs.flatMap((doc) => {
      const found = query
        ? Array.from(doc.text.matchAll(pattern), ({ index, 0: text }) => ({
            start: index,
            end: index + text.length,
          }))
        : [];
      return relation ? relationHits(doc, relation, query && found) : textHits(doc, found);
    });
    return hits.length || (isNamed && !relation) ? { entry, hits } : [];
  });
}

function textHits(doc, found) {
  let at = 0;
  return found.flatMap((extent) => {
    while (doc.edus[at]?.end <= extent.start) at++;
    return doc.edus[at] ? { node: doc.edus[at].node, extent } : [];
  });
}

function relationHits(doc, relation, found) {
  return doc.links.flatMap((link) => {
    if (link.relation !== relation) return [];
    const extent =
      found && found.find(({ start }) => link.node.start <= start && start < link.node.end);
    return found && !extent ? [] : { node: link.node, link, extent };
  });
}

// The list of documents, with the hits of a search.

const HITS_SHOWN = 3;
const CONTEXT = 70; // characters on each side of a hit

function corpusView(state) {
  const list = h("ol.documents");
  const status = h("p.count", { role: "status" });
  const query = h("input", {
    type: "search",
    id: "query",
    value: state.q,
    autocomplete: "off",
    placeholder: "Words or a name",
  });
  const options = contents.relations.map(([name, count]) =>
    h(
      "option",
      { value: name, selected: name === state.relation },
      `${name} (${count.toLocaleString("en")})`,
    ),
  );
  const relation = h(
    "select",
    { id: "relation", autocomplete: "off" },
    h("option", { value: "" }, "Any relation"),
    options,
  );
  const update = () => {
    const found = search(query.value.trim(), relation.value);
    const hits = found.reduce((sum, { hits }) => sum + hits.length, 0);
    fill(status, hits > 0 && `${counted(hits, "hit")} in `, counted(found.length, "document"));
    pointsInSight.disconnect();
    fill(list, found.map(listed));
  };
  let waiting;
  const changed = () => {
    clearTimeout(waiting);
    if (!list.isConnected) return;
    address.note({ q: query.value, relation: relation.value });
    update();
  };
  query.oninput = () => {
    clearTimeout(waiting);
    waiting = setTimeout(changed, 200);
  };
  relation.onchange = changed;
  update();
  return {
    content: h(
      "div.corpus",
      {},
      h(
        "div.search",
        { role: "search" },
        h("label", {}, "Search the text", query),
        h("label", {}, "Relation", relation),
      ),
      unreadableFiles(),
      status,
      list,
    ),
  };
}

function unreadableFiles() {
  const { unreadable } = contents;
  return (
    unreadable.length > 0 &&
    h(
      "details.unreadable",
      { open: unreadable.length <= 5 },
      h("summary", {}, `${counted(unreadable.length, "file")} could not be read`),
      h(
        "ul",
        {},
        unreadable.map(({ name, cause }) =>
          h("li", {}, h("bdi.file", {}, name), " ", h("bdi", {}, cause)),
        ),
      ),
    )
  );
}

function listed({ entry, hits }) {
  const facts = [
    counted(entry.edus, "clause"),
    entry.differences != null && counted(entry.differences, "difference"),
    entry.model && `parsed by ${entry.model}`,
  ];
  const list = h(
    "ul.hits",
    {},
    hits.slice(0, HITS_SHOWN).map((hit) => listedHit(entry, hit)),
  );
  const showAll = ({ target }) => {
    fill(
      list,
      hits.map((hit) => listedHit(entry, hit)),
    ).children[HITS_SHOWN].lastChild.focus();
    target.remove();
  };
  return h(
    "li",
    { value: entry.number },
    h("a.name", { href: address.of({ doc: entry.number }) }, h("bdi", {}, entry.name)),
    h("span.size", {}, facts.filter(Boolean).join(" · ")),
    hits.length ? list : mainPoint(entry),
    hits.length > HITS_SHOWN && h("button.more", { onclick: showAll }, `Show all ${hits.length}`),
  );
}

/** It is filled in when it comes into sight, so that a large corpus opens at once. */
function mainPoint(entry) {
  const line = Object.assign(h("p.point"), { entry });
  pointsInSight.observe(line);
  return line;
}

const pointsInSight = new IntersectionObserver(
  (changes) => {
    for (const { target } of changes.filter((change) => change.isIntersecting)) {
      pointsInSight.unobserve(target);
      const [doc] = sidesOf(target.entry);
      const sentence = doc.central[0] ?? doc.edus[0]?.sentence;
      if (sentence)
        fill(
          Object.assign(target, inLanguageOf(doc)),
          styledText(doc, { start: sentence[0].start, end: sentence.at(-1).end }),
        );
    }
  },
  { rootMargin: "200px" },
);

function listedHit(entry, { node, link, extent }) {
  const { doc } = node;
  const { start, end } = extent || node.heads[0];
  const whole = (at) => (/[\udc00-\udfff]/.test(doc.text[at] ?? "") ? at - 1 : at);
  const [from, to] = [whole(Math.max(0, start - CONTEXT)), whole(end + CONTEXT)];
  const before =
    from > 0
      ? doc.text.slice(from, start).replace(/^(\S{1,15}\s)?/u, "…")
      : doc.text.slice(0, start);
  const after =
    to < doc.text.length
      ? doc.text.slice(end, to).replace(/(\s\S{0,15})?$/u, "…")
      : doc.text.slice(end);
  const href = address.of({
    doc: entry.number,
    side: doc.side,
    at: node.index,
    edge: link?.kind === "secondary" ? doc.edges.indexOf(link) : null,
  });
  return h(
    "li",
    {},
    link && contents.sides && h("bdi.size", {}, contents.sides[doc.side]),
    h(
      "a",
      { href, ...inLanguageOf(doc) },
      before,
      h("mark", {}, doc.text.slice(start, end)),
      after,
    ),
  );
}

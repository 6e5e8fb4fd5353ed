// The list of documents, with the hits of a search.

const HITS_SHOWN = 3;

function corpusView(state) {
  const list = h("ol.documents");
  const status = h("p.count", { role: "status" });
  const unit = h("p.unit");
  const save = h("button.save", {}, "Save as CSV");
  const fields = searchFields(state);
  const read = () => ({
    q: fields.q.value,
    relation: fields.relation.value,
    where: fields.where.value,
    edges: fields.edges.checked ? 1 : null,
  });
  const update = () => {
    const query = read();
    const found = search(query);
    if (listPlace.query !== address.of(query))
      listPlace = { query: address.of(query), scrolled: 0, opened: [] };
    fill(status, countText(found));
    fill(unit, found.byRelation && unitText(query));
    save.hidden = !found.documents.some(({ hits }) => hits.length);
    save.onclick = () => saveHits(found.documents);
    pointsInSight.disconnect();
    fill(
      list,
      found.documents.map((one) => listed(one, query)),
    );
  };
  let waiting;
  const changed = () => {
    clearTimeout(waiting);
    if (!list.isConnected) return;
    address.note(read());
    update();
    notePlace();
  };
  fields.q.oninput = () => {
    clearTimeout(waiting);
    waiting = setTimeout(changed, 200);
  };
  fields.relation.onchange = fields.where.onchange = fields.edges.onchange = changed;
  update();
  const hasEdges = contents.relations.some(({ edges }) => edges);
  return {
    name: "list",
    scrolled: listPlace.scrolled,
    content: h(
      "div.corpus",
      {},
      h(
        "div.search",
        { role: "search" },
        h("label", {}, "Search the text", fields.q),
        h("label", {}, "Relation", fields.relation),
        h("label", {}, "Where the words are", fields.where),
        hasEdges && h("label.switch", {}, fields.edges, "Secondary edges too"),
      ),
      unreadableFiles(),
      h("div.outcome", {}, status, save),
      unit,
      list,
    ),
  };
}

function searchFields(state) {
  const field = (tag, id, attributes, ...content) =>
    h(tag, { id, autocomplete: "off", ...attributes }, content);
  const option = (value, text, chosen = "") =>
    h("option", { value, selected: value === chosen.toLowerCase() }, text);
  const relation = (value, text, count) =>
    option(value, `${text} (${count.toLocaleString("en")})`, state.relation);
  const classes = [...Map.groupBy(contents.relations, ({ group }) => group)].map(([group, own]) => {
    const options = own.map(({ name, count }) => relation(name, name, count));
    if (own.length === 1 && own[0].name === group) return options;
    const count = own.reduce((sum, one) => sum + one.count, 0);
    return h(
      "optgroup",
      { label: group },
      relation(CLASS + group, `all of ${group}`, count),
      options,
    );
  });
  const places = [...PLACES].map(([value, text]) => option(value, text, state.where));
  return {
    q: field("input", "query", { type: "search", value: state.q, placeholder: "Words or a name" }),
    relation: field("select", "relation", {}, option("", "Any relation"), classes),
    where: field("select", "where", {}, places),
    edges: field("input", "edges", { type: "checkbox", checked: Boolean(state.edges) }),
  };
}

function countText({ documents, byRelation, isSearch }) {
  if (!isSearch) return counted(documents.length, "document");
  const hits = documents.flatMap((one) => one.hits);
  const named = documents.filter((one) => !one.hits.length).length;
  const bySide = (name, side) => `${name}: ${hits.filter(({ doc }) => doc.side === side).length}`;
  return [
    hits.length
      ? `${counted(hits.length, "hit")} in ${counted(documents.length - named, "document")}`
      : "No hits",
    hits.length > 0 &&
      byRelation &&
      contents.sides &&
      ` (${contents.sides.map(bySide).join(", ")})`,
    named > 0 && `; ${counted(named, "document")} found by name`,
  ];
}

const unitText = ({ q, where }) =>
  q.trim() && where === "satellite"
    ? "Each hit is one relation. A relation of equal parts has no satellite, so it is never a hit."
    : "Each hit is one relation. A relation of equal parts counts once, and all its parts are nuclei.";

/** A link out of the list. The one that was followed last has the focus when the reader is back. */
function listLink(selector, href, key, ...content) {
  const onclick = () => {
    listPlace.followed = key;
    notePlace();
  };
  return h(
    `${selector}.${listPlace.followed === key ? "followed" : ""}`,
    { href, onclick },
    content,
  );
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

function listed({ entry, hits }, query) {
  const treeless = contents.sides?.filter((_, side) => !entry.has_trees[side]) ?? [];
  const facts = [
    counted(entry.edus, "clause"),
    entry.differences != null && counted(entry.differences, "difference"),
    ...treeless.map((name) => `${name} has no tree`),
    entry.model && `parsed by ${entry.model}`,
  ];
  const items = (count) => hits.slice(0, count).map((hit) => listedHit(entry, hit, query));
  const shown = listPlace.opened.includes(entry.number) ? hits.length : HITS_SHOWN;
  const list = h("ul.hits", {}, items(shown));
  const showAll = ({ target }) => {
    fill(list, items(hits.length)).children[HITS_SHOWN].lastChild.focus();
    target.remove();
    listPlace.opened.push(entry.number);
    notePlace();
  };
  const href = address.of({ doc: entry.number, ...query });
  return h(
    "li",
    { value: entry.number },
    listLink("a.name", href, href, h("bdi", {}, entry.name)),
    h("span.size", {}, facts.filter(Boolean).join(" · ")),
    hits.length ? list : point(entry),
    hits.length > shown && h("button.more", { onclick: showAll }, `Show all ${hits.length}`),
  );
}

/**
 * An annotator's most central sentence, or else the first, since a model's guess is mostly wrong.
 * It is filled in when it comes into sight, so that a large corpus opens at once.
 */
function point(entry) {
  const line = Object.assign(h("p.point"), { entry });
  pointsInSight.observe(line);
  return line;
}

const pointsInSight = new IntersectionObserver(
  (changes) => {
    for (const { target } of changes.filter((change) => change.isIntersecting)) {
      pointsInSight.unobserve(target);
      const [doc] = sidesOf(target.entry);
      const central = !doc.is_predicted && doc.central[0];
      const sentence =
        central || (doc.edus.find(({ block }) => block.number) ?? doc.edus[0])?.sentence;
      if (sentence)
        fill(
          Object.assign(target, inLanguageOf(doc)),
          !central && h("bdi.begins", { lang: "en" }, "Begins: "),
          styledText(doc, { start: sentence[0].start, end: sentence.at(-1).end }),
        );
    }
  },
  { rootMargin: "200px" },
);

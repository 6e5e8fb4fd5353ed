// Shows the view that the address asks for. A document's JSON is read when it is first needed.

const contents = JSON.parse(byId("contents").textContent);
const records = document.querySelectorAll("script.document");
contents.documents.forEach((entry, index) => (entry.number = index + 1));

const VIEWS = new Map([["text", readingView], ["outline", outlineView], ["diagram", diagramView]]);

/** The document's one analysis, or the two that are compared. */
function sidesOf(entry) {
  const count = contents.sides?.length ?? 1;
  return (entry.sides ??= Array.from({ length: count }, (_, side) => {
    const record = JSON.parse(records[count * (entry.number - 1) + side].textContent);
    return analyse(Object.assign(record, contents.sides && { side }));
  }));
}

function show() {
  const isAlone = contents.documents.length === 1 && !contents.unreadable.length;
  const state = { ...(isAlone && { doc: 1 }), ...address.read() };
  const entry = !["list", "help"].includes(state.view) && contents.documents[state.doc - 1];
  Object.assign(choice, { lit: [], pinned: null, doubtBelow: Number(state.doubt ?? contents.doubtful_below) || 0 });
  const view = entry ? documentView(entry, state) : state.view === "help" ? { content: glossary() } : corpusView(state);
  const name = entry ? entry.name : state.view === "help" ? "Glossary" : contents.title;
  const tools = view.tools?.filter(Boolean) ?? [];
  document.title = entry && !isAlone ? `${entry.name} · ${contents.title}` : name;
  document.body.dataset.view = view.name ?? "";
  fill(byId("header"), titleBar(name, entry, state), view.bar && h("div.views", {}, view.bar));
  fill(byId("main"), (view.source || tools.length > 0) && h("div.tools", {}, view.source, tools), view.content);
  choice.idle = view.idle;
  showLink(null);
  view.shown?.();
  scrollTo(0, history.state?.scrolled ?? 0);
  if (view.sought && !history.state) view.reveal(view.sought);
}

function documentView(entry, state) {
  const sides = sidesOf(entry);
  const doc = sides[Number(state.side)] ?? sides[0];
  const node = doc.nodes[Number(state.at)];
  const sought = doc.edges[Number(state.edge)] ?? (node && (linksAbove(node)[0] ?? { node }));
  if (sides.some(({ edus }) => !edus.length)) return { content: h("p.notice", {}, "This document has no EDUs.") };
  if (contents.sides) return { ...comparisonView(sides, state), name: "comparison", sought };
  const name = VIEWS.has(state.view) ? state.view : "text";
  const view = VIEWS.get(name)(doc, state);
  const tabs = [...VIEWS.keys()].map((other) =>
    linkTo({ view: other, at: null, edge: null, top: null }, { "aria-current": other === name && "page" }, capitalised(other)));
  const bar = [h("nav.tabs", { "aria-label": "Views" }, tabs), doubtStepper(view.within ?? doc.nodes[0], view.reveal)];
  return { ...view, name, bar, sought, source: h("p.source", {}, sourceOf(entry, doc)) };
}

function sourceOf({ model }, doc) {
  if (!doc.tree) return ["These EDUs have no tree. ", h("code", {}, "spacy-rst parse"), " adds one."];
  if (!model && !doc.scored) return "The tree is shown as its file has it.";
  const parser = model ? ["the model ", h("strong", {}, model)] : "a model that the file does not name";
  return ["Parsed by ", parser, ". It makes mistakes, most of all between paragraphs."];
}

function titleBar(name, entry, state) {
  const { length } = contents.documents;
  const neighbour = (way, label, sign) => contents.documents[entry.number - 1 + way]
    ? linkTo({ doc: entry.number + way, at: null, edge: null, top: null, levels: null }, { "aria-label": label, title: label }, sign)
    : h("span.absent", { "aria-hidden": "true" });
  return h("div.title", {},
    entry && h("a", { href: "#view=list", "aria-label": length > 1 ? "All documents" : "Search" }, h("span.icon", {}, length > 1 ? "☰" : "⌕"), h("span.wide", {}, length > 1 ? " All documents" : " Search")),
    state.view === "help" && h("a", { href: "#", onclick: (event) => history.length > 1 && (event.preventDefault(), history.back()) }, "‹ Back"),
    h("h1", { title: name }, h("bdi", {}, name)),
    entry && length > 1 && h("nav.neighbours", { "aria-label": "Documents" },
      neighbour(-1, "Previous document", "‹"), h("span.wide", {}, `${entry.number} of ${length}`), neighbour(1, "Next document", "›")),
    state.view !== "help" && h("a", { href: "#view=help", "aria-label": "Glossary" }, h("span.icon.help", {}, "?"), h("span.wide", {}, " Glossary")));
}

// The browser would restore the scroll before the view is drawn.
history.scrollRestoration = "manual";
const noteScroll = () => history.replaceState({ scrolled: scrollY }, "");
addEventListener("click", (event) => event.target.closest("a") && noteScroll(), true);
addEventListener("scrollend", noteScroll);
addEventListener("hashchange", () => {
  show();
  byId("main").focus({ preventScroll: true });
});
addEventListener("keydown", (event) => event.key === "Escape" && unpin());
new ResizeObserver(() => document.documentElement.style.setProperty("--header", `${byId("header").offsetHeight}px`)).observe(byId("header"));
show();

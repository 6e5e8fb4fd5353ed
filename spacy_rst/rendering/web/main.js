// Shows the view that the address asks for. A document's JSON is read when it is first needed.

const contents = JSON.parse(byId("contents").textContent);
const records = document.querySelectorAll("script.document");
contents.documents.forEach((entry, index) => (entry.number = index + 1));

const VIEWS = new Map([
  ["text", readingView],
  ["outline", outlineView],
  ["diagram", diagramView],
]);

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
  Object.assign(choice, {
    lit: [],
    pinned: null,
    doubtBelow: Number(state.doubt ?? contents.doubtful_below) || 0,
  });
  const view = entry ? documentView(entry, state) : otherView(state);
  const name = entry ? entry.name : view.title;
  const tools = view.tools?.filter(Boolean) ?? [];
  document.title = entry && !isAlone ? `${entry.name} · ${contents.title}` : name;
  document.body.dataset.view = view.name ?? "";
  fill(byId("header"), titleBar(name, entry, state), view.bar && h("div.views", {}, view.bar));
  fill(
    byId("main"),
    (view.source || tools.length > 0) && h("div.tools", {}, view.source, tools),
    view.content,
  );
  choice.idle = view.idle;
  showLink(null);
  view.shown?.();
  scrollTo(0, history.state?.scrolled ?? 0);
  if (view.sought && !history.state) view.reveal(view.sought);
}

function otherView(state) {
  if (state.view === "help") return { title: "Glossary", content: glossary() };
  return { title: contents.title, ...corpusView(state) };
}

function documentView(entry, state) {
  const sides = sidesOf(entry);
  const doc = sides[Number(state.side)] ?? sides[0];
  const node = doc.nodes[Number(state.at)];
  const sought = doc.edges[Number(state.edge)] ?? (node && (linksAbove(node)[0] ?? { node }));
  if (sides.some(({ edus }) => !edus.length))
    return { content: h("p.notice", {}, "This document has no EDUs.") };
  if (contents.sides) return { ...comparisonView(sides, state), name: "comparison", sought };
  const name = VIEWS.has(state.view) ? state.view : "text";
  const view = VIEWS.get(name)(doc, state);
  const tabs = [...VIEWS.keys()].map((other) =>
    linkTo(
      { ...NO_PLACE, view: other },
      { "aria-current": other === name && "page" },
      capitalised(other),
    ),
  );
  const bar = [
    h("nav.tabs", { "aria-label": "Views" }, tabs),
    doubtStepper(view.within ?? doc.nodes[0], view.reveal),
  ];
  return { ...view, name, bar, sought, source: h("p.source", {}, sourceOf(entry, doc)) };
}

function sourceOf({ model }, doc) {
  if (!doc.hasTree)
    return ["These EDUs have no tree. ", h("code", {}, "spacy-rst parse"), " adds one."];
  if (!model && !doc.scored) return "The tree is shown as its file has it.";
  const parser = model
    ? ["the model ", h("strong", {}, model)]
    : "a model that the file does not name";
  return ["Parsed by ", parser, ". It makes mistakes, most of all between paragraphs."];
}

// The browser would restore the scroll before the view is drawn.
history.scrollRestoration = "manual";
const noteScroll = () => history.replaceState({ scrolled: scrollY }, "");
addEventListener("click", (event) => event.target.closest("a") && noteScroll(), true);
addEventListener("scrollend", noteScroll);
addEventListener("hashchange", () => {
  const nameOf = (link) => link.ariaLabel ?? link.textContent;
  const pressed = document.activeElement.closest("header a");
  show();
  const links = pressed ? [...byId("header").querySelectorAll("a")] : [];
  const same = links.find((link) => nameOf(link) === nameOf(pressed));
  (same ?? byId("main")).focus({ preventScroll: true });
});
addEventListener("keydown", (event) => event.key === "Escape" && unpin());
new ResizeObserver(() =>
  document.documentElement.style.setProperty("--header", `${byId("header").offsetHeight}px`),
).observe(byId("header"));
show();

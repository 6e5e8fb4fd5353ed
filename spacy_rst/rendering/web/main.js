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
  listPlace = remembered().listPlace ?? listPlace;
  Object.assign(choice, {
    lit: [],
    pinned: null,
    clause: null,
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
  measureHeader();
  view.shown?.();
  returnToPlace(view);
}

/** What is chosen stays in sight. Without that, the reader's last view says where to start. */
function returnToPlace(view) {
  const scrolled = view.scrolled ?? remembered().scrolled;
  const chosen = view.link && choose(view, view.link, view.clause);
  scrollTo(0, scrolled ?? 0);
  if (chosen) keepInSight(chosen);
  else if (view.near) view.elementOf(view.near.node)?.scrollIntoView({ inline: "center" });
  if (view.near) address.note({ near: null });
  notePlace();
}

function measureHeader() {
  document.documentElement.style.setProperty("--header", `${byId("header").offsetHeight}px`);
}

function otherView(state) {
  if (state.view === "help") return { title: "Glossary", content: glossary() };
  return { title: contents.title, ...corpusView(state) };
}

function documentView(entry, state) {
  const sides = sidesOf(entry);
  const doc = sides[Number(state.side)] ?? sides[0];
  const node = doc.nodes[Number(state.at)];
  const place = {
    link: doc.edges[Number(state.edge)] ?? (node && (linksAbove(node)[0] ?? { node })),
    clause: doc.edus[Number(state.clause)],
    near: doc.edus[Number(state.near)],
  };
  if (sides.every(({ edus }) => !edus.length))
    return { content: h("p.notice", {}, "This document has no EDUs.") };
  if (contents.sides) {
    const view = comparisonView(sides, state);
    const link = view.differences[Number(state.difference)] ?? place.link;
    return { ...view, ...place, link, name: "comparison" };
  }
  const name = VIEWS.has(state.view) ? state.view : "text";
  const view = VIEWS.get(name)(doc, state);
  const tabs = [...VIEWS.keys()].map((other) => {
    const changes = { view: other, top: null };
    const onclick = ({ currentTarget: tab }) => {
      const near = choice.pinned || other === name ? null : clauseInSight();
      tab.href = address.of({ ...address.read(), ...changes, near });
    };
    return linkTo(
      changes,
      { "aria-current": other === name && "page", onclick },
      capitalised(other),
    );
  });
  const bar = [
    h("nav.tabs", { "aria-label": "Views" }, tabs),
    doubtStepper(view.within ?? doc.nodes[0], (link) => centre(choose(view, link))),
  ];
  return { ...view, ...place, name, bar, source: h("p.source", {}, sourceOf(entry, doc)) };
}

function sourceOf({ model }, doc) {
  if (!doc.has_tree)
    return ["These EDUs have no tree. ", h("code", {}, "spacy-rst parse"), " adds one."];
  if (!doc.is_predicted) return "The tree is shown as its file has it.";
  const parser = model
    ? ["the model ", h("strong", {}, model)]
    : "a model that the file does not name";
  return ["Parsed by ", parser, ". Links between sentences are only suggestions."];
}

// The browser would restore the scroll before the view is drawn.
history.scrollRestoration = "manual";
addEventListener("click", (event) => event.target.closest("a") && notePlace(), true);
addEventListener("scrollend", notePlace);
addEventListener("hashchange", () => {
  const nameOf = (link) => link.ariaLabel ?? link.textContent;
  const pressed = document.activeElement.closest("header a");
  show();
  const links = pressed ? [...byId("header").querySelectorAll("a")] : [];
  const same = links.find((link) => nameOf(link) === nameOf(pressed));
  (same ?? document.querySelector(".followed") ?? byId("main")).focus({ preventScroll: true });
});
addEventListener("keydown", (event) => event.key === "Escape" && unpin());
new ResizeObserver(measureHeader).observe(byId("header"));
show();

// The header's first row: the name of what is shown, and the ways out of it.

function titleBar(name, entry, state) {
  const heading = h("h1", { title: name }, h("bdi", {}, name));
  if (state.view === "help") return h("div.title", {}, backLink(), heading);
  const isCorpus = contents.documents.length > 1;
  const query = searchOf(state);
  const wayOut =
    query.q || query.relation
      ? ["☰", "Hits"]
      : isCorpus
        ? ["☰", "All documents"]
        : ["⌕", "Search"];
  return h(
    "div.title",
    {},
    entry && iconLink("list", ...wayOut, query),
    heading,
    entry && isCorpus && neighbours(entry),
    iconLink("help", "?", "Glossary"),
  );
}

/** A narrow window shows only the icon. */
function iconLink(view, icon, name, query) {
  const parts = [h(`span.icon.${view}`, {}, icon), h("span.wide", {}, name)];
  return h("a", { href: address.of({ view, ...query }), "aria-label": name }, parts);
}

function backLink() {
  const onclick = (event) => {
    if (history.length < 2) return;
    event.preventDefault();
    history.back();
  };
  return h("a", { href: "#", onclick }, "‹ Back");
}

function neighbours({ number }) {
  const link = (doc, name, sign) => {
    if (!contents.documents[doc - 1]) return h("span.absent");
    return linkTo(
      { ...NO_CHOICE, doc, top: null, levels: null },
      { "aria-label": name, title: name },
      sign,
    );
  };
  return h(
    "nav.neighbours",
    { "aria-label": "Documents" },
    link(number - 1, "Previous document", "‹"),
    h("span.wide", {}, `${number} of ${contents.documents.length}`),
    link(number + 1, "Next document", "›"),
  );
}

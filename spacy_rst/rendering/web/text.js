// The document's own words as elements, with signals marked and Markdown's markup left out.

const STYLES = { markup: 1, connective: 2, signal: 4 };

// eRST calls a connective an orphan if only a secondary edge accounts for it.
const isConnective = (signalType) => ["dm", "orphan"].includes(signalType);

/** A set of `STYLES` for each character. */
function stylesOf(doc) {
  if (doc.styles) return doc.styles;
  const styles = new Uint8Array(doc.text.length);
  const add = (style, extents) => {
    for (const { start, end } of extents) for (let at = start; at < end; at++) styles[at] |= style;
  };
  add(STYLES.markup, doc.markup);
  add(STYLES.connective, doc.connectives);
  for (const { type, tokens } of doc.signals)
    add(isConnective(type) ? STYLES.connective : STYLES.signal, tokens);
  doc.signalEdges = new Set(
    doc.signals.flatMap(({ tokens }) => tokens.flatMap(({ start, end }) => [start, end])),
  );
  doc.markupAt = new Map(doc.markup.map((markup) => [markup.start, markup]));
  return (doc.styles = styles);
}

const isMarkup = (doc, at) => Boolean(stylesOf(doc)[at] & STYLES.markup);

function styledText(doc, { start, end }) {
  const styles = stylesOf(doc);
  const pieces = [];
  for (let from = start, to = start; from < end; from = to) {
    const style = styles[to++];
    if (style & STYLES.markup) {
      const reading = doc.markupAt.get(from)?.reading;
      if (reading) pieces.push(doc.text[from] === "`" ? h("code", {}, reading) : reading);
      continue;
    }
    while (to < end && styles[to] === style && !doc.signalEdges.has(to)) to++;
    const text = doc.text.slice(from, to);
    const kind = style & STYLES.connective ? "connective" : style & STYLES.signal ? "signal" : null;
    pieces.push(
      kind
        ? Object.assign(h(`span.${kind}`, {}, text), { extent: { start: from, end: to } })
        : text,
    );
  }
  return pieces;
}

/** Marks an element as holding the document's language, not the page's. */
const inLanguageOf = (doc) => ({ lang: doc.language, dir: doc.direction });

function gistText(doc, extents) {
  const gap = (extent, at) => at > 0 && (extent.first === extents[at - 1].last + 1 ? " " : " … ");
  return h(
    "span.words",
    inLanguageOf(doc),
    extents.map((extent, at) => [gap(extent, at), styledText(doc, extent)]),
  );
}

/** What stands for a folded span: up to `most` gists, and a sign if there are several equal parts. */
function foldedText(node, most = HEADS_KEPT) {
  const all = gists(node);
  const lines = all.slice(0, most).map((extents) => gistText(node.doc, extents));
  if (node.parts === 1) return lines;
  const isWhole = all.length <= most && node.parts === node.heads.length;
  const sign = `${node.parts} equal parts${isWhole ? "" : ", first"}:`;
  return [
    h("span.parts", { dir: "ltr" }, sign),
    h(
      "ul",
      {},
      lines.map((line) => h("li", {}, line)),
    ),
  ];
}

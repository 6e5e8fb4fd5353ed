// The document's own words as elements, with their formatting, connectives and signals.

// The kinds of mark, from the outermost element to the innermost.
const MARKS = "link note del picture strong em u code sup sub connective signal".split(" ");
const PLACEHOLDER = "\u200b"; // stands for a note's mark, or for a picture without a description

// eRST calls a connective an orphan if only a secondary edge accounts for it.
const isConnective = (signalType) => ["dm", "orphan"].includes(signalType);

/** The text as runs within which nothing changes. Each has a `start` and its `marks`. */
function runsOf(doc) {
  if (doc.runs) return doc.runs;
  const marks = [
    ...doc.marks,
    ...doc.signals.flatMap(({ type, tokens }) =>
      tokens.map((token) => ({ ...token, kind: isConnective(type) ? "connective" : "signal" })),
    ),
    ...doc.connectives.map((connective) => ({ ...connective, kind: "connective" })),
  ];
  const starting = Map.groupBy(marks, (mark) => mark.start);
  const edges = new Set([0, ...starting.keys(), ...marks.map((mark) => mark.end)]);
  const open = MARKS.map(() => []);
  return (doc.runs = [...edges]
    .sort((a, b) => a - b)
    .map((start) => {
      for (const mark of starting.get(start) ?? []) open[MARKS.indexOf(mark.kind)].push(mark);
      for (const stack of open) while (stack.at(-1)?.end <= start) stack.pop();
      const marks = open.flatMap((stack) => stack.at(-1) ?? []);
      return { start, marks: marks.at(-2)?.kind === "connective" ? marks.slice(0, -1) : marks };
    }));
}

/** The index of the last of some sorted extents that starts at or before an offset, or else 0. */
function indexAt(extents, offset) {
  let [low, high] = [0, extents.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (extents[middle].start <= offset) low = middle;
    else high = middle;
  }
  return low;
}

/** The parts of an extent that lie in one run each. */
function runsIn(doc, { start, end }) {
  const runs = runsOf(doc);
  const found = [];
  for (let at = indexAt(runs, start); start < end; at++) {
    const stop = Math.min(runs[at + 1]?.start ?? end, end);
    found.push({ start, end: stop, marks: runs[at].marks });
    start = stop;
  }
  return found;
}

/** `found` are sorted extents to highlight. Only if `isLive` can links be followed. */
function styledText(doc, { start, end }, { found = [], isLive = false } = {}) {
  const pieces = [];
  for (let at = indexAt(found, start); found[at]?.start < end; at++) {
    if (found[at].end <= start) continue;
    const hit = { start: Math.max(found[at].start, start), end: Math.min(found[at].end, end) };
    pieces.push(formatted(doc, { start, end: hit.start }, isLive));
    pieces.push(h("mark.found", {}, formatted(doc, hit, isLive)));
    start = hit.end;
  }
  return [pieces, formatted(doc, { start, end }, isLive)];
}

/** Tells whether an element stands for one run alone. */
const isSingle = ({ extent, mark }) => Boolean(extent) || mark.kind === "note";

function formatted(doc, extent, isLive) {
  const top = [];
  const open = [];
  const add = (child) => (open.length ? open.at(-1).append(child) : top.push(child));
  for (const run of runsIn(doc, extent)) {
    const kept = open.findIndex(
      (element, at) => element.mark !== run.marks[at] || isSingle(element),
    );
    if (kept >= 0) open.length = kept;
    for (const mark of run.marks.slice(open.length)) {
      const element = Object.assign(markElement(doc, mark, run, isLive), { mark });
      add(element);
      open.push(element);
      if (mark.kind === "note") break;
    }
    const words = doc.text.slice(run.start, run.end).replaceAll(PLACEHOLDER, "");
    if (words) add(words);
  }
  return top;
}

function markElement(doc, { kind, value, sense, start, end }, run, isLive) {
  const isBare = end - start === 1 && doc.text[start] === PLACEHOLDER;
  if (kind === "link") {
    const attributes = { href: value, title: value, target: "_blank", rel: "noreferrer" };
    return isLive ? h("a", { ...attributes, "aria-label": isBare && value }) : h("span");
  }
  if (kind === "note") return h("sup.note-mark", {}, isLive ? linkToNote(value) : value);
  if (kind === "picture")
    return h(`span.picture.${isBare ? "bare" : run.start === start ? "opens" : ""}`);
  if (kind !== "connective" && kind !== "signal") return h(kind);
  return Object.assign(h(`span.${kind}`, { title: sense && senseWords(sense) }), { extent: run });
}

/** The page's address is taken by its state, so this only scrolls and moves the focus. */
function linkToNote(label) {
  const onclick = (event) => {
    event.stopPropagation();
    const note = [...document.querySelectorAll(".footnote")].find((one) => one.label === label);
    note?.scrollIntoView({ block: "center" });
    note?.querySelector("[tabindex]")?.focus();
  };
  return h("button", { onclick, "aria-label": `Note ${label}` }, label);
}

const isStruck = (run) => run.marks.some((mark) => mark.kind === "del");

/** An extent's words on one line, without those that are struck out. */
const plainText = (doc, extent) =>
  runsIn(doc, extent)
    .map((run) => (isStruck(run) ? " " : doc.text.slice(run.start, run.end)))
    .join("")
    .replaceAll(PLACEHOLDER, "")
    .replace(/\s+/g, " ")
    .trim();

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

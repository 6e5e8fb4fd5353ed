// One hit of a search, as a link to its place.

const CONTEXT = 70; // characters on each side of the words, where a part is too long to show whole
const PARTS_SHOWN = 4;

function listedHit(entry, hit, query) {
  const { doc, link, found } = hit;
  const clause = found.length ? doc.edus[indexAt(doc.edus, found[0].start)] : link.node.heads[0];
  const place = addressOfChoice(link ?? linkOfClause(clause), clause);
  const href = address.of({ doc: entry.number, ...query, ...place });
  const content = link ? relationHit(hit) : excerpt(doc, { start: 0, end: doc.text.length }, found);
  return h("li", {}, listLink("a", href, `${href} ${found[0]?.start}`, content));
}

function relationHit({ doc, name, link, parts, satellite, signals, found }) {
  const isFound = (part) => foundIn(part, found).length > 0;
  const foundFirst = new Set([...parts.filter(isFound), ...parts]);
  const kept = new Set([...foundFirst].slice(0, PARTS_SHOWN));
  const signalled = signals.filter(({ type, tokens }) =>
    isConnective(type) ? tokens.length : tokens.some((token) => foundIn(token, found).length),
  );
  const facts = [
    link.kind === "secondary" && "secondary edge",
    contents.sides?.[doc.side],
    link.score != null && `the model is ${percent(link.score)} sure`,
    isUnscoredGuess(link) && "a model’s guess",
    signalled.length > 0 &&
      `signalled by “${signalled.map((one) => signalWords(doc, one)).join("”, “")}”`,
    parts.length > kept.size && `${parts.length} parts in all`,
  ];
  return [
    h(
      "span.about",
      {},
      h("bdi.name", {}, name),
      facts.filter(Boolean).map((fact) => [" · ", h("bdi", {}, fact)]),
    ),
    parts
      .filter((part) => kept.has(part))
      .map((part) => {
        const role = part === satellite ? "satellite" : "nucleus";
        return h(
          `span.part.${role}`,
          {},
          h("small", {}, `${capitalised(role)} ${numbersOf(part)}`),
          " ",
          excerpt(doc, part, foundIn(part, found)),
        );
      }),
  ];
}

/** A short span whole, and of a long one what surrounds the words, or else its central clause. */
function excerpt(doc, span, found) {
  const isShort = span.heads && span.end - span.start <= 4 * CONTEXT;
  const { start, end } = isShort ? span : around(doc, found[0] ?? span.heads[0], span);
  return h(
    "span.words",
    inLanguageOf(doc),
    start > span.start && "…",
    styledText(doc, { start, end }, { found }),
    end < span.end && "…",
  );
}

/** An extent with its context, up to the limits of a span, and cut between words if it can be. */
function around({ text }, extent, span) {
  const whole = (at) => (/[\udc00-\udfff]/.test(text[at] ?? "") ? at - 1 : at);
  const last = Math.min(extent.end, extent.start + 4 * CONTEXT);
  let start = whole(Math.max(span.start, extent.start - CONTEXT));
  let end = whole(Math.min(span.end, last + CONTEXT));
  if (start > span.start)
    start += text.slice(start, extent.start).match(/^(\S{0,15}\s)?/)[0].length;
  if (end < span.end) end -= text.slice(last, end).match(/(\s\S{0,15})?$/)[0].length;
  return { start, end };
}

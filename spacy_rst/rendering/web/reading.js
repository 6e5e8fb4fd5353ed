// The text as it was written, with its central sentences marked and each block's job in the margin.

const INVITATION = "Point at, tap or tab to any clause to see what it does for another.";

function readingView(doc) {
  const clauses = doc.edus.map(() => []); // an EDU that crosses blocks has a piece in each
  let next = 0;
  const passages = doc.blocks.map((block) => {
    const pieces = [];
    let at = block.start;
    while (doc.edus[next]?.end <= block.start) next++;
    for (let index = next; doc.edus[index]?.start < block.end; index++) {
      const edu = doc.edus[index];
      const extent = { start: Math.max(edu.start, at), end: Math.min(edu.end, block.end) };
      const element = clause(doc, edu, extent);
      pieces.push(styledText(doc, { start: at, end: extent.start }), element);
      clauses[index].push(element);
      at = extent.end;
    }
    return passage(doc, block, [pieces, styledText(doc, { start: at, end: block.end })]);
  });
  const remarks = [
    doc.hasTree &&
      h("p.remark.hint", {}, h("mark", {}, "Central sentences"), " are marked. ", INVITATION),
    doc.isDivided &&
      h(
        "p.remark",
        {},
        "This text has no paragraph breaks. It is divided where its tree divides it.",
      ),
  ];
  return {
    tools: [doubtSlider(doc)],
    content: h("article.reading", {}, remarks, passages),
    idle: legend(doc),
    reveal(link) {
      pin(link);
      clauses[link.node.heads[0].index].find(Boolean)?.scrollIntoView({ block: "center" });
    },
  };
}

function clause(doc, edu, extent) {
  const links = linksAbove(edu.node);
  const attributes = { role: "button", tabindex: 0, ...choosing(links[0] ?? { node: edu.node }) };
  const element = h(
    doc.central.includes(edu.sentence) ? "mark.clause" : "span.clause",
    attributes,
    styledText(doc, extent),
  );
  if (!element.textContent.trim()) return "";
  return markedIfDoubtful(lightable(element, edu.node), edu.node.link?.score);
}

function passage(doc, block, content) {
  const job = doc.hasTree && block.edus.length > 0 && jobOf(block);
  const [, kind, level = 0] = block.label.match(/^(.*?)(?:_(\d+))?$/);
  const tag =
    {
      heading: `h${Math.min(Number(level) + 1, 6)}`,
      quote: "blockquote",
      code: "pre",
      table: "pre",
      front_matter: "pre",
    }[kind] ?? "p";
  const marker =
    kind === "item" &&
    isMarkup(doc, block.start) &&
    (doc.text.slice(block.start, block.end).match(/^\s*(\d+[.)])/)?.[1] ?? "•");
  const attributes = {
    ...inLanguageOf(doc),
    "data-marker": marker,
    style: kind !== "heading" && `--indent:${Math.min(level, 6)}`,
  };
  return h(
    `div.passage.${kind}`,
    {},
    h("div.margin", {}, h("span.number", {}, `¶${block.index + 1}`), job && note(job)),
    h(`${tag}.words`, attributes, content),
  );
}

/** The link by which a block's most central clause leads out of the block, if it has one. */
function jobOf(block) {
  const head = block.edus.reduce((best, edu) => (edu.rank < best.rank ? edu : best));
  const links = linksAbove(head.node).filter(({ relation }) => relation !== "unattached");
  // The first of several equal parts does the job of them all.
  const link = links.find(
    ({ kind, node, partner }) =>
      partner.heads[0].block !== block && (kind === "satellite" || partner.first < node.first),
  );
  const isCentral =
    head.node.doc.central.includes(head.sentence) || (!link && !block.label.startsWith("heading"));
  return { link, isMain: isCentral && links.every(({ kind }) => kind === "equal") };
}

function note({ link, isMain }) {
  const main = isMain && h("strong.main", {}, "Main point");
  if (!link) return main;
  const { partner, relation, score } = link;
  const { edus } = partner.doc;
  const isWhole = relation === "organization-heading";
  const [first, last] = isWhole
    ? [edus[partner.first], edus[partner.last]]
    : [partner.heads[0], partner.heads[0]];
  const words = `${wordsFor(relation).does} ¶${range(first.block.index, last.block.index)}`;
  const button = doubting(h("button.note", choosing(link)), (element) => {
    element.classList.toggle("doubtful", isDoubtful(score));
    element.textContent = capitalised(isDoubtful(score) ? hedged(words) : words);
  });
  return [main, button];
}

function legend(doc) {
  if (!doc.hasTree) return null;
  const key = (sample, meaning) => h("li", {}, sample, " ", meaning);
  return h(
    "div.legend",
    {},
    h("h2", {}, "How to read this page"),
    h("p", {}, INVITATION),
    h(
      "ul",
      {},
      key(h("mark", {}, "Central sentences"), "are what the rest of the text supports."),
      key(h("span", { "data-lit": "nucleus" }, "Nucleus."), TERMS.nucleus),
      key(h("span", { "data-lit": "satellite" }, "Satellite."), TERMS.satellite),
      doc.scored &&
        key(h("span.doubt", {}, "Score."), [
          TERMS.score,
          " A low one shows as ",
          h("span.doubt", {}, "perhaps"),
          " or ",
          h("span.doubt", {}, "?"),
          ".",
        ]),
      doc.connectives.length + doc.signals.length > 0 &&
        key(h("span.connective", {}, "Signals."), TERMS.signal),
    ),
  );
}

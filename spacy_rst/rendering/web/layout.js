// The document's boxes as elements: headings, lists, quotations, tables, code and notes.

const TAGS = { code: "pre", formula: "pre", front_matter: "pre", paragraph: "p", caption: "p" };
const LONG_CELL = 40; // characters. A longer cell stays wide, even if its table must then scroll.

/** `contentOf` gives a block's content, and `marginOf` what stands beside one of `doc.blocks`. */
function laidOut(doc, contentOf, marginOf) {
  const top = [];
  const elements = new Map();
  const headings = []; // the levels of the open sections
  const filled = new Set(doc.boxes.map((box) => box.holder));
  for (const box of doc.boxes) {
    const isBlock = box.start != null && box.kind !== "table";
    const element = isBlock
      ? fill(blockElement(doc, box, headings), contentOf(box))
      : holderElement(doc, box, filled.has(box));
    elements.set(box, element);
    const whole = box.edus ? passage(doc, box, element, marginOf(box)) : element;
    if (box.holder) elements.get(box.holder).append(whole);
    else top.push(whole);
  }
  return top;
}

function blockElement(doc, { kind, start, end, table, direction }, headings) {
  const dir = kind === "code" ? "ltr" : (direction ?? doc.direction);
  const attributes = { ...inLanguageOf(doc), dir };
  const level = Number(kind.match(/^heading_(\d)/)?.[1]);
  const isLong = table && end - start > LONG_CELL;
  if (!level) return h(`${TAGS[kind]}.words.${kind}.${isLong ? "long" : ""}`, attributes);
  // The page's own title is the first level, and a screen reader expects none to be skipped.
  while (headings.at(-1) >= level) headings.pop();
  headings.push(level);
  return h(`h${Math.min(headings.length + 1, 6)}.words.${kind}`, attributes);
}

function holderElement(doc, { kind, marker, align, colspan, rowspan }, isFilled) {
  const dir = doc.direction;
  const sign = marker && h("span.marker", {}, marker);
  if (kind === "rule") return h("hr");
  if (kind === "note")
    return Object.assign(h("div.footnote", { role: "note", dir }, sign), { label: marker });
  if (kind === "li") return h("li", { value: marker?.match(/^\d+/)?.[0] }, sign);
  if (kind !== "td" && kind !== "th") return h(kind, { dir });
  return h(isFilled ? kind : "td", { colspan, rowspan, style: align && `text-align:${align}` });
}

/** A block with its margin, which reaches out of the lists and quotations that hold the block. */
function passage(doc, block, element, margin) {
  let indent = 0;
  for (let { holder } = block; holder; holder = holder.holder)
    indent += ["li", "blockquote", "note"].includes(holder.kind);
  return h(
    `div.passage.${block.kind.replace(/_\d$/, "")}`,
    { dir: "ltr", style: `--indent:${doc.direction === "ltr" ? indent : 0}` },
    block.kind === "table" ? h("div.scrolls", { dir: doc.direction }, element) : element,
    margin,
  );
}

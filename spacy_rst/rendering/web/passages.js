// A document's sentences and blocks, as runs of EDUs, and which sentences are central.

const PART_SIZES = [5, 16]; // in EDUs
const LONGEST_PARAGRAPH = 30;

/** Gives each EDU the `block` that it starts in, and the run of EDUs that is its `sentence`. */
function placeEdus(doc) {
  const titles = doc.nodes.filter(isTitle);
  for (const title of titles)
    doc.edus[title.first].opensTitle = doc.edus[title.last].endsTitle = true;
  // An EDU's `split` is the node that parts it from the EDU before.
  for (const node of doc.nodes)
    for (const child of node.children.slice(1)) doc.edus[child.first].split = node;
  groupSentences(doc);
  const [only] = doc.boxes;
  const lacksParagraphs =
    doc.boxes.length === 1 && (!doc.has_sentences || doc.edus.length > LONGEST_PARAGRAPH);
  if (doc.has_tree && doc.is_plain && lacksParagraphs && only.kind === "paragraph") {
    doc.boxes = parts(doc);
    doc.isDivided = doc.boxes.length > 1;
  }
  doc.blocks = blocksOf(doc);
  for (const edu of doc.edus) {
    edu.block = doc.blocks[indexAt(doc.blocks, edu.start)] ?? { edus: [] };
    if (edu.start < edu.end) edu.block.edus.push(edu);
  }
  for (const title of doc.is_plain ? titles : []) {
    const { block } = doc.edus[title.first];
    if (block.kind === "paragraph" && block.start === title.start && block.end === title.end)
      block.kind = title.first ? "heading_2" : "heading_1";
  }
  const isProse = ({ kind, holder }) => kind === "paragraph" && holder?.kind !== "note";
  doc.blocks.filter(isProse).forEach((block, index) => (block.number = index + 1));
}

/** The boxes that hold text, with each table as one. A box gains its `holder`, and its `table`. */
function blocksOf({ boxes }) {
  const blocks = new Set();
  for (const box of boxes) {
    box.holder = boxes[box.parent];
    box.table = box.holder?.table ?? (box.kind === "table" ? box : null);
    if (box.start == null) continue;
    const block = box.table ?? box;
    blocks.add(Object.assign(block, { start: block.start ?? box.start, end: box.end, edus: [] }));
  }
  return [...blocks];
}

/** Some treebanks leave the title out of the tree. */
const isTitle = ({ relation, first, last, link }) =>
  relation === "organization-heading"
    ? last - first < 3 && (link?.score ?? 1) >= LIKELY
    : relation === "unattached" && last === 0 && isLoneRoot(link.node.parent);

/** Tells whether a root holds one tree beside its first clause, and no other loose parts. */
const isLoneRoot = ({ parent, nuclei }) => !parent && nuclei.length === 2;

function groupSentences({ text, edus, has_sentences }) {
  // Most treebank files mark no sentences. Titles and date lines have no full stop to go by.
  const isSetApart = ({ opensTitle, split, start, index }) =>
    opensTitle ||
    edus[index - 1].endsTitle ||
    (split?.last - split?.first > LONGEST_PARAGRAPH && /\p{Lu}/u.test(text[start]));
  for (const edu of edus) {
    const opens = edu.starts_sentence || (!has_sentences && isSetApart(edu));
    edu.sentence = opens ? [] : edus[edu.index - 1].sentence;
    edu.sentence.push(edu);
  }
}

/** Stand-ins for paragraphs: each ends at a title, or at the highest split of the tree in reach. */
function parts({ edus }) {
  const [least, most] = PART_SIZES;
  const found = [];
  for (let first = 0, end; first < edus.length; first = end) {
    end = undefined;
    for (let at = first + 1; at <= edus.length && (at <= first + most || !end); at++) {
      if (at < edus.length && edus[at].sentence[0] !== edus[at]) continue;
      const isForced = at === edus.length || edus[at].opensTitle || edus[at - 1].endsTitle;
      if (
        isForced ||
        (at >= first + least && (!end || edus[at].split.depth < edus[end].split.depth))
      )
        end = at;
      if (isForced) break;
    }
    found.push({ start: edus[first].start, end: edus[end - 1].end, kind: "paragraph" });
  }
  return found;
}

/** The sentences that hold the most nuclear EDUs, the most central first. Only prose counts. */
function centralSentences({ has_tree, edus, nodes }) {
  const roots = nodes.filter(({ link, role }) => link?.kind === "loose" && role === "nucleus");
  if (!has_tree || (roots.length && !isTitle(roots[0]))) return []; // nothing joins several trees
  const isProse = ({ block, start, end }) => block.number && start < end;
  const first = nodes[0].heads.find(isProse) ?? []; // of equals, the text leads with this one
  const ranked = [first, edus.filter(isProse).sort((a, b) => a.rank - b.rank)].flat();
  const sentences = [...new Set(ranked.map((edu) => edu.sentence))];
  return sentences.slice(0, Math.ceil(Math.sqrt(sentences.length / 2)));
}

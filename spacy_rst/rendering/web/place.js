// Keeping the reader's place. The address holds what is chosen, and the history's state the rest.

/** Clears the parts of the address that say what is chosen. */
const NO_CHOICE = { at: null, edge: null, side: null, clause: null, difference: null };

const remembered = () => history.state ?? {};
const remember = (changes) => history.replaceState({ ...history.state, ...changes }, "");

/** The place in the list of documents. It is handed on, so that a link can lead back to it. */
let listPlace = {};

function notePlace() {
  if (document.body.dataset.view === "list") listPlace.scrolled = scrollY;
  remember({ scrolled: scrollY, listPlace });
}

/** The parts of an address that choose a link, and the clause by which it was chosen. */
function addressOfChoice(link, clause) {
  if (!link || link.sides) return { ...NO_CHOICE, difference: link?.index };
  const { doc, index } = link.node;
  const edge = link.kind === "secondary" ? doc.edges.indexOf(link) : null;
  return { ...NO_CHOICE, side: doc.side, at: index, edge, clause: clause?.index };
}

const chosenNode = () => choice.clause?.node ?? choice.pinned?.node;

/** A view has `elementOf`, which gives what now stands for a node, and may have `unfoldTo`. */
function choose(view, link, clause) {
  view.unfoldTo?.(clause?.node ?? link.node, link);
  pin(link, clause);
  return view.elementOf(chosenNode());
}

const centre = (element) => element?.scrollIntoView({ block: "center", inline: "center" });

/** Tells whether an element shows between the bars at the top and the card. */
function isInSight(element) {
  const { top, bottom, left, right, height } = element.getBoundingClientRect();
  const bars = [...document.querySelectorAll("header, .tools, .trail")];
  const ceiling = Math.max(...bars.map((bar) => bar.getBoundingClientRect().bottom));
  const card = byId("card").getBoundingClientRect();
  const floor = card.height && card.left < right && left < card.right ? card.top : innerHeight;
  const middle = (top + bottom) / 2;
  const across = (left + right) / 2;
  return height > 0 && ceiling <= middle && middle <= floor && 0 <= across && across <= innerWidth;
}

function keepInSight(element) {
  if (element && !isInSight(element)) centre(element);
}

/** The number of the first clause in sight, unless the text's start is. */
const clauseInSight = () =>
  choice.lit.find((element) => element.isConnected && isInSight(element))?.span.first || null;

/** A folded span that hides the chosen clause quotes it. */
function showHeld(element, holder) {
  for (const old of document.querySelectorAll(".held")) old.remove();
  const node = chosenNode();
  if (!node || !element?.span || element.span === node || !holds(element.span, node)) return;
  const words = h("span.words", inLanguageOf(node.doc), styledText(node.doc, node.heads[0]));
  holder.append(h("div.held", {}, h("small", {}, `Chosen: ${numbersOf(node)}`), " ", words));
}

/** Keeps a view's folded spans through Reload and Back. */
const foldMemory = (doc) => ({
  read: () => remembered()[`folded${doc.side}`]?.flatMap((index) => doc.nodes[index] ?? []),
  note: (folded) => remember({ [`folded${doc.side}`]: [...folded].map((node) => node.index) }),
});

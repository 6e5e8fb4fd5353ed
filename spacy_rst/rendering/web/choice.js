// The relation that the reader points at or has chosen: the light on its two spans, and doubt.

const choice = {
  pinned: null,
  clause: null, // the EDU by which that was chosen, if it was
  shown: null, // the pinned link, or one that the mouse is passing over
  opener: null, // the element that pinned it
  idle: null, // what the card holds while nothing is chosen
  lit: [], // elements with a `span`, which has a `doc` and a `first` and `last` EDU
  doubtBelow: 0,
};

const isDoubtful = (score) => score != null && score < choice.doubtBelow / 100;

/** Makes an element light up with any span that holds these EDUs. */
function lightable(element, span) {
  choice.lit.push(Object.assign(element, { span }));
  return element;
}

/** Attributes by which pointing at an element shows a link, and pressing or focusing it pins it.
 * Enter also leads into the card. */
function choosing(link, clause) {
  return {
    onpointermove: (event) =>
      event.pointerType === "mouse" && choice.shown !== link && showLink(link),
    onpointerleave: () => choice.shown !== choice.pinned && showLink(choice.pinned),
    onfocus: ({ target }) => target.matches(":focus-visible") && pinFrom(target, link, clause),
    onclick: ({ currentTarget }) => pinFrom(currentTarget, link, clause),
    onkeydown: (event) => {
      if (!["Enter", " "].includes(event.key) || event.target !== event.currentTarget) return;
      event.preventDefault();
      pinFrom(event.target, link, clause);
      focusCard();
    },
  };
}

function pinFrom(element, link, clause) {
  choice.opener = element;
  pin(link, clause);
  element.scrollIntoView({ block: "nearest" }); // from under the card
}

function pin(link, clause) {
  for (const tag of choice.pinned?.tags ?? []) tag.ariaCurrent = null;
  for (const tag of link?.tags ?? []) tag.ariaCurrent = "true";
  if (link !== choice.pinned) showHeld(null);
  Object.assign(choice, { pinned: link, clause });
  address.note(addressOfChoice(link, clause));
  showLink(link);
}

function unpin() {
  if (byId("card").contains(document.activeElement)) choice.opener?.focus();
  pin(null);
}

/**
 * A link with no `partner` stands for a lone span. A difference between two trees can be shown
 * too: it brings its own `card`, and `lights`, a link for each tree.
 */
function showLink(link) {
  choice.shown = link;
  const lights = link?.lights ?? (link ? [link] : []);
  const lightOn = ({ span }) => lights.find(({ node }) => node.doc === span.doc);
  for (const word of byId("main").querySelectorAll(".signalling"))
    word.classList.remove("signalling");
  for (const element of choice.lit) {
    const light = lightOn(element);
    const role = light && roleIn(light, element.span);
    if (role) element.dataset.lit = role;
    else delete element.dataset.lit;
    if (role && light.signals?.length) lightSignals(element, light.signals);
  }
  const card = fill(byId("card"), link ? cardOf(link) : choice.idle);
  card.className = !link ? "idle" : link === choice.pinned ? "pinned" : "passing";
}

function lightSignals(element, signals) {
  const tokens = signals.flatMap((signal) => signal.tokens);
  for (const word of element.querySelectorAll(".signal, .connective")) {
    if (tokens.some(({ start, end }) => start < word.extent.end && word.extent.start < end))
      word.classList.add("signalling");
  }
}

function roleIn({ node, others = [], kind }, span) {
  if (holds(node, span))
    return { satellite: kind, difference: kind, secondary: "satellite" }[kind] ?? "nucleus";
  if (!others.some((other) => holds(other, span))) return "";
  return kind === "equal" ? "peer" : "nucleus";
}

/** Makes an element follow "Doubtful below". `update` runs now, and whenever that moves. */
function doubting(element, update) {
  element.classList.add("doubting");
  (element.updateDoubt = () => update(element))();
  return element;
}

const markedIfDoubtful = (element, score) =>
  score == null
    ? element
    : doubting(element, () => element.classList.toggle("doubtful", isDoubtful(score)));

function setDoubt(below) {
  choice.doubtBelow = below;
  for (const element of document.querySelectorAll(".doubting")) element.updateDoubt();
  showLink(choice.pinned);
}

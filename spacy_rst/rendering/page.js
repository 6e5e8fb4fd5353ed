"use strict";

// The elements stand in pre-order, so their depths give the tree back.
function readTree(container) {
  const path = [];
  const nodes = Array.from(container.children, (element) => {
    const depth = Number(element.dataset.depth);
    const isEdu = element.classList.contains("edu");
    path[depth] = { element, depth, isEdu, parent: path[depth - 1], edus: Number(isEdu) };
    return path[depth];
  });
  for (const node of [...nodes].reverse()) {
    if (node.isEdu) node.head = node;
    if (!node.parent) continue;
    node.parent.edus += node.edus;
    if (node.element.classList.contains("nucleus")) node.parent.head = node.head;
  }
  for (const node of nodes.filter((node) => !node.isEdu)) {
    node.bar = node.element.querySelector(".bar");
    node.bar.onclick = () => toggle(node, nodes);
  }
  return nodes;
}

function toggle(node, nodes) {
  node.folded = !node.folded;
  show(nodes);
  if (node.folded) node.element.scrollIntoView({ block: "nearest" });
}

function show(nodes) {
  for (const node of nodes) {
    const { element, parent } = node;
    const cover = parent && (parent.cover || (parent.folded ? parent : undefined));
    const standsIn = cover?.head === node;
    node.cover = cover;
    element.hidden = Boolean(cover) && !standsIn;
    node.bar?.setAttribute("aria-expanded", !node.folded);
    if (!node.isEdu) continue;
    element.classList.toggle("stand-in", standsIn);
    element.style.setProperty("--shown-depth", standsIn ? cover.depth + 1 : node.depth);
    element.querySelector(".unfold")?.remove();
    if (standsIn) element.append(unfoldButton(cover, nodes));
  }
}

function unfoldButton(node, nodes) {
  return Object.assign(document.createElement("button"), {
    className: "unfold",
    dir: "ltr",
    textContent: `+${node.edus - 1} more`,
    onclick: () => toggle(node, nodes),
  });
}

function connect(slider, { needed, unit = "" }, apply) {
  const showValue = () => (slider.nextElementSibling.value = slider.value + unit);
  slider.parentElement.hidden = !needed;
  slider.oninput = () => {
    showValue();
    apply(slider.valueAsNumber);
  };
  showValue();
}

const trees = Array.from(document.querySelectorAll(".tree"), readTree);
const deepest = trees.flat().reduce((depth, node) => Math.max(depth, node.depth), 0);
const scored = document.querySelectorAll("[data-score]");
const levels = document.getElementById("levels");
levels.max = deepest;
levels.value = deepest;

connect(levels, { needed: deepest > 0 }, (depth) => {
  for (const nodes of trees) {
    for (const node of nodes) node.folded = node.depth >= depth;
    show(nodes);
  }
});
connect(document.getElementById("doubt"), { needed: scored.length > 0, unit: "%" }, (percent) => {
  for (const element of scored) {
    element.classList.toggle("doubtful", element.dataset.score < percent / 100);
  }
});

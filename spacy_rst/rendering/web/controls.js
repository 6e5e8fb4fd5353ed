// Controls that several views share. Each is built from the address, so Back cannot split them.

/** The page's state is the part of its address after "#". */
const address = {
  read: () => Object.fromEntries(new URLSearchParams(location.hash.slice(1))),
  of: (state) =>
    `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value != null && value !== ""))}`,
  note: (changes) =>
    history.replaceState(history.state, "", address.of({ ...address.read(), ...changes })),
};

/** A link that changes part of the address. It looks again when used: a slider may have moved. */
function linkTo(changes, attributes, ...content) {
  const href = () => address.of({ ...address.read(), ...changes });
  return h(
    "a",
    { href: href(), onclick: (event) => (event.currentTarget.href = href()), ...attributes },
    content,
  );
}

function slider(name, label, { value, max, step = 1, unit = "" }, apply) {
  const output = h("span.value", { "aria-hidden": "true" }, `${value}${unit}`);
  const input = h("input", {
    id: name,
    type: "range",
    min: 0,
    max,
    step,
    value,
    autocomplete: "off",
  });
  input.oninput = () => {
    output.textContent = `${input.value}${unit}`;
    apply(input.valueAsNumber);
  };
  input.onchange = () => address.note({ [name]: input.value });
  return h("label.slider", {}, label, input, output);
}

function doubtSlider(doc) {
  return (
    doc.scored &&
    slider(
      "doubt",
      "Doubtful below",
      { value: choice.doubtBelow, max: 100, step: 5, unit: "%" },
      setDoubt,
    )
  );
}

/** Previous and next among the `items` that `list` gives, with their count. */
function stepper(noun, countText, list, visit) {
  let current;
  const count = h("span", { role: "status" });
  const step = (way) => {
    const items = list();
    const at = items.indexOf(items.includes(choice.pinned) ? choice.pinned : current);
    current = items.at(at < 0 ? Math.min(way, 0) : (at + way) % items.length);
    update();
    visit(current);
  };
  const buttons = [
    [-1, "Previous", "‹"],
    [1, "Next", "›"],
  ].map(([way, name, sign]) =>
    h(
      `button.${name.toLowerCase()}`,
      { "aria-label": `${name} ${noun}`, onclick: () => step(way) },
      sign,
    ),
  );
  const update = () => {
    const items = list();
    const at = items.indexOf(current);
    fill(count, at >= 0 && h("span.position", {}, `${at + 1} of `), countText(items.length));
    for (const button of buttons) button.disabled = !items.length;
  };
  return Object.assign(doubting(h("div.stepper", {}, count, buttons), update), { update });
}

function doubtStepper(top, visit) {
  const all = decisions(top);
  const doubtful = () => all.filter((link) => isDoubtful(link.score));
  return (
    top.doc.scored && stepper("doubtful decision", (count) => `${count} doubtful`, doubtful, visit)
  );
}

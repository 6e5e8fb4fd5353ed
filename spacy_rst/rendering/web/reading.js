// The text as it was written, in which each clause can be chosen.

const INVITATION = "Point at, tap or tab to any clause to see what it does for another.";

function readingView(doc, state) {
  const showsCentral = !doc.is_predicted || Boolean(state.central);
  const options = { found: state.q ? occurrences(doc, wordsOf(state.q)) : [], isLive: true };
  const pieces = doc.edus.map(() => []); // an EDU that crosses blocks or cells has one in each
  const content = (block) => {
    const parts = [];
    let at = block.start;
    for (let index = indexAt(doc.edus, at); doc.edus[index]?.start < block.end; index++) {
      const edu = doc.edus[index];
      const extent = { start: Math.max(edu.start, at), end: Math.min(edu.end, block.end) };
      if (extent.start >= extent.end) continue;
      const passage = block.table ?? block;
      const element = clause(edu, styledText(doc, extent, options), {
        isCentral: showsCentral && doc.central.includes(edu.sentence),
        takesFocus: pieces[index].at(-1)?.passage !== passage,
        isLast: extent.end === edu.end,
      });
      parts.push(styledText(doc, { start: at, end: extent.start }, options), element);
      pieces[index].push(Object.assign(element, { passage }));
      at = extent.end;
    }
    return [parts, styledText(doc, { start: at, end: block.end }, options)];
  };
  const remarks = [
    doc.has_tree &&
      h(
        "p.remark.hint",
        {},
        showsCentral && doc.central.length > 0 && [centralKey(doc), " "],
        INVITATION,
      ),
    doc.isDivided &&
      h(
        "p.remark",
        {},
        "This text has no paragraph breaks. It is divided where its tree divides it.",
      ),
  ];
  const text = laidOut(doc, content, (block) => marginOf(doc, block, showsCentral));
  return {
    tools: [doc.is_predicted && doc.central.length > 0 && centralSwitch(state), doubtSlider(doc)],
    content: h("article.reading", {}, remarks, text),
    idle: legend(doc, showsCentral),
    elementOf: ({ heads: [{ index }] }) =>
      (pieces.slice(index).find((own) => own.length) ?? pieces.findLast((own) => own.length))?.[0],
  };
}

function clause(edu, words, { isCentral, takesFocus, isLast }) {
  const element = h(
    isCentral ? "mark.clause" : "span.clause",
    choosing(linkOfClause(edu), edu),
    words,
  );
  if (takesFocus) {
    // A button may not hold a link.
    element.role = element.querySelector("a, button") ? "group" : "button";
    element.tabIndex = 0;
  }
  const { link } = edu.node;
  // Of two equal parts, the second bears the sign.
  const bearsSign = isLast && link && isInSentence(link) && link.node !== link.others[0];
  const score = bearsSign ? link.score : null;
  return markedIfDoubtful(lightable(element, edu.node), score);
}

function centralSwitch(state) {
  const onchange = ({ target }) => {
    address.note({ central: target.checked ? 1 : null });
    notePlace();
    show();
    byId("central").focus({ preventScroll: true });
  };
  const box = h("input", {
    id: "central",
    type: "checkbox",
    checked: Boolean(state.central),
    onchange,
  });
  return h("label.switch", {}, box, "Guess the central sentences");
}

const centralKey = (doc) => [
  h("mark", {}, "Central sentences"),
  doc.is_predicted
    ? " are the model’s guess at what the rest supports. It is often wrong."
    : " are what the rest of the text supports.",
];

function legend(doc, showsCentral) {
  if (!doc.has_tree) return null;
  const key = (sample, meaning) => h("li", {}, sample, " ", meaning);
  return h(
    "div.legend",
    {},
    h("h2", {}, "How to read this page"),
    h("p", {}, INVITATION),
    h(
      "ul",
      {},
      showsCentral && doc.central.length > 0 && h("li", {}, centralKey(doc)),
      doc.connectives.length + doc.signals.length > 0 &&
        key(h("span.connective", {}, "Signals."), TERMS.signal),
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
    ),
  );
}

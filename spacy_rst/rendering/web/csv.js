// Saving hits as CSV, by the rules of formats/spreadsheet.py.

const FORMULA = /^(?:[\t\r\n]|[\s\0]*[-=+@－＝＋＠])/;
const LONGEST_CELL = 32767; // Excel spills the rest into rows of its own
const BYTE_ORDER_MARK = "\ufeff"; // without it, Excel would not read UTF-8

function saveHits(documents) {
  const rows = documents.flatMap(({ entry, hits }) =>
    hits.map((hit) => ({ document: entry.name, ...(hit.link ? relationRow(hit) : textRow(hit)) })),
  );
  const lines = [Object.keys(rows[0]), ...rows.map(Object.values)].map(
    (row) => `${row.map(csvCell).join(",")}\r\n`,
  );
  const href = URL.createObjectURL(new Blob([BYTE_ORDER_MARK, ...lines], { type: "text/csv" }));
  h("a", { href, download: "hits.csv" }).click();
  URL.revokeObjectURL(href);
}

function relationRow({ doc, name, link, parts, satellite, nuclei, signals, found }) {
  const texts = (extents, between) => extents.map((one) => plainText(doc, one)).join(between);
  return {
    ...(contents.sides && { side: contents.sides[doc.side] }),
    relation: name,
    nuclearity: !satellite ? "NN" : parts[0] === satellite ? "SN" : "NS",
    edge: link.kind === "secondary" ? "secondary" : "primary",
    score: link.score?.toFixed(3),
    satellite_edus: satellite && numbersOf(satellite),
    nucleus_edus: range(nuclei[0].first, nuclei.at(-1).last),
    satellite: satellite && plainText(doc, satellite),
    nucleus: texts(nuclei, " | "),
    signals: signals
      .map((signal) => signalWords(doc, signal))
      .filter(Boolean)
      .join("; "),
    found: texts(found, "; "),
  };
}

function textRow({ doc, edu, found: [extent] }) {
  const { start, end } = around(doc, extent, { start: 0, end: doc.text.length });
  return {
    edu: edu.index + 1,
    before: plainText(doc, { start, end: extent.start }),
    found: plainText(doc, extent),
    after: plainText(doc, { start: extent.end, end }),
  };
}

function csvCell(value) {
  let text = String(value ?? "");
  if (FORMULA.test(text)) text = `'${text}`;
  if (text.length > LONGEST_CELL) text = `${text.slice(0, LONGEST_CELL - 1).toWellFormed()}…`;
  return `"${text.replaceAll('"', '""')}"`;
}

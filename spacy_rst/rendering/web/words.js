// Words as a search sees them, so that case, spacing and a treebank's tokens make no difference.

const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}ー\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}\p{sc=Tibt}]`;
const APOSTROPHE = "['’‘ʼ´＇]";
const SILENT = String.raw`[\xad\u200d\u2060]`; // such as a soft hyphen, which parts no word
const LETTER = String.raw`[[\p{L}\p{N}\p{M}${SILENT}]--${UNSPACED}--[ʼ]]`;
const NOT = `n ?${APOSTROPHE} ?t(?!${LETTER})`;
// English treebanks split these words, so they are split in every text, and in the query.
const FUSED = [
  "can(?=not$)|(?:gon|wan)(?=na$)|(?:got|out)(?=ta$)|(?:lem|gim)(?=me$)",
  "(?:do|does|did|is|are|was|were|has|have|had|could|would|should|ai|ca|wo)(?=nt$)",
];
const FIRST_HALF = new RegExp(`^(?:${FUSED.join("|")})`, "i");
// A word is a clitic, a run of letters, or any other single character with its accents.
const WORD = new RegExp(
  String.raw`${NOT}|${APOSTROPHE} ?(?:s|re|ve|ll|d|m)(?!${LETTER})|${LETTER}+?(?=${NOT}|(?!${LETTER}))|[^\s\p{Cf}]\p{M}*`,
  "giv",
);
const SPELLINGS = [
  [new RegExp(APOSTROPHE, "gv"), "'"],
  [/[“”„]/g, '"'],
  [/[‐‑]/g, "-"],
  [new RegExp(String.raw`${SILENT}| |(?<=[iI])\u0307`, "gv"), ""],
  [/ي/g, "ی"], // Persian is typed with the Arabic letters too
  [/ك/g, "ک"],
  [/(?<=.)[\u05b0-\u05bc\u05c1\u05c2\u0640\u064b-\u0652]/g, ""], // optional vowels, and tatweel
];
const knownKeys = new Map();

/** The one or two words that a written one stands for, each as its `key` and its `length`. */
function keysOf(written) {
  if (knownKeys.has(written)) return knownKeys.get(written);
  const half = written.match(FIRST_HALF)?.[0];
  const words = (half ? [half, written.slice(half.length)] : [written]).map((word) => {
    const plain = word.normalize(/^[\p{L}\p{Nd}]/u.test(word) ? "NFKC" : "NFC");
    const lower = plain.toLowerCase().toUpperCase().toLowerCase();
    const key = SPELLINGS.reduce((text, [from, to]) => text.replace(from, to), lower);
    return { key: key.normalize(), length: word.length };
  });
  knownKeys.set(written, words);
  return words;
}

/** A text's words, each with its `key`, `start` and `end`. The offsets count from `offset`. */
function wordsOf(text, offset = 0) {
  const words = [];
  for (const match of text.matchAll(WORD)) {
    let start = offset + match.index;
    for (const { key, length } of keysOf(match[0])) {
      if (key) words.push({ key, start, end: start + length });
      start += length;
    }
  }
  return words;
}

/** Each run of `words` that is the `phrase`. */
function runsMatching(words, phrase) {
  const runs = [];
  for (let at = 0; phrase.length && at < words.length; at++) {
    if (words[at].key !== phrase[0].key) continue;
    if (phrase.every(({ key }, step) => words[at + step]?.key === key))
      runs.push(words.slice(at, at + phrase.length));
  }
  return runs;
}

/** The extents at which a document has a phrase. Struck text is no part of what it says. */
function occurrences(doc, phrase) {
  const isCurrent = (word) => !runsIn(doc, word).some(isStruck);
  const hasStruck = doc.marks.some((mark) => mark.kind === "del");
  doc.words ??= hasStruck ? wordsOf(doc.text).filter(isCurrent) : wordsOf(doc.text);
  return runsMatching(doc.words, phrase).map((run) => ({
    start: run[0].start,
    end: run.at(-1).end,
  }));
}

// The search. A sentence is { about, words }: a Map of its id and metadata, and an object of columns for each word.

// Arabic and Hebrew vowel marks, Cyrillic stress, and the dot that İ leaves. Other accents tell words apart.
const MARKS = /[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0640\u064b-\u065f\u0670]|(?<=\p{sc=Cyrillic})\u0301|(?<=I)\u0307/gu;
const exact = (text) => text.normalize("NFC");
const caseless = (text) => exact(text).toLowerCase().toUpperCase();
const loose = (text) => caseless(text).replace(MARKS, "").replace(/[’‘ʼʻ`´′]/g, "'");

const items = (cell) => cell.split("|");
// nmod:poss is an nmod too.
const withSupertypes = (relation) => relation.split(":").map((_, k, parts) => parts.slice(0, k + 1).join(":"));
// PronType=Int,Rel is found by PronType and by PronType=Rel too.
const withParts = (feature) => {
  const [name, values = ""] = feature.split("=");
  return [feature, name, ...values.split(",").map((value) => `${name}=${value}`)];
};

// For each field, how values are compared, and the values that a cell has.
const FIELDS = {
  form: [exact, (cell) => [cell]],
  lemma: [exact, (cell) => [cell]],
  upos: [caseless, (cell) => [cell]],
  xpos: [exact, (cell) => [cell]],
  feats: [caseless, (cell) => items(cell).flatMap(withParts)],
  deprel: [caseless, withSupertypes],
  deps: [caseless, (cell) => items(cell).flatMap((arc) => withSupertypes(arc.replace(/^.*?:/, "")))],
  misc: [exact, (cell) => items(cell).flatMap(withParts)],
};
const WORD_FIELDS = Object.keys(FIELDS).flatMap((name) => [name, `head_${name}`]);

// Returns a test of a cell. Most cells recur, so it remembers its answers.
function cellTest(pattern, isLiteral, fold, valuesOf = (cell) => [cell]) {
  const parts = isLiteral || pattern === "*" ? [pattern] : pattern.split("*");
  const expression = new RegExp(`^${parts.map((part) => fold(part).replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")).join(".*")}$`);
  const answers = new Map();
  return (cell) => {
    if (!answers.has(cell)) answers.set(cell, !!cell && valuesOf(cell).some((value) => expression.test(fold(value))));
    return answers.get(cell);
  };
}

// A condition is { ofWord } or { ofSentence }. One that is still being typed, such as `lemma:`, is {}.
function readCondition(typed, names) {
  const text = typed.replace(/["“]([^"“”]+)["”]/g, "$1");
  const isLiteral = text !== typed && /["”]$/.test(typed);
  const name = names.find((name) => text.startsWith(`${name}:`));
  if (name === undefined) {
    const test = cellTest(text, isLiteral, loose);
    return { ofWord: (word) => test(word.form) || test(word.lemma) || test(word.token) };
  }
  const value = text.slice(name.length + 1);
  if (!value) return {};
  if (!WORD_FIELDS.includes(name)) {
    const test = cellTest(value, isLiteral, exact);
    return { ofSentence: ({ about }) => about.get(name)?.some(test) };
  }
  const column = name.replace("head_", "");
  const tests = (column === "feats" ? items(value) : [value]).map((part) => cellTest(part, isLiteral, ...FIELDS[column]));
  return { ofWord: (word, words) => tests.every((test) => test((column === name ? word : words[word.head - 1])?.[column])) };
}

// Lists of the conditions that & joins. The & of AT&T joins nothing.
function readQuery(query, names) {
  const terms = query.replace(/&(?=\w+:)/g, " & ").match(/(?:["“][^"“”]+["”]|\S)+/g) ?? [];
  const groups = [];
  terms.forEach((term, k) => {
    if (term === "&" && k) return;
    if (k < 2 || terms[k - 1] !== "&") groups.push([]);
    groups.at(-1).push(readCondition(term, names));
  });
  return groups;
}

// The longest come first, since a name of metadata may hold a colon.
function fieldNames(sentences) {
  const names = new Set([...WORD_FIELDS, ...sentences.flatMap(({ about }) => [...about.keys()])]);
  return [...names].sort((a, b) => b.length - a.length);
}

// A Map from each sentence that matches to the Set of its words that do.
function search(query, sentences) {
  const found = new Map(sentences.map((sentence) => [sentence, new Set()]));
  for (const group of readQuery(query, fieldNames(sentences))) {
    const [ofWord, ofSentence] = ["ofWord", "ofSentence"].map((kind) => group.flatMap((condition) => condition[kind] ?? []));
    for (const [sentence, hits] of found) {
      const { words } = sentence;
      const its = ofWord.length ? words.filter((word) => ofWord.every((test) => test(word, words))) : [];
      if ((ofWord.length && !its.length) || !ofSentence.every((test) => test(sentence))) found.delete(sentence);
      its.forEach((word) => hits.add(word));
    }
  }
  return found;
}

// What to say of a query that found nothing.
function adviceOn(query, sentences) {
  const names = fieldNames(sentences);
  const unknown = query.match(/(?<!\S)\p{L}\w+:/gu)?.find((start) => !names.some((name) => `${name}:`.startsWith(start)));
  if (unknown) return `There is no field “${unknown.slice(0, -1)}”.`;
  const others = ["upos", "xpos", "deprel", "feats"].map((name) => `${name}:${query.trim()}`);
  const better = others.find((other) => search(other, sentences).size);
  return better ? `Try ${better}` : "";
}

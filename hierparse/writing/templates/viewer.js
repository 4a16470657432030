// The search box, the tables and the explanations, for the export and for the service's page.
const $ = (selector, parent = document) => parent.querySelector(selector);
const all = (selector, parent = document) => [...parent.querySelectorAll(selector)];
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const HEADINGS = {
  id: "ID", form: "Word", lemma: "Lemma", upos: "UPOS", xpos: "XPOS", feats: "Features", head: "Head", deprel: "Relation",
  deps: "Enhanced", misc: "Other", confidence: "Arc confidence",
};
const LABELS = ".tree text:not(.word, .lemma), td button";

let sentences = [];
let total = ""; // the count of sentences, in words
let applied; // the query that the page shows
let place = 0; // which of the sentences that were found is in view
let explained; // the label whose meaning is shown

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

function readSentence(article, ofDocument) {
  const { columns, tokens } = JSON.parse(article.dataset.words);
  const names = Object.keys(columns);
  const words = columns.id.map((_, k) => Object.fromEntries(names.map((name) => [name, columns[name][k]])));
  for (const [first, last, token] of tokens) {
    words.slice(first - 1, last).forEach((word, k) => Object.assign(word, { token, continuesToken: k > 0 }));
  }
  const { lang, textContent: text } = $("p", article);
  const about = new Map(ofDocument).set("id", [$("bdi", article).textContent, ...ofDocument.get("id")]);
  about.set("language", [lang, ...(ofDocument.get("language") ?? [])]);
  return { article, names, words, text, about, hits: new Set() };
}

// Takes over the trees in <main>. `note` follows their count.
function showTrees(note = "") {
  sentences = all("section").flatMap((section) => {
    const about = new Map([["id", all("h2", section).map((heading) => heading.textContent)]]);
    for (const { textContent: key, nextElementSibling: value } of all("dt", section)) {
      about.set(key === "id" || WORD_FIELDS.includes(key) ? `meta::${key}` : key, [value.textContent]);
    }
    return all("article", section).map((article) => readSentence(article, about));
  });
  total = counted(sentences.length, "sentence") + note;
  $("#legend").hidden = !$("main path.wrong");
  all("details[open]").forEach(fillTable);
  applied = undefined;
  applyControls();
}

function applyControls() {
  $("main").classList.toggle("fitted", $("#fit").checked);
  const query = $("#search").value.trim();
  if (query === applied) return;
  applied = query;
  const found = search(query, sentences);
  let words = 0;
  for (const sentence of sentences) {
    const hits = found.get(sentence) ?? new Set();
    const needsMarking = hits.size || sentence.hits.size;
    sentence.article.hidden = !found.has(sentence);
    sentence.hits = hits;
    words += hits.size;
    if (needsMarking) markHits(sentence);
  }
  for (const section of all("section")) section.hidden = !$("article:not([hidden])", section);
  const advice = query && !found.size ? adviceOn(query, sentences) : "";
  const result = `${found.size.toLocaleString("en")} of ${total}${words ? `, ${counted(words, "word")}` : ""}`;
  $("#count").textContent = query ? `${result}${advice && ". "}${advice}` : total;
  // Measuring every tree would take seconds, so each is scrolled when it comes near the window.
  nearWindow.disconnect();
  for (const [{ article }, hits] of found) if (hits.size) nearWindow.observe(article);
  if (query) goTo(0, "nearest");
}

// A word of a multiword token marks the whole token.
function markHits({ article, words, text, hits }) {
  const spans = new Set();
  let span = [0, 0];
  let end = 0;
  for (const word of words) {
    if (!word.continuesToken) {
      const form = word.token ?? word.form;
      const start = text.indexOf(form, end);
      span = start < 0 ? null : [start, (end = start + form.length)];
    }
    if (span && hits.has(word)) spans.add(span);
  }
  end = 0;
  const parts = [...spans].flatMap(([start, stop]) => [text.slice(end, start), element("mark", {}, text.slice(start, (end = stop)))]);
  $("p", article).replaceChildren(...parts, text.slice(end));
  for (const selector of ["g", "tbody tr"]) {
    all(selector, article).forEach((shown, k) => shown.classList.toggle("found", hits.has(words[k])));
  }
}

const nearWindow = new IntersectionObserver((entries) => {
  for (const { target: article } of entries.filter((entry) => entry.isIntersecting)) {
    nearWindow.unobserve(article);
    const [frame, hit] = [".scroll", "g.found"].map((selector) => $(selector, article)?.getBoundingClientRect());
    if (!hit || (frame.left <= hit.left && hit.right <= frame.right)) continue;
    $(".scroll", article).scrollLeft += (hit.left + hit.right - frame.left - frame.right) / 2;
  }
});

function goTo(number, block) {
  const shown = all("article:not([hidden])");
  if (!shown.length) return;
  place = (number + shown.length) % shown.length;
  shown[place].style.scrollMarginTop = `${$("header").offsetHeight}px`;
  shown[place].scrollIntoView({ block });
  $("g.found", shown[place])?.scrollIntoView({ block: "nearest", inline: "center" }); // below a tall tree
}

function fillTable(details) {
  const sentence = sentences.find(({ article }) => article === details.parentNode);
  if (!sentence || $("table", details)) return;
  const { article, names, words, hits } = sentence;
  const heading = (name) => HEADINGS[name] ?? name.replace(/(.*)_/, (_, column) => `${HEADINGS[column] ?? column} `);
  const cell = (name, value) => {
    if (value === "") return element("td");
    if (name.includes("confidence")) {
      return element("td", { className: value < $("#legend").dataset.doubtful ? "doubtful" : "" }, `${Math.round(100 * value)}%`);
    }
    if (!(name in EXPLAINERS)) return element("td", {}, element("bdi", { lang: $("p", article).lang }, value));
    return element("td", {}, ...(name === "xpos" ? [value] : items(value)).map((label) => element("button", { name }, label)));
  };
  const head = element("tr", {}, ...names.map((name) => element("th", { scope: "col" }, heading(name))));
  const rows = words.map((word) => element("tr", { className: hits.has(word) ? "found" : "" }, ...names.map((name) => cell(name, word[name]))));
  const table = element("table", {}, element("thead", {}, head), element("tbody", {}, ...rows));
  details.append(element("div", { className: "scroll" }, table));
}

// Shows the meaning of a label above it, where that hides no word. Anything else hides the explanation.
function explain(label) {
  const box = $("#explanation");
  explained?.removeAttribute("aria-describedby");
  explained = label?.matches?.(LABELS) ? label : null;
  box.hidden = !explained;
  if (box.hidden) return;
  const column = label.name ?? (label.matches(".label") ? "deprel" : label.matches(".feature") ? "feats" : "upos");
  const meaning = EXPLAINERS[column](label.textContent, $("p", label.closest("article")).lang);
  box.replaceChildren(element("b", {}, label.textContent), " ", meaning);
  label.setAttribute("aria-describedby", box.id);
  const { left, top, bottom } = label.getBoundingClientRect();
  box.style.left = `${scrollX + Math.max(8, Math.min(left, document.documentElement.clientWidth - box.offsetWidth - 8))}px`;
  box.style.top = `${scrollY + (top > box.offsetHeight + 6 ? top - box.offsetHeight - 6 : bottom + 6)}px`;
}

for (const kind of ["pointermove", "click", "focusin"]) addEventListener(kind, ({ target }) => explain(target));
addEventListener("keydown", ({ key }) => key === "Escape" && explain(null));
addEventListener("toggle", ({ target }) => fillTable(target), true);
$("header").addEventListener("input", applyControls);
$("#search").addEventListener("keydown", ({ key, shiftKey }) => key === "Enter" && goTo(place + (shiftKey ? -1 : 1), "start"));
// After Back, the browser fills in the controls just after this event, and sends no other.
addEventListener("pageshow", () => setTimeout(applyControls));
showTrees();

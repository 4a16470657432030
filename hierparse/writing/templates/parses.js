// A sentence is shown if each term is a word, lemma or label of it, or is part of its text or metadata.
const search = document.getElementById("search");
const count = document.getElementById("count");
const total = count.textContent;
const folded = (text) => text.normalize("NFC").toLowerCase();
const textOf = (parent, selector) => [...parent.querySelectorAll(selector)].map((e) => folded(e.textContent));
let sections;

function readPage() {
  return [...document.querySelectorAll("section")].map((section) => ({
    section,
    about: textOf(section, "h2, dd").join(" "),
    sentences: [...section.querySelectorAll("article")].map((article) => ({
      article,
      text: textOf(article, "p")[0],
      words: [...article.querySelectorAll("g")].map((word) => ({
        word,
        values: [...textOf(word, "text"), folded(word.dataset.relation)],
      })),
    })),
  }));
}

search.addEventListener("input", () => {
  sections ??= readPage();
  const terms = folded(search.value).split(/\s+/).filter(Boolean);
  const all = sections.flatMap((s) => s.sentences).flatMap((s) => s.words);
  // Where a term is a whole word, "man" must not find "woman".
  const whole = terms.filter((term) => all.some(({ values }) => values.includes(term)));
  let shown = 0;
  for (const { section, about, sentences } of sections) {
    const before = shown;
    for (const { article, text, words } of sentences) {
      const has = (term) =>
        whole.includes(term)
          ? words.some(({ values }) => values.includes(term)) || about.split(/[^\p{L}\p{M}\p{N}]+/u).includes(term)
          : text.includes(term) || about.includes(term);
      article.hidden = !terms.every(has);
      if (article.hidden) continue;
      shown += 1;
      for (const { word, values } of words) {
        const isFound = (term) => values.includes(term) || (!whole.includes(term) && values[1].includes(term));
        word.classList.toggle("found", terms.some(isFound));
      }
    }
    section.hidden = shown === before;
  }
  count.textContent = terms.length ? `${shown} of ${total}` : total;
});

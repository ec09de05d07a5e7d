// Searches the passages that scripts/book/search.py lists in PAGES.
// Stemmer and stopwords are Sphinx's own, from language_data.js.

const MOST_SHOWN = 40;
const WORDS_SHOWN = 45;
// An item and its number are one term, so that "Lemma 2" does not find any lemma near any 2.
const ITEM = /\b(lemma|theorem|table|corollary|assumption|equation|exercise|linimed)s?[ -]?(?=\d)/g;
const stemmer = new Stemmer();

// Case, accents and endings are dropped. A number keeps its decimals, and "L4.series" is two terms.
function terms(text) {
  const plain = text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const joined = plain.replace(ITEM, "$1").replace(/(\d)(,|\{,\})(?=\d{3})/g, "$1");
  return (joined.match(/\d+(\.\d+)?|\p{L}+\d*/gu) ?? []).map((word) => stemmer.stemWord(word));
}

// "(17)" and "eq. 17" are equation 17. Small words count only if there are no others.
function sought(query) {
  const all = terms(query.replace(/(?:\beq\w*\.?\s*\(?|\()(\d+)\b\)?/gi, " equation $1"));
  const small = terms([...stopwords, "how do i what which"].join(" "));
  const telling = all.filter((term) => !small.includes(term));
  return telling.length ? telling : all;
}

// A word matches the start of a longer one. A number has to be whole: Lemma 1 is not Lemma 10.
const matches = (term, wanted) => (/\d/.test(wanted) ? term === wanted : term.startsWith(wanted));
const holds = (held, wanted) => held.some((term) => matches(term, wanted));

function score(passage, next, pageTitle, wanted) {
  const anchors = passage.anchors.map((anchor) => terms(anchor).join(" "));
  if (anchors.includes(wanted.join(" "))) return 100;
  if (wanted.some((term) => /\d/.test(term) && anchors.includes(term))) return 50;
  const own = terms(passage.text);
  const around = passage.isTitle ? [...pageTitle, ...terms(next?.text ?? "")] : pageTitle;
  const share = (held) => wanted.filter((term) => holds(held, term)).length / wanted.length;
  if (share(own) === 0 || share([...own, ...around]) < 1) return 0;
  const isPhrase = ` ${own.join(" ")}`.includes(` ${wanted.join(" ")}`);
  return share(own) * (passage.isTitle ? 20 : 5) + 4 * share(pageTitle) + 3 * isPhrase;
}

function hits(wanted) {
  const found = PAGES.flatMap((page) => {
    const { passages } = page;
    const title = terms(passages[0].text);
    const here = passages
      .map((passage, i) => ({ page, passage, score: score(passage, passages[i + 1], title, wanted) }))
      .filter((hit) => hit.score > 0);
    // Among equals, a page that dwells on the matter comes before one that mentions it.
    const dwelling = here.length / (here.length + passages.length);
    return here.map((hit) => ({ ...hit, score: hit.score + dwelling }));
  });
  return found.sort((a, b) => b.score - a.score);
}

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

// The words around the first match. A formula counts as one word, so that it is never cut.
function excerpt(text, wanted = []) {
  const words = text.match(/\\\(.*?\\\) ?|(?:(?!\\\()\S)+ ?/g) ?? [];
  const isWanted = (word) => wanted.some((term) => holds(terms(word), term));
  const start = words.length > WORDS_SHOWN ? Math.max(words.findIndex(isWanted) - 12, 0) : 0;
  const shown = words.slice(start, start + WORDS_SHOWN).flatMap((word) => {
    const space = word.endsWith(" ") ? " " : "";
    if (word.startsWith("\\(")) return [element("span", { className: "math" }, word), space];
    return isWanted(word) ? [element("mark", {}, word.trim()), space] : [word];
  });
  return [start > 0 ? "… " : "", ...shown, start + WORDS_SHOWN < words.length ? "…" : ""];
}

function result({ page, passage }, wanted) {
  const href = `${page.address}#${passage.anchors[0]}`;
  const next = page.passages[page.passages.indexOf(passage) + 1];
  const [title, text] = passage.isTitle ? [passage, next] : [page.passages[0], passage];
  const link = element("a", { href }, ...excerpt(title.text));
  const where = title === page.passages[0] ? [] : [" · ", ...excerpt(page.passages[0].text)];
  return element("li", {}, link, ...where, element("p", {}, ...excerpt(text?.text ?? "", wanted)));
}

function summary(query, count) {
  if (!query) return "Try a word, a number such as 1.09, or an item such as Table 7 or (17).";
  if (count === 0) return `Nothing in the book matches “${query}”.`;
  if (count > MOST_SHOWN) return `The best ${MOST_SHOWN} of ${count} passages.`;
  return count === 1 ? "One passage." : `${count} passages.`;
}

const query = (new URLSearchParams(location.search).get("q") ?? "").trim();
const wanted = sought(query);
const found = wanted.length ? hits(wanted) : [];
document.querySelector(".bd-search-container input").value = query;
document.getElementById("search-summary").textContent = summary(query, found.length);
const results = found.slice(0, MOST_SHOWN).map((hit) => result(hit, wanted));
document.getElementById("search-results").append(...results);

// Sphinx's search, which takes these two in place of its own.

// Examples write tx.apply for threex8.apply.
var splitQuery = (query) =>
  query
    .replace(/\btx\./gi, "threex8.")
    .split(/[^\p{Letter}\p{Number}_]+/u)
    .filter((term) => term);

var Scorer = {
  // An entry of exactly that name comes first, and of several the one nearest to the top level.
  // The rules follow it, if they have the word.
  score: ([page, title, , , score, , kind]) => {
    if (kind !== "object") return score + (page === "rules" ? 50 : 0);
    const query = new URLSearchParams(location.search).get("q");
    const name = `.${splitQuery(query).join(".")}`;
    const isNamed = `.${title}`.toLowerCase().endsWith(name.toLowerCase());
    const hasSameCase = `.${title}`.endsWith(name);
    return score + (isNamed ? 100 - title.split(".").length : 0) + (hasSameCase ? 10 : 0);
  },
  // Sphinx's own weights.
  objNameMatch: 11,
  objPartialMatch: 6,
  objPrio: { 0: 15, 1: 5, 2: -5 },
  objPrioDefault: 0,
  title: 15,
  partialTitle: 7,
  term: 5,
  partialTerm: 2,
};

// Finding and sorting fills.

const ANY_LETTER = ".";

/** Text without case or accents. */
const fold = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toUpperCase();

/** Whether a word starts with a folded term. It goes cell by cell, so a dot can be a digraph. */
function startsWithTerm(word, term) {
  let rest = term;
  for (const letter of (word.folded ??= word.letters.map(fold))) {
    if (letter.startsWith(rest)) return true;
    if (rest.startsWith(ANY_LETTER)) rest = rest.slice(1);
    else if (rest.startsWith(letter)) rest = rest.slice(letter.length);
    else return false;
  }
  return rest === "";
}

/** What was typed in the search box. A fill matches if each term starts one of its words. */
class Query {
  #tests;

  constructor(text) {
    const terms = fold(text).split(/[\s,]+/);
    this.#tests = terms.filter(Boolean).map((term) => {
      const verdicts = new Map();
      return (word) => {
        if (!verdicts.has(word)) verdicts.set(word, startsWithTerm(word, term));
        return verdicts.get(word);
      };
    });
  }

  matches(fill) {
    return this.#tests.every((test) => fill.words.some(test));
  }

  /** The cells of the words that match. */
  cellsIn(fill) {
    const isMatch = (_, slot) => this.#tests.some((test) => test(fill.words[slot]));
    return new Set(fill.problem.slots.filter(isMatch).flat());
  }
}

const collator = new Intl.Collator();
const byCommonness = (a, b) => a.rarest.rank - b.rarest.rank || a.rankSum - b.rankSum;

const ORDERS = {
  listed: (a, b) => a.number - b.number,
  commonest: byCommonness,
  rarest: (a, b) => byCommonness(b, a),
  alphabetical: (a, b) => collator.compare(a.text, b.text),
};

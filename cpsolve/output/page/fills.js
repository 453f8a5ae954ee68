// The fills, built from the data that contents.py writes.

/** A key for some letters, which keeps two cells from passing as one digraph. */
const keyOf = (letters) => letters.join(" ");

/** What the fills of one grid and lexicon share. */
class Problem {
  #ranks;
  #words = new Map();

  constructor({ rows, slots, mirrors, capitals, isRightToLeft, ranks, isPlayable, wordsDown }) {
    Object.assign(this, { rows, slots, mirrors, isRightToLeft, isPlayable });
    this.width = Math.max(...rows.map((row) => row.length));
    this.capitals = new Map(capitals);
    this.wordsDown = new Set(wordsDown.map((word) => keyOf(Array.from(word))));
    this.#ranks = new Map(ranks);
  }

  /** The word in a slot. Fills share these objects, so a search tests each word only once. */
  word(slot, letters) {
    let text = "";
    for (const cell of slot) text += letters[cell];
    let word = this.#words.get(text);
    if (!word) {
      // A given word, or one from a slot's own list, has no rank and never counts as rare.
      word = { text, letters: slot.map((cell) => letters[cell]), rank: this.#ranks.get(text) ?? 0 };
      this.#words.set(text, word);
    }
    return word;
  }
}

class Fill {
  constructor(number, problem, letters) {
    this.number = number;
    this.problem = problem;
    this.letters = letters;
    this.text = letters.join("");
    this.words = problem.slots.map((slot) => problem.word(slot, letters));
    this.rarest = this.words.reduce((rarest, word) => (word.rank > rarest.rank ? word : rarest));
    this.rankSum = this.words.reduce((sum, word) => sum + word.rank, 0);
    this.isSymmetric = problem.mirrors?.every((mirror, cell) => letters[mirror] === letters[cell]);
  }

  /** The letters of each row, with null for a block. */
  get rows() {
    return this.problem.rows.map((row) => row.map((cell) => this.letters[cell] ?? null));
  }
}

function readFills(json) {
  const data = JSON.parse(json);
  const problems = data.problems.map((problem) => new Problem(problem));
  return data.fills.map(
    ([problem, letters], index) => new Fill(index + 1, problems[problem], Array.from(letters)),
  );
}

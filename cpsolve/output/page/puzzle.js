// The rules of the game, with nothing of how it looks.

// Some fills read as words in every order, so the hunt for an unsolved one has to end.
const SHUFFLE_ATTEMPTS = 500;

const randomBelow = (bound) => Math.floor(Math.random() * bound);

/** Every run of two or more letters down some rows. */
function runsDown(rows) {
  const runs = [];
  for (let column = 0; column < rows[0].length; column++) {
    let top = 0;
    for (let end = 0; end <= rows.length; end++) {
      if (rows[end]?.[column]) continue;
      const letters = rows.slice(top, end).map((row) => row[column]);
      if (letters.length > 1) runs.push({ column, top, letters });
      top = end + 1;
    }
  }
  return runs;
}

class Puzzle {
  #answer;
  #ownWords;

  /** Without a `position` to take up, it is shuffled. */
  constructor(fill, position) {
    this.fill = fill;
    this.#answer = fill.rows;
    // A slot with a list of its own may hold a word that the lexicon lacks.
    this.#ownWords = new Set(runsDown(this.#answer).map((run) => keyOf(run.letters)));
    if (position) {
      const { order, ...rest } = position;
      Object.assign(this, rest, { rows: order.map((row) => this.#answer[row]) });
    } else {
      this.moves = 0;
      this.isRevealed = false;
      this.isTrivial = !this.#shuffle();
    }
  }

  /** How the game stands, as plain data. */
  get position() {
    const { rows, moves, isRevealed, isTrivial } = this;
    return { order: rows.map((row) => this.#answer.indexOf(row)), moves, isRevealed, isTrivial };
  }

  /** The runs down the rows as they stand, each with whether it is a word. */
  get runs() {
    const isWord = (key) => this.fill.problem.wordsDown.has(key) || this.#ownWords.has(key);
    return runsDown(this.rows).map((run) => ({ ...run, isWord: isWord(keyOf(run.letters)) }));
  }

  get isSolved() {
    const { runs } = this;
    return runs.length > 0 && runs.every((run) => run.isWord);
  }

  get isAsListed() {
    return this.rows.every((row, place) => keyOf(row) === keyOf(this.#answer[place]));
  }

  move(from, to) {
    this.rows.splice(to, 0, ...this.rows.splice(from, 1));
    this.moves++;
  }

  swap(first, second) {
    [this.rows[first], this.rows[second]] = [this.rows[second], this.rows[first]];
    this.moves++;
  }

  reveal() {
    this.rows = [...this.#answer];
    this.isRevealed = true;
  }

  /** Looks for an order that is not solved, and says whether it found one. */
  #shuffle() {
    for (let attempt = 0; attempt < SHUFFLE_ATTEMPTS; attempt++) {
      const left = [...this.#answer];
      this.rows = this.#answer.map(() => left.splice(randomBelow(left.length), 1)[0]);
      if (!this.isSolved) return true;
    }
    return false;
  }
}

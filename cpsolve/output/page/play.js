// The dialog in which a fill is played. The address names the fill, so a puzzle can be linked to.

class Game {
  #dialog = byId("game");
  #fills;
  #candidates;
  #puzzle;
  #board;

  /** `candidates` gives the fills from which a random one is drawn. */
  constructor(fills, candidates) {
    this.#fills = fills;
    this.#candidates = candidates;
    byId("close").onclick = () => this.#dialog.close();
    byId("shuffle").onclick = () => this.play(this.#puzzle.fill);
    byId("reveal").onclick = () => this.#reveal();
    byId("another").onclick = () => this.playRandom();
    this.#dialog.onclose = () => {
      if (!this.#dialog.open) history.replaceState(null, "", location.href.split("#")[0]);
    };
    addEventListener("hashchange", () => this.playLinked());
  }

  play(fill) {
    this.#puzzle = new Puzzle(fill);
    this.#board = new Board(byId("board"), this.#puzzle, () => this.#showProgress());
    shapeFor(this.#dialog, fill.problem);
    byId("game-title").textContent = `Puzzle ${formatNumber(fill.number)}`;
    history.replaceState(null, "", `#play-${fill.number}`);
    if (!this.#dialog.open) this.#dialog.showModal();
    byId("another").hidden = this.#others().length === 0;
    this.#showProgress();
    this.#board.focus();
  }

  playRandom() {
    const others = this.#others();
    this.play(others[randomBelow(others.length)]);
  }

  playLinked() {
    const fill = this.#fills[location.hash.match(/^#play-(\d+)$/)?.[1] - 1];
    if (fill?.problem.isPlayable) this.play(fill);
  }

  #others() {
    const current = this.#dialog.open && this.#puzzle.fill;
    return this.#candidates().filter((fill) => fill.problem.isPlayable && fill !== current);
  }

  #reveal() {
    this.#board.rearrange(() => this.#puzzle.reveal());
    this.#board.focus(); // the button that had the focus is now disabled
  }

  #showProgress() {
    const { runs, isSolved, fill } = this.#puzzle;
    const ticks = Array.from({ length: fill.problem.width }, (_, column) => {
      const own = runs.filter((run) => run.column === column);
      return own.length > 0 && own.every((run) => run.isWord) ? "✓" : "";
    });
    byId("ticks").replaceChildren(...ticks.map((tick) => element("span", "", tick)));
    byId("progress").textContent = describeProgress(this.#puzzle);
    byId("reveal").disabled = isSolved;
    this.#dialog.classList.toggle("solved", isSolved);
  }
}

function describeProgress(puzzle) {
  if (puzzle.isTrivial) return "Any order of these rows works, so there is nothing to solve.";
  if (puzzle.isRevealed) return "Here is the answer.";
  if (puzzle.isSolved) {
    const surprise = puzzle.isAsListed ? "" : ", in an order of your own";
    return `Solved in ${counted(puzzle.moves, "move")}${surprise}!`;
  }
  const { runs } = puzzle;
  const words = runs.filter((run) => run.isWord).length;
  return `${words} of ${counted(runs.length, "word")} down · ${counted(puzzle.moves, "move")}`;
}

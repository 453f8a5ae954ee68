// The list of fills, and the start of the page. Cards are drawn only as they are scrolled to.

const CELLS_PER_BATCH = 600;

function drawPicture(fill, highlighted) {
  const { problem, rows } = fill;
  const picture = element("div", "picture");
  problem.rows.forEach((cells, row) => {
    const tiles = cells.map((cell, column) => {
      const tile = drawTile(rows[row][column], problem);
      tile.classList.toggle("match", highlighted.has(cell));
      tile.classList.toggle("axis", Boolean(fill.isSymmetric) && row === column);
      return tile;
    });
    picture.append(element("div", "row", ...tiles));
  });
  picture.setAttribute("role", "img");
  picture.setAttribute("aria-label", rows.map(spoken).join(", "));
  shapeFor(picture, problem);
  return picture;
}

function drawCard(fill, query, game) {
  const heading = element("header", "", element("span", "number", formatNumber(fill.number)));
  if (fill.isSymmetric) heading.append(element("span", "badge", "symmetric"));
  const footer = element("footer");
  const { text, rank } = fill.rarest;
  if (rank > 0) {
    const word = element("span", "", "rarest ", element("bdi", "", text));
    footer.append(element("p", "rarest", word, ` rank ${formatNumber(rank)}`));
  }
  if (fill.problem.isPlayable) {
    const button = element("button", "play", "Play");
    button.setAttribute("aria-label", `Play puzzle ${fill.number}`);
    button.onclick = () => game.play(fill);
    footer.append(button);
  }
  return element("li", "card", heading, drawPicture(fill, query.cellsIn(fill)), footer);
}

class Browser {
  #fills;
  #sorted;
  #matching;
  #query;
  #game;
  #nearEnd = new IntersectionObserver(
    (entries) => entries.at(-1).isIntersecting && this.#drawMore(),
    { rootMargin: "600px" },
  );

  constructor(fills) {
    this.#fills = fills;
    this.#game = new Game(fills, () => this.#matching);
    const symmetric = fills.filter((fill) => fill.isSymmetric).length;
    byId("symmetric-filter").hidden = symmetric === 0 || symmetric === fills.length;
    byId("order").onchange = () => this.#sort();
    byId("search").oninput = byId("only-symmetric").onchange = () => this.#filter();
    byId("more").onclick = () => this.#drawMore();
    byId("play-random").onclick = () => this.#game.playRandom();
    byId("play-random").hidden = !fills.some((fill) => fill.problem.isPlayable);
    const widest = fills.reduce((width, fill) => Math.max(width, fill.problem.width), 0);
    byId("cards").style.setProperty("--columns", widest);
    byId("browser").hidden = false;
    this.#sort();
    this.#game.playLinked();
  }

  #sort() {
    this.#sorted = [...this.#fills].sort(ORDERS[byId("order").value]);
    this.#filter();
  }

  #filter() {
    const onlySymmetric = byId("only-symmetric").checked;
    this.#query = new Query(byId("search").value);
    this.#matching = this.#sorted.filter(
      (fill) => (fill.isSymmetric || !onlySymmetric) && this.#query.matches(fill),
    );
    byId("matches").textContent = describeMatches(this.#matching.length, this.#fills.length);
    byId("play-random").disabled = !this.#matching.some((fill) => fill.problem.isPlayable);
    byId("cards").replaceChildren();
    scrollTo(0, Math.min(scrollY, byId("browser").offsetTop));
    this.#drawMore();
  }

  #drawMore() {
    const cards = byId("cards");
    let next = cards.childElementCount;
    for (let cells = 0; cells < CELLS_PER_BATCH && next < this.#matching.length; next++) {
      cards.append(drawCard(this.#matching[next], this.#query, this.#game));
      cells += this.#matching[next].letters.length;
    }
    byId("more").hidden = next === this.#matching.length;
    // Observing afresh reports again if one batch did not fill the screen.
    this.#nearEnd.disconnect();
    this.#nearEnd.observe(byId("more"));
  }
}

function describeMatches(matching, all) {
  if (matching === 0) return "No fill matches.";
  const share = matching === all ? "" : `${formatNumber(matching)} of `;
  return share + counted(all, "fill");
}

const fills = readFills(byId("data").textContent);
if (fills.length > 0) new Browser(fills);

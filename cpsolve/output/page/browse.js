// The list of fills. Cards are drawn only as they are scrolled to.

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
    const word = element("span", "", "rarest ", element("bdi", "", asWritten(text)));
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

const FIRST_VIEW = { search: "", order: "listed", wholeWords: false, onlySymmetric: false };

class Browser {
  /** The search, sort and filters that the cards follow. */
  view;
  matching;
  #fills;
  #game;
  #sorted;
  #query;
  #drawnBeforePrinting = null;
  #nearEnd = new IntersectionObserver(
    (entries) => entries.at(-1).isIntersecting && this.#drawMore(),
    { rootMargin: "600px" },
  );

  constructor(fills, game, onChange) {
    this.#fills = fills;
    this.#game = game;
    const symmetric = fills.filter((fill) => fill.isSymmetric).length;
    byId("symmetric-filter").hidden = symmetric === 0 || symmetric === fills.length;
    byId("browser").oninput = byId("browser").onchange = () => {
      this.show({
        search: byId("search").value,
        order: byId("order").value,
        wholeWords: byId("whole-words").checked,
        onlySymmetric: byId("only-symmetric").checked,
      });
      onChange();
    };
    byId("more").onclick = () => this.#drawMore();
    byId("play-random").onclick = () => game.playRandom();
    byId("play-random").hidden = !fills.some((fill) => fill.problem.isPlayable);
    const widest = fills.reduce((width, fill) => Math.max(width, fill.problem.width), 0);
    byId("cards").style.setProperty("--columns", widest);
    byId("browser").hidden = fills.length === 0;
    addEventListener("beforeprint", () => this.#setPrinting(true));
    addEventListener("afterprint", () => this.#setPrinting(false));
  }

  /** Sets the controls and the cards together, so that they never disagree. */
  show(wanted) {
    // The view may come from an earlier page at this address, which had the filter.
    const onlySymmetric = wanted.onlySymmetric && !byId("symmetric-filter").hidden;
    const [old, view] = [this.view, { ...wanted, onlySymmetric }];
    this.view = view;
    if (byId("search").value !== view.search) byId("search").value = view.search;
    byId("order").value = view.order;
    byId("whole-words").checked = view.wholeWords;
    byId("only-symmetric").checked = onlySymmetric;
    if (view.order !== old?.order) this.#sorted = [...this.#fills].sort(ORDERS[view.order]);
    if (Object.keys(view).some((key) => view[key] !== old?.[key])) this.#filter();
  }

  /** The place of the first card in sight. Unlike a height, it survives drawing the cards again. */
  get topCard() {
    const cards = [...byId("cards").children];
    return Math.max(cards.findIndex((card) => card.getBoundingClientRect().top >= 0), 0);
  }

  set topCard(place) {
    const cards = byId("cards");
    while (cards.childElementCount < Math.min(place + 1, this.matching.length)) this.#drawMore();
    this.#drawMore(); // so that there is room to scroll it to the top
    cards.children[place]?.scrollIntoView();
  }

  #filter() {
    const { search, wholeWords, onlySymmetric } = this.view;
    this.#query = new Query(search, wholeWords);
    this.matching = this.#sorted.filter(
      (fill) => (fill.isSymmetric || !onlySymmetric) && this.#query.matches(fill),
    );
    byId("matches").textContent = describeMatches(this.matching.length, this.#fills.length);
    byId("play-random").disabled = !this.matching.some((fill) => fill.problem.isPlayable);
    byId("cards").replaceChildren();
    scrollTo(0, Math.min(scrollY, byId("browser").offsetTop));
    this.#drawMore();
  }

  #drawMore(mostCells = CELLS_PER_BATCH) {
    const cards = byId("cards");
    let next = cards.childElementCount;
    for (let cells = 0; cells < mostCells && next < this.matching.length; next++) {
      cards.append(drawCard(this.matching[next], this.#query, this.#game));
      cells += this.matching[next].letters.length;
    }
    byId("more").hidden = next === this.matching.length;
    // Observing afresh reports again if one batch did not fill the screen.
    this.#nearEnd.disconnect();
    this.#nearEnd.observe(byId("more"));
  }

  /** Paper cannot be scrolled, so it needs every card. An open puzzle is printed alone. */
  #setPrinting(isPrinting) {
    const cards = byId("cards");
    if (isPrinting && !this.#game.puzzle) {
      this.#drawnBeforePrinting ??= cards.childElementCount;
      this.#drawMore(Infinity);
    } else if (!isPrinting && this.#drawnBeforePrinting !== null) {
      [...cards.children].slice(this.#drawnBeforePrinting).forEach((card) => card.remove());
      this.#drawnBeforePrinting = null;
      this.#drawMore(0);
    }
  }
}

function describeMatches(matching, all) {
  if (matching === 0) return "No fill matches.";
  const share = matching === all ? "" : `${formatNumber(matching)} of `;
  return share + counted(all, "fill");
}

// The list of fills. Cards are drawn only as they are scrolled to.

const CELLS_PER_BATCH = 600;

function drawAnswer(fill, highlighted) {
  const { problem, rows } = fill;
  const tiles = rows.map((row) => drawTiles(row, problem));
  problem.rows.forEach((cells, row) =>
    cells.forEach((cell, column) => {
      const { classList } = tiles[row][column];
      classList.toggle("match", highlighted.has(cell));
      classList.toggle("axis", Boolean(fill.isSymmetric) && row === column);
    }),
  );
  return drawPicture(tiles, problem, rows.map(spoken).join(", "));
}

function drawCard(fill, query, game) {
  const heading = element("header", "", element("span", "number", formatNumber(fill.number)));
  const isShown = !fill.isHidden;
  if (isShown && fill.isSymmetric) heading.append(element("span", "badge", "symmetric"));
  const footer = element("footer");
  const { text, rank } = fill.rarest;
  if (isShown && rank > 0) {
    const word = element("span", "", "rarest ", element("bdi", "", asWritten(text)));
    footer.append(element("p", "rarest", word, ` rank ${formatNumber(rank)}`));
  }
  if (fill.problem.isPlayable) {
    const button = element("button", "play", "Play");
    button.setAttribute("aria-label", `Play puzzle ${fill.number}`);
    button.onclick = () => game.play(fill);
    footer.append(button);
  }
  const picture = isShown ? drawAnswer(fill, query.cellsIn(fill)) : drawEmptyGrid(fill.problem);
  return element("li", "card", heading, picture, footer);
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
  // Cards out of sight take the first one's height, so that the list does not jump as it scrolls.
  #firstCardSize = new ResizeObserver(([{ contentRect }]) =>
    byId("cards").style.setProperty("--card-height", `${contentRect.height}px`),
  );

  constructor(fills, game, onChange) {
    this.#fills = fills;
    this.#game = game;
    const symmetric = fills.filter((fill) => fill.isSymmetric).length;
    byId("symmetric-filter").hidden = symmetric === 0 || symmetric === fills.length;
    if (DATA.hidesAnswers) {
      for (const id of ["order", "whole-words-filter", "symmetric-filter"]) byId(id).hidden = true;
      byId("search").placeholder = byId("search").ariaLabel = "Search by number";
    }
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
    // The view may come from an earlier page at this address, which had more controls.
    const order = byId("order").hidden ? FIRST_VIEW.order : wanted.order;
    const onlySymmetric = wanted.onlySymmetric && !byId("symmetric-filter").hidden;
    const [old, view] = [this.view, { ...wanted, order, onlySymmetric }];
    this.view = view;
    if (byId("search").value !== view.search) byId("search").value = view.search;
    byId("order").value = view.order;
    byId("whole-words").checked = view.wholeWords;
    byId("only-symmetric").checked = onlySymmetric;
    if (view.order !== old?.order) this.#sorted = [...this.#fills].sort(ORDERS[view.order]);
    if (Object.keys(view).some((key) => view[key] !== old?.[key])) this.#filter();
  }

  showAnswer(fill) {
    fill.isHidden = false;
    const card = byId("cards").children[this.matching.indexOf(fill)];
    // The button stays, as the focus returns to it when the game closes.
    card?.querySelector(".picture").replaceWith(drawAnswer(fill, new Set()));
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
    byId("terms").textContent = describeView(this.view);
    byId("matches").textContent = describeMatches(this.matching.length, this.#fills.length);
    byId("play-random").disabled = !this.matching.some((fill) => fill.problem.isPlayable);
    byId("cards").replaceChildren();
    scrollTo(0, Math.min(scrollY, byId("browser").offsetTop));
    this.#drawMore();
    this.#firstCardSize.disconnect();
    if (this.matching.length) this.#firstCardSize.observe(byId("cards").firstElementChild);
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

/** For paper, which has no controls to tell it. */
function describeView({ search, order, wholeWords, onlySymmetric }) {
  const parts = [
    search.trim() && `Search: “${search.trim()}”${wholeWords ? ", whole words" : ""}`,
    onlySymmetric && "Symmetric only",
    order !== FIRST_VIEW.order && `Order: ${byId("order").selectedOptions[0].text}`,
  ];
  return parts.filter(Boolean).join(" · ");
}

function describeMatches(matching, all) {
  const noun = DATA.hidesAnswers ? "puzzle" : "fill";
  if (matching === 0) return `No ${noun} matches.`;
  const share = matching === all ? "" : `${formatNumber(matching)} of `;
  return share + counted(all, noun);
}

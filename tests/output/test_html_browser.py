"""The page, used in Chromium as a person would use it."""

import itertools
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from support import succeeds, write_words

import cpsolve

# Keeps shuffles the same from run to run, with the Lehmer generator.
SEEDED_RANDOM = "let seed = 7; Math.random = () => (seed = seed * 48271 % 2147483647) / 2147483647"
PHONE = {"viewport": {"width": 320, "height": 640}, "has_touch": True, "is_mobile": True}

ROWS = ["heart", "ember", "abuse", "resin", "trend"]


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture
def show(browser, tmp_path):
    """Opens fills, or a written page. Any script error or request for more fails the test."""
    faults = []

    def show(fills, fragment="", **device):
        path = tmp_path / "page.html"
        if fills != path:
            cpsolve.write(fills, path)
        page = browser.new_page(offline=True, reduced_motion="reduce", **device)
        page.add_init_script(SEEDED_RANDOM)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda r: r.is_navigation_request() or faults.append(r.url))
        page.goto(path.as_uri() + fragment)
        return page

    yield show
    for context in browser.contexts:
        context.close()
    assert faults == []


def fill_of(rows, words=None, **spelling):
    """A block-free fill. By default, its lexicon has just its rows and columns."""
    lines = [*rows, *zip(*rows, strict=True)]
    lexicon = cpsolve.load_words(words or list(map("".join, lines)), **spelling)
    grid = cpsolve.Problem(f"{len(rows)}x{len(rows[0])}", lexicon).grid
    return cpsolve.Fill(grid, tuple(itertools.chain(*rows)), lexicon)


def rows_on(page):
    return [text.lower() for text in page.locator("#board .row").all_text_contents()]


def cards_on(page):
    return [text.lower() for text in page.locator(".picture").all_text_contents()]


def row(page, place):
    return page.locator("#board .row").nth(place)


def middle(page, place):
    box = row(page, place).bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def by_clicks(page, start, end):
    row(page, start).click()
    row(page, end).click()


def by_taps(page, start, end):
    row(page, start).tap()
    row(page, end).tap()


def by_mouse_drag(page, start, end):
    row(page, start).drag_to(row(page, end))


def by_touch_drag(page, start, end):
    session = page.context.new_cdp_session(page)
    first, last = middle(page, start), middle(page, end)
    for kind, points in (("touchStart", [first]), ("touchMove", [last]), ("touchEnd", [])):
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def by_keys(page, start, end):
    to_the_top = ["ArrowUp"] * len(rows_on(page))
    for key in (
        *to_the_top,
        *["ArrowDown"] * start,
        "Space",
        *["ArrowUp"] * (start - end),
        "Enter",
    ):
        page.keyboard.press(key)


def arrange(page, rows, move=by_clicks):
    for place, wanted in enumerate(rows):
        if (start := rows_on(page).index(wanted, place)) != place:
            expect(page.locator("#progress")).not_to_contain_text("Solved")
            move(page, start, place)
            expect(row(page, place)).to_have_text(wanted, ignore_case=True)


def test_search_then_play_to_the_win(show, tmp_path):
    others = ["scrap", "chose", "roast", "asset", "petty"]
    words = write_words(tmp_path / "words.txt", others + ROWS)
    path = tmp_path / "page.html"
    succeeds("solve", 5, "--words", words, "--kind", "any", "--jobs", 1, "-o", path)
    page = show(path)
    assert len(cards_on(page)) == 2

    page.get_by_role("searchbox").fill("Abuse")
    assert cards_on(page) == ["".join(ROWS)]
    expect(page.locator(".tile.match")).to_have_count(9)
    expect(page.locator(".rarest")).to_have_text("rarest trend rank 10")

    page.locator(".card").click()
    arrange(page, ROWS)
    expect(page.locator("#progress")).to_contain_text("Solved in")
    expect(page.locator("#ticks")).to_have_text("✓" * 5)
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Play puzzle")).to_be_focused()


@pytest.mark.parametrize(
    ("move", "device"),
    [(by_mouse_drag, {}), (by_keys, {}), (by_taps, PHONE), (by_touch_drag, PHONE)],
)
def test_each_way_of_moving_rows_wins(show, move, device):
    page = show([fill_of(ROWS)], "#play-1", **device)
    arrange(page, ROWS, move)
    expect(page.locator("#progress")).to_contain_text("Solved in")


def test_escape_puts_a_row_down_before_it_closes_the_game(show):
    page = show([fill_of(ROWS)], "#play-1")
    page.keyboard.press("Space")
    expect(row(page, 0)).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("Escape")
    expect(row(page, 0)).to_have_attribute("aria-pressed", "false")
    expect(page.get_by_role("dialog")).to_be_visible()


def test_any_valid_order_wins_and_no_shuffle_starts_at_one(show):
    rows = ["tn", "ao", "pw"]
    page = show([fill_of(rows, [*rows, "tap", "now", "pat", "won"])], "#play-1")
    shuffles = page.evaluate("""Array.from({ length: 100 }, () => {
        document.getElementById("shuffle").click();
        return [...document.querySelectorAll("#board .row")].map((row) => row.textContent);
    })""")
    starts = {tuple(map(str.lower, shuffle)) for shuffle in shuffles}
    assert starts == set(itertools.permutations(rows)) - {tuple(rows), tuple(rows[::-1])}
    arrange(page, rows[::-1])
    expect(page.locator("#progress")).to_contain_text("in an order of your own")


def test_a_fill_that_any_order_solves_says_so(show):
    page = show([fill_of(["on", "no"])], "#play-1")
    expect(page.locator("#progress")).to_contain_text("nothing to solve")


def test_columns_from_a_list_of_their_own_win(show):
    rows = ["tn", "ao", "pw"]
    page = show([fill_of(rows, rows)], "#play-1")
    arrange(page, rows)
    expect(page.locator("#progress")).to_contain_text("Solved in")


def test_blocks_move_with_their_rows(show, tmp_path):
    grid = write_words(tmp_path / "grid.txt", ["cart#", "a#ear", "bad#o"])
    words = cpsolve.load_words(["cart", "ear", "bad", "cab", "red", "ta", "ro"])
    page = show(cpsolve.solve(cpsolve.Problem(grid, words), jobs=1), "#play-1")
    expect(page.locator("#board .block")).to_have_count(3)
    arrange(page, ["cart", "aear", "bado"])
    expect(page.locator("#progress")).to_contain_text("Solved in")


def test_a_grid_with_no_rows_is_shown_and_not_played(show):
    problem = cpsolve.Problem(cpsolve.Grid(["abc", "cd"]), cpsolve.load_words(["cat", "to"]))
    page = show(cpsolve.solve(problem, jobs=1), "#play-1")
    assert cards_on(page) == ["catto"]
    expect(page.get_by_role("button")).to_have_count(0)


def test_sorting_and_symmetry(show):
    words = cpsolve.load_words(["to", "on", "no", "so", "at", "an", "as"])
    fills = list(cpsolve.solve(cpsolve.square(2, words, kind="any"), jobs=1))[::-1]
    texts = {"".join(fill.letters): fill for fill in fills}
    page = show(fills)
    assert cards_on(page) == list(texts)

    def rarity(text):
        ranks = list(map(words.rank, texts[text].words))
        return max(ranks), sum(ranks)

    for order, expected in (
        ("Commonest words", sorted(texts, key=rarity)),
        ("Rarest words", sorted(texts, key=rarity, reverse=True)),
        ("Alphabetical", sorted(texts)),
    ):
        page.get_by_label("Sort").select_option(label=order)
        assert cards_on(page) == expected

    symmetric = [text for text in sorted(texts) if texts[text].rows == texts[text].columns]
    assert 0 < len(symmetric) < len(fills)
    expect(page.locator(".badge")).to_have_count(len(symmetric))
    page.get_by_label("Symmetric").check()
    assert cards_on(page) == symmetric


def test_other_scripts_are_drawn_and_found_cell_by_cell(show):
    page = show(
        [
            fill_of([["ij", "s"], ["s", "t"]], digraphs="ij"),
            fill_of(["ωσ", "σε"]),
            fill_of([["कि", "ला"], ["ला", "ल"]]),
            fill_of(["אב", "בן"]),
        ]
    )
    tiles = page.locator(".tile")
    assert tiles.all_text_contents()[:9] == ["IJ", "S", "S", "T", "Ω", "Σ", "Σ", "Ε", "कि"]
    assert tiles.nth(12).bounding_box()["x"] > tiles.nth(13).bounding_box()["x"]
    for query, numbers in {
        "i": ["1"],
        ".s st": ["1"],
        "ώς": ["2"],
        ".ला": ["3"],
        "..": ["1", "2", "3", "4"],
        "...": [],
        "st ώς": [],
        "[(\\": [],
    }.items():
        page.get_by_role("searchbox").fill(query)
        assert page.locator(".number").all_text_contents() == numbers, query


def test_markup_in_a_letter_stays_text(show):
    plain = fill_of(["ab", "cd"])
    letters = ("</script><i>", "<!--<script>", "$title", '"&amp;')
    page = show([cpsolve.Fill(plain.grid, letters, plain.lexicon)], "#play-1")
    assert cards_on(page) == ["".join(letters)]
    expect(page.locator("i")).to_have_count(0)


def test_no_fills(show):
    page = show([])
    expect(page.get_by_role("heading")).to_have_text("No fills")
    expect(page.get_by_role("searchbox")).to_be_hidden()


def test_ten_thousand_fills_are_all_searched_but_drawn_on_demand(show):
    fills = list(cpsolve.solve(cpsolve.square(4), limit=10_000, jobs=1))
    page = show(fills, **PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    drawn = page.locator(".card").count()
    assert 0 < drawn < 200
    page.locator(".card").last.scroll_into_view_if_needed()
    expect(page.locator(".card").nth(drawn)).to_be_attached()

    word = fills[-1].rows[-1]
    page.get_by_role("searchbox").fill(word)
    matching = sum(word in fill.words for fill in fills)
    expect(page.locator("#matches")).to_have_text(f"{matching:,} of 10,000 fills")
    page.locator("#play-random").click()
    number = int(page.url.rpartition("-")[2])
    assert word in fills[number - 1].words
    page.locator("#reveal").click()
    assert tuple(rows_on(page)) == fills[number - 1].rows

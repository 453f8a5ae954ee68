"""The page, used in Chromium as a person would use it."""

import io
import itertools
import re
import shutil
import time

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
    number = int(page.locator("#game-title").inner_text().split()[1].replace(",", ""))
    assert word in fills[number - 1].words
    page.locator("#reveal").click()
    assert tuple(rows_on(page)) == fills[number - 1].rows


@pytest.fixture(scope="module")
def many():
    return list(cpsolve.best(cpsolve.square(3, kind="any"), limit=400))


def controls_on(page):
    boxes = [box.is_checked() for box in page.locator("[type=checkbox]").all()]
    return page.locator("#search").input_value(), page.locator("#order").input_value(), boxes


def test_back_forward_and_reload_keep_the_list_and_the_moves(show, many):
    page = show(many)
    page.get_by_role("searchbox").fill("a")
    page.get_by_label("Sort").select_option("rarest")
    page.get_by_label("Symmetric").check()
    page.locator("#more").dispatch_event("click")
    card = page.locator(".card").nth(80)
    card.scroll_into_view_if_needed()
    controls, cards = controls_on(page), cards_on(page)[:81]
    card.click()
    height = page.evaluate("scrollY")
    by_clicks(page, 0, 1)
    game = rows_on(page), page.locator("#progress").inner_text()
    assert "1 move" in game[1]

    for step, is_open in (
        (page.go_back, False),
        (page.go_forward, True),
        (page.reload, True),
        (page.locator("#close").click, False),
        (page.reload, False),
        (page.go_forward, True),
    ):
        step()
        expect(page.get_by_role("dialog")).to_have_count(int(is_open))
        assert (controls_on(page), cards_on(page)[:81]) == (controls, cards)
        expect(card).to_be_in_viewport()
        if is_open:
            assert (rows_on(page), page.locator("#progress").inner_text()) == game
        if step == page.go_back:
            assert page.evaluate("scrollY") == height > 0


def test_coming_back_from_elsewhere_the_controls_match_the_cards(show, many):
    page = show(many)
    page.get_by_label("Sort").select_option("alphabetical")
    page.get_by_label("Symmetric").check()
    before = controls_on(page), cards_on(page)[:9]
    page.goto("about:blank")
    page.go_back()
    assert (controls_on(page), cards_on(page)[:9]) == before


def test_a_link_survives_making_the_page_again_or_says_that_it_is_dead(show, many):
    page = show(many[:3], "#play-2")
    link = "#" + page.url.partition("#")[2]
    assert not any(word in link for word in many[1].rows)
    page = show(many[5::-1], link)
    page.locator("#reveal").click()
    assert tuple(rows_on(page)) == many[1].rows
    page.locator("#close").click()
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(page.locator("#dead-link")).to_be_hidden()
    for fills, dead in ((many[2:5], link), (many[:3], "#play-4"), ([], link)):
        page = show(fills, dead)
        expect(page.get_by_text("not on this page")).to_be_visible()
        expect(page.get_by_role("dialog")).to_be_hidden()


def test_search_follows_the_list_s_spelling(show):
    page = show(
        [
            fill_of(["saege"], ["säge"], expand={"ä": "ae"}),
            fill_of(["שלומ"]),
            fill_of(["מלך"]),
            fill_of(["smor"], ["smør"], fold_accents=True),
            fill_of(["oclock"], ["o'clock"], squeeze=True),
            fill_of(["ısı"], turkish=True),
            fill_of(["sa"]),
        ]
    )

    def finds(query):
        page.get_by_role("searchbox").fill(query)
        return "".join(page.locator(".number").all_text_contents())

    queries = ["Säge", "שָׁלוֹם", "מלכ", "SMØR", "o'clock", "ISI", "o clock", "sa"]
    assert list(map(finds, queries)) == [*"1234565", "17"]
    page.get_by_label("Whole words").check()
    assert list(map(finds, ["sa", "Säge", "säg", "s..."])) == ["7", "1", "", "4"]


@pytest.mark.parametrize("is_touch", [False, True])
def test_a_double_click_on_a_card_does_not_press_reveal(show, many, is_touch):
    page = show(many, "#play-1", has_touch=is_touch)
    box = page.locator("#reveal").bounding_box()
    point = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.locator("#close").click()
    while not page.evaluate("([x, y]) => document.elementFromPoint(x, y).matches('.play')", point):
        page.evaluate("scrollBy(0, 40)")
        point = point[0] + 2, point[1]
    if is_touch:
        session, now = page.context.new_cdp_session(page), time.time()
        for step, points in enumerate([[dict(zip("xy", point, strict=True))], []] * 2):
            kind = "touchStart" if points else "touchEnd"
            event = {"type": kind, "touchPoints": points, "timestamp": now + step / 20}
            session.send("Input.dispatchTouchEvent", event)
    else:
        page.mouse.dblclick(*point)
    expect(page.locator("#progress")).to_contain_text("0 moves")
    page.wait_for_timeout(500)
    page.locator("#reveal").click()
    expect(page.locator("#progress")).to_have_text("Here is the answer.")


def test_printing_gives_every_matching_fill(show, many):
    many = many[:160]
    page = show(many)
    page.get_by_role("searchbox").fill("a")
    drawn = len(cards_on(page))
    matching = sum(any(word[0] == "a" for word in fill.words) for fill in many)
    page.evaluate("""addEventListener("beforeprint", () => {
        window.printed = document.querySelectorAll(".card").length;
    })""")
    sheets = len(re.findall(rb"/Type\s*/Page\b", page.pdf()))
    assert drawn < page.evaluate("printed") == matching
    assert sheets >= matching / 30
    assert len(cards_on(page)) < matching


def test_the_rarest_word_agrees_with_best_on_diagonals(show):
    square = cpsolve.square(3, cpsolve.load_words().top(400))
    square.add(cpsolve.is_word(square.diagonal), cpsolve.is_word(square.antidiagonal))
    ranked = list(cpsolve.best(square, limit=15))
    assert any(fill.rarest_word not in fill.words for fill in ranked)
    plain = {fill: fill for fill in cpsolve.solve(square)}
    expected = [f"rarest {fill.rarest_word} rank {fill.rank}" for fill in ranked]
    for fills in (ranked, [plain[fill] for fill in ranked]):
        assert show(fills).locator(".rarest").all_text_contents() == expected


@pytest.mark.parametrize("command", ["solve", "best", "sample"])
def test_a_page_with_no_fills_gives_the_reason(show, tmp_path, command):
    path = tmp_path / "page.html"
    succeeds(command, 3, "--row", "1=qq.", "--quiet", "-o", path)
    expect(show(path).locator("#ending")).to_contain_text("No word fits row 1")


def test_greek_words_end_in_a_final_sigma(show):
    square = cpsolve.square(2, ["σε", "ως"], kind="any")
    fills, text = list(cpsolve.best(square, limit=1)), io.BytesIO()
    page = show(fills)
    expect(page.locator(".rarest bdi")).to_have_text("ως")
    expect(page.get_by_role("img")).to_have_accessible_name("ως, σε")
    cpsolve.write(fills, text, "text")
    assert "rarest word: ως" in text.getvalue().decode()


def test_a_title_and_an_author_stay_text(show, tmp_path):
    path, text = tmp_path / "page.html", '</title><i>$data</i> &amp; "<!--'
    cpsolve.write([fill_of(ROWS)], path, title=text, author=text[::-1])
    page = show(path)
    assert page.title() == page.locator("h1").inner_text() == text
    expect(page.locator("#author")).to_have_text(text[::-1])
    assert len(cards_on(page)) == 1

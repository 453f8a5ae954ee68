"""Addresses, and the browser's history."""

from functools import partial

from browsers import eventually
from playing import ROWS, by_clicks, card, cards_on, close_game, fill_of, rows_on


def controls_on(page):
    return page.each("input, select", "[e.value, e.checked]")


def test_back_forward_and_reload_keep_the_list_and_the_moves(show, many):
    page = show(many)
    page.enter("#search", "a")
    page.enter("#order", "rarest")
    page.click("#only-symmetric")
    page.one("#more", "e.click()")
    controls, cards = controls_on(page), cards_on(page)[:81]
    page.one(card(80), 'e.scrollIntoView({ block: "center" })')
    page.click(card(80))
    height = page.evaluate("scrollY")
    by_clicks(page, 0, 1)
    game = rows_on(page), page.text("#progress")
    assert "1 move" in game[1]

    for step, is_open in (
        (page.back, False),
        (page.forward, True),
        (page.reload, True),
        (partial(close_game, page), False),
        (page.reload, False),
        (page.forward, True),
    ):
        step()
        eventually(lambda: page.shows("#game") == is_open)  # noqa: B023
        page.wait_until_steady()
        assert (controls_on(page), cards_on(page)[:81]) == (controls, cards)
        assert page.box(card(80))["bottom"] > 0
        assert page.box(card(80))["top"] < page.evaluate("innerHeight")
        if is_open:
            assert (rows_on(page), page.text("#progress")) == game
        if step == page.back:
            assert page.evaluate("scrollY") == height > 0


def test_coming_back_from_elsewhere_the_controls_match_the_cards(show, many):
    page = show(many)
    page.enter("#order", "alphabetical")
    page.click("#only-symmetric")
    before = controls_on(page), cards_on(page)[:9]
    show([]).back()
    eventually(lambda: page.shows(".card"))
    assert (controls_on(page), cards_on(page)[:9]) == before


def test_a_link_survives_making_the_page_again_or_says_that_it_is_dead(show, many):
    link = show(many[:3], "#play-2").evaluate("location.hash")
    assert not any(word in link for word in many[1].rows)
    page = show(many[5::-1], link)
    page.click("#reveal")
    assert tuple(rows_on(page)) == many[1].rows
    close_game(page)
    assert not page.shows("#dead-link")
    for fills, dead in ((many[2:5], link), (many[:3], "#play-4"), ([], link)):
        page = show(fills, dead)
        assert page.shows("#dead-link")
        assert not page.shows("#game")


def test_a_link_and_a_saved_game_of_ba2b364_open(show):
    page = show([fill_of(["on", "no"]), fill_of(ROWS)], "#puzzle-2dv6mcvcszfg")
    assert page.text("#game-title") == "Puzzle 2"
    position = "{ order: [4, 3, 2, 1, 0], moves: 3, isRevealed: false, isTrivial: false }"
    page.evaluate(f'history.replaceState({{ ...history.state, position: {position} }}, "")')
    page.reload()
    assert rows_on(page) == ROWS[::-1]
    assert "3 moves" in page.text("#progress")

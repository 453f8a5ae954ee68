"""The list of fills: drawing, searching and sorting."""

import io

import pytest
from browsers import eventually
from playing import PHONE, card, cards_on, fill_of, rows_on

import cpsolve


def finds(page, query):
    page.enter("#search", query)
    return page.texts(".number")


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
        ("commonest", sorted(texts, key=rarity)),
        ("rarest", sorted(texts, key=rarity, reverse=True)),
        ("alphabetical", sorted(texts)),
    ):
        page.enter("#order", order)
        assert cards_on(page) == expected

    symmetric = [text for text in sorted(texts) if texts[text].rows == texts[text].columns]
    assert 0 < len(symmetric) < len(fills)
    assert page.count(".badge") == len(symmetric)
    page.click("#only-symmetric")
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
    assert page.texts(".tile")[:9] == ["IJ", "S", "S", "T", "Ω", "Σ", "Σ", "Ε", "कि"]
    first, second, *_ = page.each(f"{card(3)} .tile", "e.getBoundingClientRect().x")
    assert first > second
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
        assert finds(page, query) == numbers, query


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
    queries = ["Säge", "שָׁלוֹם", "מלכ", "SMØR", "o'clock", "ISI", "o clock", "sa"]
    assert ["".join(finds(page, query)) for query in queries] == [*"1234565", "17"]
    page.click("#whole-words")
    queries = ["sa", "Säge", "säg", "s..."]
    assert ["".join(finds(page, query)) for query in queries] == ["7", "1", "", "4"]


def test_ten_thousand_fills_are_all_searched_but_drawn_on_demand(show):
    fills = list(cpsolve.solve(cpsolve.square(4), limit=10_000, jobs=1))
    page = show(fills, size=PHONE)
    assert page.one("html", "e.scrollWidth === e.clientWidth")
    drawn = page.count(".card")
    assert 0 < drawn < 200
    page.one(card(drawn - 1), "e.scrollIntoView()")
    eventually(lambda: page.count(".card") > drawn)

    queries = ["12", " #12 ", "9,876", "9876", "10001"]
    assert [finds(page, query) for query in queries] == [["12"], ["12"], ["9,876"], ["9,876"], []]

    word = fills[-1].rows[-1]
    page.enter("#search", word)
    matching = sum(word in fill.words for fill in fills)
    assert page.text("#matches") == f"{matching:,} of 10,000 fills"
    page.click("#play-random")
    number = int(page.text("#game-title").split()[1].replace(",", ""))
    assert word in fills[number - 1].words
    page.click("#reveal")
    assert tuple(rows_on(page)) == fills[number - 1].rows


def test_the_rarest_word_agrees_with_best_on_diagonals(show):
    square = cpsolve.square(3, cpsolve.load_words().top(400))
    square.add(cpsolve.is_word(square.diagonal), cpsolve.is_word(square.antidiagonal))
    ranked = list(cpsolve.best(square, limit=15))
    assert any(fill.rarest_word not in fill.words for fill in ranked)
    plain = {fill: fill for fill in cpsolve.solve(square)}
    expected = [f"rarest {fill.rarest_word} rank {fill.rank}" for fill in ranked]
    assert show([*ranked, *map(plain.get, ranked)]).texts(".rarest") == expected * 2


def test_greek_words_end_in_a_final_sigma(show):
    square = cpsolve.square(2, ["σε", "ως"], kind="any")
    fills, text = list(cpsolve.best(square, limit=1)), io.BytesIO()
    page = show(fills)
    assert page.text(".rarest bdi") == "ως"
    assert page.one("[role=img]", "e.ariaLabel") == "ως, σε"
    cpsolve.write(fills, text, "text")
    assert "rarest word: ως" in text.getvalue().decode()


def test_markup_in_a_letter_a_title_or_an_author_stays_text(show):
    plain, text = fill_of(["ab", "cd"]), '</title><i>$data</i> &amp; "<!--'
    letters = ("</script><i>", "<!--<script>", "$title", '"&amp;')
    fill = cpsolve.Fill(plain.grid, letters, plain.lexicon)
    page = show([fill], "#play-1", title=text, author=text[::-1])
    assert cards_on(page) == ["".join(letters)]
    assert page.count("i") == 0
    assert [page.evaluate("document.title"), *page.texts("h1")] == [text] * 3
    assert page.texts("#author, .author") == [text[::-1]] * 2
    assert page.texts("#credit bdi") == [text, text[::-1]]


def test_no_fills(show):
    page = show([], hide_answers=True)
    assert page.text(".masthead h1") == "No fills"
    assert not page.shows("#search, #game, #dead-link")


@pytest.mark.parametrize("size", [(1280, 720), PHONE])
def test_a_card_keeps_its_height_when_it_is_scrolled_into_sight(show, many, size):
    page = show(many[:60], size=size)
    page.wait_until_steady()
    out_of_sight = page.one(".card:last-child", "e.offsetHeight")
    page.one(".card:last-child", "e.scrollIntoView()")
    page.wait_until_steady()
    assert page.one(".card:last-child", "e.offsetHeight") == pytest.approx(out_of_sight, abs=1)

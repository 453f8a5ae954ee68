import pytest
from hypothesis import given
from hypothesis import strategies as st

from cpsolve import InputError
from cpsolve.squareword import Board, feedback

SECRET = "blast/earth/anger/scope/tense"
BLANK = ["....."] * 4


def first_row(word, guesses):
    return feedback([word, *["zzzzz"] * 4], guesses).rows[0]


def test_a_guess_is_tried_on_every_row():
    assert str(feedback(SECRET, ["tares"])) == "..... tas\n.ar.. te\n...e. ar\n..... es\nt.... es"


@pytest.mark.parametrize(
    ("word", "guesses", "row"),
    [
        ("blast", "", "....."),
        ("blast", "blast", "blast"),
        ("blast", "chirp", "....."),
        ("blast", "table", "..... tabl"),
        ("blast", "table below", "b.... tal"),  # a hint goes once its letter is revealed
        ("blast", "below table", "b.... lta"),  # hints come in the order first guessed
        ("blast", "bloom chirp", "bl..."),  # a cell stays revealed
        ("blast", "sassy", "...s. a"),  # the guess's other copies add nothing
        ("blast", "llama", ".la.."),
        ("crate", "eerie", "....e r"),
        ("tense", "hello", ".e... e"),  # revealed, and still a hint for the hidden copy
        ("tense", "hello wrote", ".e..e t"),
        ("geese", "ember", "..... e"),  # one hint for three copies
        ("geese", "belie", ".e..e e"),
    ],
)
def test_hints(word, guesses, row):
    assert first_row(word, guesses) == row


def test_the_game_ends_when_every_column_has_had_its_letters():
    rows = SECRET.split("/")
    assert not feedback(SECRET, rows[:4]).is_solved
    assert feedback(SECRET, rows).is_solved
    assert feedback(SECRET, ["bagte", "elrpt", "anoeh", "scnsr", "teaaa"]).rows == tuple(rows)


@pytest.mark.parametrize(
    "secret",
    [SECRET.upper(), SECRET.replace("/", ""), SECRET.replace("/", ", "), SECRET.split("/")],
)
def test_forms_of_a_secret(secret):
    assert feedback(secret, ["TARES"]) == feedback(SECRET, "tares")


def test_a_letter_may_be_several_code_points():
    assert first_row("e\u0301cole", ["cécil"]) == "..... cél"


@pytest.mark.parametrize(
    ("secret", "guess", "message"),
    [
        ("blast/earth", "tares", "has 10"),
        ("blast/eart/anger/scope/tenses", "tares", "row 2"),
        (SECRET.replace("g", "9"), "tares", "'9'"),
        (SECRET, "tare", "'tare'"),
        (SECRET, "ta.es", "'ta.es'"),
    ],
)
def test_bad_words(secret, guess, message):
    with pytest.raises(InputError, match=message):
        feedback(secret, [guess])


@pytest.mark.parametrize("text", ["T.... SE", " t____  e s ", "t???? e,s", "t…. ees"])
def test_forms_of_a_row(text):
    assert Board(["tares"], [*BLANK, text]).rows[4] == "t.... es"


@pytest.mark.parametrize(
    ("guesses", "row", "message"),
    [
        ("tares", "t...", "should be 5 cells"),
        ("tares", "t....e", "should be 5 cells"),
        ("tares", "t.... 3", "should be 5 cells"),
        ("tares", "s....", "'s' in column 1"),
        ("tares", "..... x", "'x', which is in no guess"),
        ("tares", "tare. s", "no hidden cell"),
        ("tares", "tares t", "no hidden cell"),
        ("tares", "tar.. tar", "do not all fit"),
        ("tares rates", ".a.es tr", "no hidden cell"),
    ],
)
def test_a_contradiction_is_refused_and_its_row_is_named(guesses, row, message):
    with pytest.raises(InputError, match=f"^row 3 .*{message}"):
        Board(guesses, [*BLANK[:2], row, *BLANK[2:]])


def test_guesses_need_their_rows():
    with pytest.raises(InputError, match="5 rows, not 0"):
        Board(["tares"])


@pytest.mark.parametrize("row", ["..... es", "t.... s", "t.... aes"])
def test_a_later_row_must_follow_from_the_earlier(row):
    rows = [*feedback(SECRET, "tares cloud").rows[:4], row]
    with pytest.raises(InputError, match=r"^row 5 .* it was 't\.\.\.\. es'"):
        feedback(SECRET, "tares").after("cloud", rows)


WORDS = st.text("abcd", min_size=5, max_size=5)


@given(st.lists(WORDS, min_size=5, max_size=5), st.lists(WORDS, min_size=1, max_size=4))
def test_true_feedback_is_always_accepted(secret, guesses):
    board = feedback(secret, guesses)
    assert Board(guesses, str(board)) == board
    assert feedback(secret, guesses[:-1]).after(guesses[-1], board.rows) == board

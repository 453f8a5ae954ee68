from itertools import islice
from random import Random

import pytest
from brute_force import all_fills
from hypothesis import given, settings
from hypothesis import strategies as st
from inline import Inline
from problems import problems_with_rules, random_problems
from small_lists import THREES
from support import LARGE_GRID, cli, refusal, succeeds, write_words

import cpsolve
from cpsolve.search import candidates as candidates_module

pytestmark = pytest.mark.filterwarnings("ignore::cpsolve.Notice")


@pytest.mark.slow
@settings(max_examples=100)
@given(problems_with_rules(), st.integers(0, 11), st.booleans(), st.booleans())
def test_they_are_the_slot_s_words_in_every_fill_of_any_orientation(
    case, number, is_small, is_native
):
    problem, alphabet = case
    number %= len(problem.slots)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(candidates_module, "is_within_reach", lambda formula: is_small)
        backend = "native" if is_native else Inline("reference")
        found = cpsolve.candidates(problem, problem.slots[number], backend=backend, jobs=1)
    problem.orientations = "all"
    cells = problem.grid.slots[number]
    expected = {"".join(fill[cell] for cell in cells) for fill in all_fills(problem, alphabet)}
    assert sorted(found) == sorted(expected)
    if cells not in problem.statement().own_lists:
        assert found == sorted(
            found, key=lambda w: (w not in problem.words, problem.words.rank(w), w)
        )


@pytest.fixture
def puzzle(tmp_path):
    words = write_words(tmp_path / "words.txt", "cart ear bad cab red ta ro".split())
    return write_words(tmp_path / "grid.txt", ["....#", ".#...", "...#."]), "--words", words


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "word"),
    [("1A", "cart"), ("1d", "cab"), ("4 Across", "ear"), ("5D", "ro"), ("col3", "red")],
)
def test_slots_go_by_their_crossword_numbers(puzzle, name, word):
    assert succeeds("candidates", *puzzle, "--slot", name) == f"{word}\n"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["2A", "row9", "row0", "middle", ""])
def test_a_slot_that_does_not_exist_is_refused(puzzle, name):
    assert f"no slot {name!r}" in refusal("candidates", *puzzle, "--slot", name)


@pytest.mark.slow
def test_any_line_has_them_on_each_way_of_searching(monkeypatch):
    monkeypatch.setattr(candidates_module, "_MOST_RELAXED_FILLS", 0)
    monkeypatch.setattr(candidates_module, "_FILLS_PER_RESTART", 3)
    random = Random(0)
    for number, (problem, alphabet) in enumerate(islice(random_problems("lines"), 60)):
        line = cpsolve.Line(random.choices(list(problem.cells), k=random.randint(1, 3)))
        monkeypatch.setattr(candidates_module, "is_within_reach", lambda _, n=number: n % 3 == 0)
        backend = Inline("reference") if number % 3 == 1 else "native"
        found = cpsolve.candidates(problem, line, backend=backend, jobs=1)
        problem.orientations = "all"
        fills = all_fills(problem, alphabet)
        assert sorted(found) == sorted({"".join(x[cell] for cell in line) for x in fills}), number


@pytest.mark.slow
def test_a_diagonal_s_words_come_before_its_other_strings(tmp_path):
    square = cpsolve.square(3, THREES, kind="any", orientations="all")
    diagonals = {fill[square.diagonal] for fill in cpsolve.solve(square)}
    words = [word for word in THREES if word in diagonals]
    expected = [*words, *sorted(diagonals.difference(words))]
    assert 0 < len(words) < len(expected)
    assert cpsolve.candidates(square, square.diagonal) == expected
    assert cpsolve.candidates(square, "Diagonal") == expected
    assert cpsolve.candidates(square, square[1, 1]) == sorted({text[1] for text in expected})
    flags = "--words", write_words(tmp_path / "words.txt", THREES), "--kind", "any"
    assert succeeds("candidates", 3, *flags, "--slot", "p.diagonal").split() == expected


def test_a_line_of_another_grid_or_of_no_cells_is_refused():
    square = cpsolve.square(3, THREES)
    for line in (cpsolve.square(4, THREES).diagonal, square.diagonal[:0]):
        with pytest.raises(cpsolve.InputError):
            cpsolve.candidates(square, line)


@pytest.fixture
def large(tmp_path):
    return write_words(tmp_path / "large.grid", LARGE_GRID)


@pytest.mark.slow
def test_on_a_large_grid_each_word_has_a_fill_and_a_stop_says_how_many_came(large):
    problem, words = cpsolve.Problem(large, "builtin:everyday"), []

    def note(word):
        words.append(word)
        if len(words) == 4:
            raise cpsolve.Incomplete(cpsolve.Status.OUT_OF_TIME)

    with pytest.raises(cpsolve.Incomplete, match="4 found so far"):
        cpsolve.candidates(problem, "1A", on_word=note)
    assert len(set(words)) == 4
    for word in words:
        assert next(cpsolve.solve(problem.copy().add(problem.slots[0].matches(word)), limit=1))


STOPS_AFTER_THREE = """
import cpsolve
def build(shape, words):
    seen = set()
    def note(fill):
        seen.add(fill.words[0])
        if len(seen) > 3:
            raise cpsolve.Incomplete(cpsolve.Status.OUT_OF_TIME)
        return True
    return cpsolve.Problem(shape, words).require(note)
"""


@pytest.mark.slow
def test_out_of_time_the_command_prints_those_found_as_incomplete(tmp_path):
    (tmp_path / "model.py").write_text(STOPS_AFTER_THREE)
    result = cli("candidates", 3, "--top", 300, "--slot", "1A", "--model", tmp_path / "model.py")
    assert (result.returncode, len(result.stdout.split())) == (3, 3), result.stderr
    assert "3 found so far" in result.stderr

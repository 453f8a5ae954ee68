import pytest
from brute_force import all_fills
from hypothesis import given, settings
from hypothesis import strategies as st
from problems import problems_with_rules
from support import cli, refusal, succeeds, write_words

import cpsolve
from cpsolve.search import candidates as candidates_module
from cpsolve.search import reach

pytestmark = pytest.mark.filterwarnings("ignore::cpsolve.Notice")


@settings(max_examples=100)
@given(problems_with_rules(), st.integers(0, 11), st.booleans())
def test_they_are_the_slot_s_words_in_every_fill_of_any_orientation(case, number, is_small):
    problem, alphabet = case
    number %= len(problem.slots)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reach, "is_within_reach", lambda formula: is_small)
        patch.setattr(candidates_module, "_REPAIR_SIZES", (2, 4))
        found = cpsolve.candidates(problem, problem.slots[number], jobs=1)
    problem.orientations = "all"
    cells = problem.grid.slots[number]
    expected = {"".join(fill[cell] for cell in cells) for fill in all_fills(problem, alphabet)}
    assert sorted(found) == sorted(expected)
    if cells not in problem.statement().own_lists:
        assert found == sorted(found, key=lambda word: (problem.words.rank(word), word))


@pytest.fixture
def puzzle(tmp_path):
    words = write_words(tmp_path / "words.txt", "cart ear bad cab red ta ro".split())
    return write_words(tmp_path / "grid.txt", ["....#", ".#...", "...#."]), "--words", words


@pytest.mark.parametrize(
    ("name", "word"),
    [("1A", "cart"), ("1d", "cab"), ("4 Across", "ear"), ("5D", "ro"), ("col3", "red")],
)
def test_slots_go_by_their_crossword_numbers(puzzle, name, word):
    assert succeeds("candidates", *puzzle, "--slot", name) == f"{word}\n"


@pytest.mark.parametrize("name", ["2A", "row9", "row0", "middle", ""])
def test_a_slot_that_does_not_exist_is_refused(puzzle, name):
    assert f"no slot {name!r}" in refusal("candidates", *puzzle, "--slot", name)


def test_a_line_that_is_no_slot_is_refused():
    square = cpsolve.square(3)
    with pytest.raises(cpsolve.InputError, match="diagonal is not a slot"):
        cpsolve.candidates(square, square.diagonal)


def test_out_of_time_it_prints_those_found_as_incomplete(data):
    grid = data / "grids" / "american-15-1.grid"
    result = cli("candidates", grid, "--slot", "1A", "--time-limit", 4)
    assert result.returncode == 3
    assert f"{len(result.stdout.split()):,} found so far" in result.stderr

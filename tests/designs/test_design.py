"""Designs from Python. Each is judged from its rows alone."""

import threading
from collections import Counter
from itertools import combinations, product

import pytest

import cpsolve
from cpsolve import InputError, patterns
from cpsolve.execution import pool
from cpsolve.words.stems import stem_of

pytestmark = pytest.mark.filterwarnings("ignore::cpsolve.Notice")

EVERYDAY = cpsolve.load_words("builtin:everyday")
# The rows and the columns of a square.
SQUARE = ["bat", "ore", "wed", "bow", "are", "ted"]


class Found(Exception):
    pass


def first(shape, words=None, **options):
    """The first design that the search comes to, before any polishing."""

    def stop(puzzle):
        raise Found(puzzle)

    with pytest.raises(Found) as caught:
        next(cpsolve.design(shape, words, **{"seed": 1, "on_better": stop} | options))
    return caught.value.args[0]


def entries(puzzle):
    lines = [*puzzle.rows, *map("".join, zip(*puzzle.rows, strict=True))]
    return [entry for line in lines for entry in line.split("#") if len(entry) > 1]


def colours(puzzle):
    return tuple("".join("#" if x == "#" else "." for x in row) for row in puzzle.rows)


def assert_valid(puzzle, given=(), words=EVERYDAY, **rules):
    found = entries(puzzle)
    assert patterns.check(list(colours(puzzle)), **rules) == []
    assert puzzle.pattern.rows == colours(puzzle)
    assert len(set(found)) == len(found)
    assert set(given) <= set(found)
    assert all(word in words or word in given for word in found)


def grid_file(folder, *rows):
    (path := folder / "begun.grid").write_text("\n".join(rows), encoding="utf-8")
    return path


@pytest.mark.slow
def test_a_theme_whose_lengths_do_not_pair_gets_a_symmetric_grid():
    theme = ["sunlight", "moonstones", "constellation"]
    puzzle = first(15, include=theme)
    assert_valid(puzzle, theme)
    assert len(entries(puzzle)) <= 78
    assert puzzle.pattern.blocks <= 44


@pytest.mark.slow
def test_a_theme_goes_across_in_mirrored_rows_of_a_grid_that_an_editor_would_take():
    theme = ["moonlight", "constellation", "telescope"]
    puzzle = first(15, include=theme)
    assert_valid(puzzle, theme)
    top, middle, bottom = (n for n, row in enumerate(puzzle.rows) if {*row.split("#")} & {*theme})
    assert (middle, top + bottom) == (7, 14)
    assert 2 <= top <= 5
    assert len(entries(puzzle)) <= 78
    assert puzzle.pattern.blocks <= 44
    for rows, columns in product([slice(3), slice(-3, None)], repeat=2):
        assert sum(row[columns].count("#") for row in puzzle.rows[rows]) <= 3
    assert "#####" not in " ".join([*puzzle.rows, *puzzle.columns])
    stems = [stem_of(word, "english") for word in entries(puzzle)]
    assert len(set(stems)) == len(stems)


@pytest.mark.parametrize(
    ("shape", "rules"),
    [
        (4, {}),
        ("5x8", {}),
        (9, {"symmetry": "mirror"}),
        ((8, 7), {"symmetry": "left-right"}),
        (7, {"symmetry": "diagonal"}),
        (6, {"symmetry": "none"}),
        (9, {"style": "british"}),
        (8, {"style": "british"}),
        (7, {"style": "romanian"}),
    ],
)
def test_each_style_and_symmetry_holds_an_included_word(shape, rules):
    assert_valid(first(shape, include=["emma"], **rules), ["emma"], **rules)


@pytest.mark.parametrize(
    "bounds",
    [
        pytest.param({"min_blocks": 22, "max_blocks": 22}, marks=pytest.mark.slow),
        {"min_words": 28, "max_words": 28},
        {"max_length": 5},
        {"min_length": 4, "style": "british"},
    ],
)
def test_bounds_are_kept_exactly(bounds):
    puzzle = first(9, **bounds)
    lengths = list(map(len, entries(puzzle)))
    values = {"blocks": ["".join(puzzle.rows).count("#")], "words": [len(lengths)]}
    for name, each in (values | {"length": lengths}).items():
        assert (
            bounds.get(f"min_{name}", 0) <= min(each) <= max(each) <= bounds.get(f"max_{name}", 99)
        )


def test_a_grid_file_s_letters_and_blocks_stay(tmp_path):
    path = grid_file(tmp_path, "zed#...", *["......."] * 4, "......[aeiou]", ".......")
    puzzle = first(path)
    assert_valid(puzzle, ["zed"])
    assert puzzle.rows[0].startswith("zed#")
    assert puzzle.rows[5][6] in "aeiou"


def test_the_value_is_the_sum_of_scores_and_the_best_pattern_is_found(tmp_path):
    scores = dict.fromkeys(SQUARE, 1) | {"cat": 2, "cow": 3}
    (path := tmp_path / "scored.txt").write_text("".join(f"{w};{s}\n" for w, s in scores.items()))
    (puzzle,) = cpsolve.design(3, path, seed=1)
    assert (sorted(entries(puzzle)), puzzle.value) == (
        ["are", "cat", "cow", "ore", "ted", "wed"],
        9,
    )
    (puzzle,) = cpsolve.design(3, path, ban=["cow"], seed=1)
    assert (sorted(entries(puzzle)), puzzle.value) == (sorted(SQUARE), 6)


@pytest.mark.slow
@pytest.mark.parametrize("style", ["american", "british", "romanian"])
def test_preferred_words_join_the_lexicon_and_are_counted(style):
    preferred = ["anna", "otto", "maria", "elena", "leo", "ines", "x", "maximilian"]
    (puzzle,) = cpsolve.design(5, prefer=preferred, style=style, seed=1)
    used = set(preferred).intersection(entries(puzzle))
    assert_valid(puzzle, used, style=style)
    assert puzzle.preferred_letters == sum(map(len, used)) >= 8


def test_stems_differ_by_default_only_in_a_built_in_list(tmp_path):
    """The first row can only be "toned", and the last "tones"."""
    path = grid_file(tmp_path, "tone[dq]", ".#.#.", ".....", ".#.#.", "tone[sq]")
    assert first(path, style="british", distinct_stems="none").rows[::4] == ("toned", "tones")
    assert first(path, list(EVERYDAY), style="british").rows[::4] == ("toned", "tones")
    with pytest.raises(cpsolve.Incomplete):
        next(cpsolve.design(path, style="british", seed=1))


def test_included_words_may_share_a_stem():
    assert_valid(first(7, include=["ray", "rays"]), ["ray", "rays"])


def test_a_series_has_different_patterns_and_repeats_only_included_words():
    puzzles = list(cpsolve.design(5, include=["love"], limit=3, max_word_uses=1, seed=1))
    assert len(set(map(colours, puzzles))) == 3
    uses = Counter(word for puzzle in puzzles for word in entries(puzzle))
    assert {word: count for word, count in uses.items() if count > 1} == {"love": 3}


def test_a_series_shares_no_more_words_than_allowed():
    puzzles = cpsolve.design(4, limit=3, max_shared_words=1, seed=1)
    shared = [len({*a.words} & {*b.words}) for a, b in combinations(puzzles, 2)]
    assert len(shared) == 3
    assert max(shared) <= 1


def test_a_series_that_runs_out_of_patterns_says_so():
    with pytest.warns(cpsolve.Notice, match="patterns for only 1 of the 2"):
        assert len(list(cpsolve.design(3, limit=2, seed=1))) == 1


def test_a_seed_repeats_its_design():
    one, again, other = (first(9, seed=seed).rows for seed in (1, 1, 2))
    assert one == again != other


def test_several_jobs_report_progress_and_leave_no_thread_behind():
    before, reports, better = threading.active_count(), [], []
    (puzzle,) = cpsolve.design(5, jobs=3, progress=reports.append, on_better=better.append)
    assert_valid(puzzle)
    assert better[-1] is puzzle
    assert any("best so far" in report.stage for report in reports)
    assert threading.active_count() == before


def test_failure_is_not_taken_for_proof():
    with pytest.raises(cpsolve.Incomplete, match="there may be one"):
        next(cpsolve.design(3, SQUARE[1:], seed=1))
    with pytest.raises(cpsolve.Incomplete):
        next(cpsolve.design(15, time_limit=0))


@pytest.mark.parametrize(
    ("shape", "options", "cause"),
    [
        (5, {"include": ["oliver"]}, "'oliver' has 6 letters, and the grid is only 5x5"),
        (5, {"include": ["al"]}, "'al' has 2 letters, and a word needs 3"),
        (9, {"include": ["oliver"], "max_length": 5}, "max_length is 5"),
        (7, {"include": ["josé"]}, "no word can cross the é of 'josé'"),
        (7, {"include": ["emma"], "ban": ["emma"]}, "'emma' must be in the grid, and is banned"),
        (5, {"include": ["emma"], "max_blocks": 0}, "has a place for 'emma'"),
        (5, {"min_words": 11}, "there is no American 5x5 pattern within the bounds"),
        ("5x6", {"symmetry": "diagonal"}, "needs a square"),
        (31, {}, "goes up to 30"),
        (5, {"maximize": "score"}, "has no scores"),
        (5, {"minimize": "score"}, "no other objective"),
        (5, {"distinct_stems": "elvish"}, "no stemmer"),
        (cpsolve.Grid([[0, 1, 2]]), {}, "rows and columns"),
    ],
)
def test_a_known_reason_is_named(shape, options, cause):
    with pytest.raises(InputError, match=cause):
        next(cpsolve.design(shape, **options))


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("#.... ..... ..... ..... ....s", "row 1, column 1 is a block, and its image"),
        ("qxz.. ..... ..... ..... .....", "no word has the letters 'qxz'"),
        ("..... ..... ..#.. ..... .....", "no American 5x5 pattern with the grid's"),
        ("é.... ..... ..... ..... .....", "no word has é, as row 1, column 1 must"),
        ("heart ..... ..... ..... heart", "has 'heart' twice"),
    ],
)
def test_a_grid_that_cannot_be_finished_is_refused(rows, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        next(cpsolve.design(grid_file(tmp_path, *rows.split())))


def test_ctrl_c_while_it_waits_for_the_jobs_leaves_none_running(monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(pool._Pool, "next_event", interrupt)
    monkeypatch.setattr(pool, "_SECONDS_TO_STOP", 30)
    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        next(cpsolve.design(9, jobs=2, time_limit=600))
    assert set(threading.enumerate()) <= before

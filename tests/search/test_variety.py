"""The set options of `best` and `sample`, against their definition."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from problems import problems_with_rules, rectangles
from small_lists import THREES
from support import cli, refusal, succeeds, write_words

import cpsolve
from cpsolve.search.select import best as best_module
from cpsolve.search.select import sample as sample_module
from cpsolve.search.select import uniform

pytestmark = pytest.mark.filterwarnings("ignore::cpsolve.Notice")

PROBLEMS = st.one_of(rectangles(), problems_with_rules().map(lambda case: case[0]))
OPTIONS = st.fixed_dictionaries(
    {
        "limit": st.integers(1, 25),
        "max_word_uses": st.sampled_from([None, None, 1, 2, 5]),
        "max_shared_words": st.sampled_from([None, None, 0, 1, 2, 3]),
        "min_gap": st.sampled_from([0, 1, 1, 2]),
    }
)
ALL = 10**9


def words_of(fill):
    return {"".join(fill.letters[cell] for cell in line) for line in fill.ranked_lines}


def may_follow(taken, fill, limit, max_word_uses, max_shared_words, min_gap):
    words, earlier = words_of(fill), list(map(words_of, taken))
    return (
        len(taken) < limit
        and fill not in taken
        and all(sum(w in other for other in earlier) < (max_word_uses or ALL) for w in words)
        and all(max_shared_words is None or len(words & o) <= max_shared_words for o in earlier)
        and not any(words & other for other in earlier[::-1][:min_gap])
    )


def by_definition(order, **options):
    taken = []
    while fill := next((f for f in order if may_follow(taken, f, **options)), None):
        taken.append(fill)
    return taken


@pytest.mark.slow
@settings(max_examples=70)
@given(PROBLEMS, OPTIONS)
def test_best_gives_the_earliest_that_keeps_all_three(problem, options):
    if not problem.statement().ranked_lines:
        return
    expected = by_definition(list(cpsolve.best(problem, limit=ALL, jobs=1)), **options)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(best_module, "_FIRST_BOUND", 1)
        assert list(cpsolve.best(problem, jobs=1, **options)) == expected


@pytest.mark.slow
@settings(max_examples=70)
@given(PROBLEMS, OPTIONS, st.sampled_from([1, 1000]))
def test_so_does_sample_however_little_it_holds(problem, options, reserve):
    order = list(cpsolve.sample(problem, limit=ALL, seed=5, uniform=True, jobs=1))
    assert sorted(f.letters for f in order) == sorted(f.letters for f in cpsolve.solve(problem))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(uniform, "_RESERVE", reserve)
        found = list(cpsolve.sample(problem, seed=5, uniform=True, jobs=1, **options))
    assert found == by_definition(order, **options)


@pytest.mark.slow
@settings(max_examples=60)
@given(PROBLEMS, OPTIONS)
def test_a_sample_that_is_not_uniform_keeps_them_and_stops_only_when_it_must(problem, options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sample_module, "is_within_reach", lambda formula: False)
        found = list(cpsolve.sample(problem, seed=5, **options))
    every = list(cpsolve.solve(problem, jobs=1))
    for place, fill in enumerate(found):
        assert fill in every
        assert may_follow(found[:place], fill, **options)
    assert not any(may_follow(found, fill, **options) for fill in every)


@pytest.mark.parametrize("search", [cpsolve.best, cpsolve.sample])
@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"max_word_uses": 1, "max_shared_words": 6}, "order ran out.*: raise max_word_uses$"),
        ({"max_word_uses": 999, "max_shared_words": 0}, "ran out.*: raise max_shared_words$"),
        ({"max_word_uses": 999, "min_gap": 99}, "order ran out.*: lower min_gap$"),
        ({"max_word_uses": 999}, r"^the problem has only \d+ of the 999"),
    ],
)
def test_running_out_names_only_the_option_to_blame(search, options, advice):
    with pytest.warns(cpsolve.Notice, match=advice):
        list(search(cpsolve.square(3, THREES[::-1], kind="any"), limit=999, **options))


@pytest.mark.slow
def test_tied_scores_get_true_advice(tmp_path):
    words = write_words(tmp_path / "words.txt", ["wet;60", *(f"{w};50" for w in THREES[:-1])])
    notes = cli("best", 3, "--words", words, "--limit", 1).stderr
    assert "tie on score" in notes
    assert "use a list that has scores" not in notes


@pytest.mark.slow
@pytest.mark.parametrize("flag", ["--min-gap", "--max-shared-words", "--max-word-uses", "--limit"])
def test_a_negative_option_is_refused(flag):
    assert f"{flag.replace('--limit', 'the limit')} must be at least" in refusal(
        "sample", 3, flag, -1
    )


@pytest.mark.slow
def test_a_year_of_puzzles():
    flags = "--limit 365 --max-word-uses 8 --max-shared-words 3 --min-gap 7 --format csv"
    output = succeeds("best", 5, "--words", "builtin:everyday", *flags.split())
    year = [set(line.split(",")) for line in output.splitlines()[1:]]
    assert len(year) == 365
    for day, words in enumerate(year):
        assert all(len(words & other) <= 3 for other in year[:day])
        assert not any(words & other for other in year[max(day - 7, 0) : day])
        assert all(sum(word in other for other in year) <= 8 for word in words)

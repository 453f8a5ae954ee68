import time

import pytest

import cpsolve
from cpsolve.backends.native import NativeBackend
from cpsolve.cli.count import _roughly
from cpsolve.extend import Backend, Solver, Strategy


class Slow(Backend, Solver):
    """The general engine, in 40 cubes, after a wait to load and a wait for each cube."""

    spec = "slow"
    on_threads = True

    def __init__(self, to_load, per_cube):
        self.to_load, self.per_cube = to_load, per_cube

    def strategy(self, formula, request):
        return Strategy(self.spec, 40)

    def load(self, formula, settings):
        time.sleep(self.to_load)
        self.solver = NativeBackend("general").load(formula, settings)
        return self

    def run(self, cube, emit):
        time.sleep(self.per_cube)
        self.solver.run(cube, emit)


@pytest.fixture(scope="module")
def problem():
    return cpsolve.square(3, cpsolve.load_words().top(60), kind="any")


def test_a_time_limit_is_used_when_the_usual_wait_is_too_short(problem):
    options = {"backend": Slow(0, 0.06), "jobs": 1, "seconds": 0.01}
    with pytest.raises(cpsolve.Incomplete, match="try more time"):
        cpsolve.estimate(problem, **options)
    with pytest.raises(cpsolve.Incomplete):
        cpsolve.estimate(problem, time_limit=0.1, **options)
    assert cpsolve.estimate(problem, time_limit=60, **options).share_sampled > 0


@pytest.mark.slow
def test_loading_does_not_use_up_the_sample_s_time(problem):
    assert cpsolve.estimate(problem, backend=Slow(3.2, 0), jobs=1, seconds=3).share_sampled == 1


def test_a_sample_with_no_fill_grows_only_under_a_time_limit():
    none = cpsolve.square(4, cpsolve.load_words().top(150))
    options = {"backend": Slow(0, 0.02), "jobs": 1, "seconds": 0.4}
    brief = cpsolve.estimate(none, **options)
    assert brief.count == 0 < brief.count_margin
    assert cpsolve.estimate(none, time_limit=60, **options).share_sampled == 1


@pytest.mark.parametrize(
    ("count", "margin", "words"),
    [
        (0, 2_338_000, "probably fewer than 2,340,000 (the sample had none)"),
        (0, 0.2, "probably fewer than 1 (the sample had none)"),
        (100, 900, "about 100, and probably fewer than 1,000"),
        (12_345, 678.9, "about 12,300 ± 679"),
    ],
)
def test_the_words_for_a_count(count, margin, words):
    assert _roughly(cpsolve.Estimate(count, margin, 1, 1, 0.5)) == words


@pytest.mark.parametrize("seconds", [-1, float("nan")])
@pytest.mark.parametrize(("ask", "keyword"), [("estimate", "seconds"), ("explain", "patience")])
def test_a_bad_number_of_seconds_is_refused_by_name(ask, keyword, seconds):
    with pytest.raises(cpsolve.InputError, match=f"^{keyword} must be 0 seconds or more"):
        getattr(cpsolve, ask)(cpsolve.square(2, ["ab", "ba"]), **{keyword: seconds})

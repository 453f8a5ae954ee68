"""Running several backends on one problem, and comparing their fills."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from cpsolve import kernels
from cpsolve.backends.base import Backend
from cpsolve.backends.registry import find_backend, find_backends
from cpsolve.checking.defaults import DEFAULT_BACKENDS, DEFAULT_SECONDS
from cpsolve.checking.faults import faults
from cpsolve.checking.unlowered import fills_by_evaluators
from cpsolve.errors import Incomplete, InputError, Status, notify
from cpsolve.execution.budget import Budget, Progress
from cpsolve.execution.options import RunOptions
from cpsolve.problem.fill import Fill
from cpsolve.problem.problem import Problem, statement_of
from cpsolve.search.core.compiled import Compiled
from cpsolve.search.core.search import Search
from cpsolve.search.mus import shrinkings
from cpsolve.search.run import Run
from cpsolve.words.lexicon import Lexicon

_MOST_DIFFERENCES_KEPT = 20
# Shrinking may take this many times one backend's time limit.
_SHRINKING_ALLOWANCE = 5


class Outcome(NamedTuple):
    backend: str
    status: Status
    found: int


class Difference(NamedTuple):
    fill: Fill
    times: tuple[int, ...]
    """How many times each backend gave it."""
    fault: str | None
    """Why it is not a fill of the problem, if the evaluators say that it is not."""


@dataclass(frozen=True)
class Crosscheck:
    """True only if every backend finished, and all gave the same valid fills, once each."""

    outcomes: tuple[Outcome, ...]
    is_complete: bool
    """Whether every backend finished, and then every fill was checked in time."""
    differing: int
    """How many fills were missed by a backend that finished, repeated, or invalid."""
    differences: tuple[Difference, ...]
    """The first few of them."""
    shrunk_words: tuple[str, ...] | None = None
    """A short list on which the backends still disagree."""
    is_minimal: bool = False
    """Whether they agree without any one of those words. If not, shrinking ran out of time."""
    is_lowering_checked: bool = True
    """Whether the fills were also compared with those of the search without the rules, filtered
    by their evaluators. If not, a fill that every backend loses would go unseen."""

    def __bool__(self) -> bool:
        return self.is_complete and not self.differing


def crosscheck(
    problem: Problem,
    backends: Sequence[str | Backend] = DEFAULT_BACKENDS,
    *,
    jobs: int | None = None,
    time_limit: float | None = DEFAULT_SECONDS,
    seed: int | None = None,
    shrink: bool = True,
    on_outcome: Callable[[Outcome], object] | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Crosscheck:
    """Enumerate on each backend in turn, for up to `time_limit` seconds each, and compare.

    Every fill is also checked by the rules' evaluators, which catches a fault in a lowering that
    all backends share. Where that is affordable, so is every fill of the search without the rules,
    which catches one that loses fills. On a disagreement, `shrink` looks for a minimal list that
    shows it.
    """
    found = find_backends(backends)

    def check(candidate: Problem, report: Callable[[Outcome], object] | None = None) -> Crosscheck:
        compiled, options = Compiled(statement_of(candidate)), RunOptions(jobs, seed=seed)

        def start(backend: Backend) -> Search:
            return Search(compiled, backend, Budget(time_limit, progress), options)

        return _check(start, found, report)

    result = check(problem, on_outcome)
    if result.is_complete and not result.is_lowering_checked:
        notify(
            "the search without the rules is too large, so it was not checked that their lowering "
            "loses no fill: try a shorter list too"
        )
    if not (shrink and result.differing):
        return result
    allowance = Budget(time_limit and time_limit * _SHRINKING_ALLOWANCE)

    def still_disagrees(words: Sequence[str]) -> bool:
        allowance.check()
        try:
            return check(problem.copy(_only(problem.words, words))).differing > 0
        except InputError:  # no word of some length is left
            return False

    words: Sequence[str] = list(problem.words)
    is_minimal = False
    with suppress(Incomplete):
        words = next(filter(still_disagrees, _likely_lists(problem, result)), words)
        for shorter in shrinkings(words, still_disagrees):
            words = shorter
        is_minimal = True
    return replace(result, shrunk_words=tuple(words), is_minimal=is_minimal)


def _likely_lists(problem: Problem, result: Crosscheck) -> Iterator[list[str]]:
    """The words of a differing fill often show the fault by themselves."""
    for difference in result.differences[:3]:
        yield [word for word in problem.words if word in difference.fill.words]


def _only(lexicon: Lexicon, words: Sequence[str]) -> Lexicon:
    kept = set(words).__contains__
    by_length: Mapping[int, Sequence[str]] = {
        length: list(filter(kept, lexicon.of_length(length))) for length in lexicon.lengths
    }
    return Lexicon(by_length, lexicon.spelling, lexicon.scores)


def _check(
    start: Callable[[Backend], Search],
    backends: Sequence[Backend],
    report: Callable[[Outcome], object] | None,
) -> Crosscheck:
    """`start` gives a search whose time begins to run."""
    from cpsolve.checking.tally import Tally

    statement = start(backends[0]).compiled.statement
    outcomes: list[Outcome] = []
    differences: list[Difference] = []
    differing = 0
    with closing(Tally()) as tally:
        for number, backend in enumerate(backends):
            with Run(start(backend).within(stage=backend.spec)) as run:
                try:
                    tally.add(number, (fill.letters for fill in run))
                except Incomplete as error:  # a result, which must not cost the others theirs
                    if error.status is not Status.OUT_OF_TIME:
                        notify(f"{backend.spec} did not finish: {error.reason}")
            outcomes.append(Outcome(run.backend, run.status or Status.INTERRUPTED, run.found))
            if report:
                report(outcomes[-1])
        finished = {n for n, outcome in enumerate(outcomes) if outcome.status is Status.COMPLETE}
        expected: list[Fill] | None = []
        if statement.added_rules or statement.objective:
            plainest = find_backend("native") if kernels.available() else backends[0]
            expected = fills_by_evaluators(partial(start, plainest)) if finished else None
        tally.add(len(backends), (fill.letters for fill in expected or ()))
        judging = start(backends[0]).budget.part(stage="checking fills")
        fills = max(len(expected or ()), *(outcome.found for outcome in outcomes))
        is_judged = True
        for done, (letters, sources) in enumerate(tally.sources_by_fill()):
            judging.report(min(done / fills, 1), done)
            if judging.ending:
                is_judged = False
                break
            fill = statement.fill(letters)
            fault = next(faults(statement, fill), None)
            if not fault and any(statement.smaller_images(fill, statement.symmetries)):
                fault = "is not the smallest of its orientations"
            if not fault and expected and len(backends) not in sources:
                fault = "is not among the fills that the evaluators keep"
            if fault or len(set(sources)) < len(sources) or not finished <= set(sources):
                differing += 1
                if differing <= _MOST_DIFFERENCES_KEPT:
                    times = tuple(map(sources.count, range(len(backends))))
                    differences.append(Difference(fill, times, fault))
    return Crosscheck(
        tuple(outcomes),
        is_judged and len(finished) == len(backends),
        differing,
        tuple(differences),
        is_lowering_checked=is_judged and expected is not None,
    )

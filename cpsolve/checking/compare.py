"""Timing backends on problems, under the same conditions and in turn."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from cpsolve.backends.base import Backend
from cpsolve.backends.registry import find_backends
from cpsolve.checking.comparison import Comparison
from cpsolve.checking.defaults import DEFAULT_BACKENDS, DEFAULT_SECONDS
from cpsolve.checking.measurement import Measurement as Measurement
from cpsolve.checking.measurement import Repeat, median_of, side_by_side
from cpsolve.errors import Incomplete, InputError, Status, check_limit, notify, option
from cpsolve.execution.budget import Budget, Progress
from cpsolve.execution.options import RunOptions
from cpsolve.problem.problem import Problem, statement_of
from cpsolve.problem.statement import Statement
from cpsolve.search.core.compiled import Compiled
from cpsolve.search.core.search import Search
from cpsolve.search.raw import RawModel
from cpsolve.search.run import Run


class _Instance(NamedTuple):
    name: str
    statement: Statement
    adapt: Callable[[Backend], Backend] = lambda backend: backend
    """Makes a backend run a raw model's own encoding."""

    @property
    def words(self) -> int:
        lengths = self.statement.grid.lengths
        return sum(len(self.statement.lexicon.of_length(length)) for length in lengths)


def compare(
    problem: Problem | RawModel | Mapping[str, Problem | RawModel],
    backends: Sequence[str | Backend] = DEFAULT_BACKENDS,
    *,
    jobs: int | None = None,
    time_limit: float | None = DEFAULT_SECONDS,
    seed: int | None = None,
    tops: Iterable[int] | None = None,
    repeats: int = 1,
    limit: int | None = None,
    on_measurement: Callable[[Measurement], object] | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Comparison:
    """Enumerate on each backend in turn, in processes of its own. One result for each backend on
    each problem; one that cannot take a problem has an `error`, and the others stand. The list
    has `par2`, a score for each spec, and shows as a table in a notebook.

    Args:
        problem: a problem, a raw model, or a mapping from names to those.
        time_limit: for each run.
        seed: that of the first repeat. The next has the next number, and so on.
        tops: sizes of the list to go through. A backend that does not finish one sits out the
            larger ones.
        repeats: how many times to go round the backends.
        limit: time only this many fills.
        on_measurement: called after each run, with that run's own figures.
    """
    specs = [b.strip() if isinstance(b, str) else getattr(b, "spec", "") for b in backends]
    entrants = list(zip(find_backends(backends), specs, strict=True))
    if repeats < 1:
        raise InputError(f"{option('repeats')} must be at least 1, not {repeats}")
    check_limit(limit)
    named = problem if isinstance(problem, Mapping) else {"problem": problem}
    if not named:
        raise InputError("there is no problem to compare the backends on")
    sizes = None if tops is None else sorted(tops)
    sweeps = [list(_instances(str(name), subject, sizes)) for name, subject in named.items()]

    def run_once(instance: _Instance, backend: Backend, spec: str, repeat: int) -> Measurement:
        own_seed = None if seed is None else seed + repeat
        options, budget = RunOptions(jobs, seed=own_seed), Budget(time_limit, progress)
        blank = Measurement(
            backend.spec, instance.words, problem=instance.name, spec=spec, jobs=options.workers
        )
        try:
            # Each run lowers the problem for itself, since that is part of its time.
            search = Search(Compiled(instance.statement), instance.adapt(backend), budget, options)
            result = _measure(blank, search.within(stage=spec), limit)
        except InputError as error:
            result = replace(blank, error=str(error))
        if on_measurement:
            on_measurement(result)
        return result

    results = Comparison(time_limit=time_limit)
    for sweep in sweeps:
        remaining = entrants
        for instance in sweep:
            runs: list[list[Measurement]] = [[] for _ in remaining]
            for repeat in range(repeats):
                for entrant, own in zip(remaining, runs, strict=True):
                    if not (own and own[-1].error):
                        own.append(run_once(instance, *entrant, repeat))
            measured = side_by_side(list(map(median_of, runs)))
            results += measured
            remaining = [e for e, m in zip(remaining, measured, strict=True) if m.finished]
    return results


def _instances(
    name: str, subject: Problem | RawModel, tops: list[int] | None
) -> Iterator[_Instance]:
    if isinstance(subject, RawModel):
        if tops is not None:
            raise InputError("a raw model is already encoded, so its list cannot be cut")
        statement, given = subject.snapshot()
        yield _Instance(name, statement, given.on)
        return
    statement = statement_of(subject)
    if tops is None:
        yield _Instance(name, statement)
        return
    longest = max(len(subject.words.of_length(length)) for length in subject.grid.lengths)
    if tops[-1:] > [longest]:
        notify(f"the list has only {longest:,} words of a length, so the sweep stops there")
    for top in sorted({min(top, longest) for top in tops}):
        yield _Instance(name, statement_of(subject.copy(subject.words.top(top))))


def _measure(blank: Measurement, search: Search, limit: int | None) -> Measurement:
    from cpsolve.checking.instruments import Instruments

    instruments = Instruments()
    start, cpu_at_start = time.time(), time.process_time()  # processes share the first clock
    first_fill = error = None
    with Run(replace(search, observer=instruments), limit) as run:
        try:
            for _ in run.batches():
                first_fill = first_fill or time.time() - start
        except Incomplete as ending:
            if ending.status is not Status.OUT_OF_TIME:
                error = ending.reason
                notify(f"{search.backend.spec} did not finish: {error}")
    seconds, cpu_seconds = time.time() - start, time.process_time() - cpu_at_start
    workers = instruments.latest.values()
    cpu_seconds += sum(worker.cpu_seconds for worker in workers)
    encoding = min((w.loaded_at - start for w in workers if w.loaded_at), default=None)
    solving = None if encoding is None else seconds - encoding
    variables, clauses = max(filter(None, (w.size for w in workers)), default=(None, None))
    stats: Counter[str] = Counter()
    for worker in workers:
        stats.update(worker.counts)
    status, optimum = run.status or Status.INTERRUPTED, run.optimum
    repeat = Repeat(
        seconds=seconds,
        cpu_seconds=cpu_seconds,
        solving_seconds=solving,
        status=status,
        seed=search.options.seed,
    )
    return replace(
        blank,
        backend=run.backend,
        status=status,
        count=run.found if status is Status.COMPLETE else None,
        found=run.found,
        seconds=seconds,
        encoding_seconds=encoding,
        solving_seconds=solving,
        first_fill_seconds=first_fill,
        peak_megabytes=max(filter(None, (w.megabytes for w in workers)), default=None),
        variables=variables,
        clauses=clauses,
        cpu_seconds=cpu_seconds,
        runs=[repeat],
        stats=dict(stats),
        value=optimum.value if optimum else None,
        bound=optimum.bound if optimum else None,
        error=error,
    )

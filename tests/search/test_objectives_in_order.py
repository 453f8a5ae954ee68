"""maximize((a, b)): the best a, and among those the best b."""

import io
import json
from contextlib import suppress

import pytest
from inline import Inline
from support import cli, write_words

import cpsolve
from cpsolve.search.stored.identity import identity

pytestmark = pytest.mark.filterwarnings("ignore::cpsolve.Notice")

THREES = "ear ate red are tea era ape pea eat tar rat sea set art".split()


def square():
    return cpsolve.square(3, THREES, kind="any", orientations="all")


FILLS = sorted(cpsolve.solve(square(), jobs=1))
HUGE = 10**10


def aims(p, scale):
    ranks = cpsolve.sum_of(slot.rank() for slot in p.slots)
    return p.occurrences("e") * scale - 3, p[0, 0] != "a", -ranks * scale


def values(fill, scale):
    ranks = sum(THREES.index(word) + 1 for word in fill.words)
    return fill.letters.count("e") * scale - 3, fill.letters[0] != "a", -ranks * scale


def best_of(choose, scale):
    best = choose(values(fill, scale) for fill in FILLS)
    return best, [fill for fill in FILLS if values(fill, scale) == best]


@pytest.mark.parametrize("spec", ["native", "native:general", "reference", "sat", "cpsat"])
@pytest.mark.parametrize(("aim", "choose"), [("maximize", max), ("minimize", min)])
@pytest.mark.parametrize("scale", [1, HUGE])
def test_the_optimum_its_bounds_and_its_fills(spec, aim, choose, scale):
    p, steps = square(), []
    getattr(p, aim)(aims(p, scale))
    best, fills = best_of(choose, scale)
    optimum = cpsolve.optimize(p, backend=Inline(spec, 1), jobs=1, on_better=steps.append)
    assert (optimum.value, optimum.bound, optimum.proved) == (best, best, True)
    assert p.objective.value(optimum.fill) == values(optimum.fill, scale) == best
    assert all(choose(step.bound, best) == step.bound and not step.proved for step in steps)
    assert [s.value for s in steps] == sorted({s.value for s in steps}, reverse=choose is min)
    assert sorted(cpsolve.solve(p, backend=Inline(spec, 1), jobs=1)) == fills


@pytest.mark.parametrize("spec", ["native", "cpsat"])
def test_a_maximum_is_within_the_limit_on_weights_whether_or_not_it_is_decomposed(spec):
    p = square()
    most = cpsolve.maximum(s.value(lambda word: HUGE * THREES.index(word)) for s in p.slots)
    p.maximize((most, p.occurrences("e")))
    best = max((HUGE * max(map(THREES.index, x.words)), x.letters.count("e")) for x in FILLS)
    assert cpsolve.optimize(p, backend=Inline(spec, 1), jobs=1).value == best


def test_a_run_that_is_stopped_at_each_better_fill_resumes_to_the_optimum(tmp_path):
    p, seen = square(), set()
    p.maximize(aims(p, HUGE))

    def stop(better):
        if better.value not in seen:
            seen.add(better.value)
            raise KeyError

    optimum = None
    while optimum is None:
        with suppress(KeyError):
            optimum = cpsolve.optimize(p, jobs=1, checkpoint=tmp_path / "db", on_better=stop)
    best, fills = best_of(max, HUGE)
    assert (optimum.value, optimum.proved) == (best, True)
    assert cpsolve.count(p, jobs=1, checkpoint=tmp_path / "db") == len(fills)


def test_the_order_is_part_of_the_identity():
    p = square()
    a, b, _ = aims(p, 1)
    stated = [p.copy().maximize(aim) for aim in (a, (a,), (a, b), (b, a), (a, -b), a + b)]
    stated.append(p.copy().minimize((a, b)))
    assert len({identity(each.statement()) for each in stated}) == len(stated)


def test_an_export_weighs_them_into_one_or_refuses():
    from ortools.sat.python import cp_model

    p, file, model, solver = square(), io.BytesIO(), cp_model.CpModel(), cp_model.CpSolver()
    cpsolve.export(p.copy().maximize(aims(p, 1)), file, "cpsat")
    model.proto.parse_text_format(file.getvalue().decode())
    assert solver.solve(model) == cp_model.OPTIMAL
    chosen = zip(model.proto.variables, solver.response_proto.solution, strict=True)
    letters = tuple(each.name[-1] for each, value in chosen if value and " = " in each.name)
    assert letters in [fill.letters for fill in best_of(max, 1)[1]]
    with pytest.raises(cpsolve.InputError, match="too large to be weighed"):
        cpsolve.export(p.maximize(aims(p, HUGE)), io.BytesIO(), "xcsp3")


@pytest.mark.slow
def test_a_certificate_proves_the_whole_tuple(tmp_path):
    p = square()
    p.minimize(aims(p, 1))
    best, fills = best_of(min, 1)
    assert cpsolve.certify(p, tmp_path / "proof", jobs=1).value == best
    verdict = cpsolve.verify(p, tmp_path / "proof")
    assert (verdict.faults, verdict.value, verdict.fills) == ((), best, len(fills))


def test_mistakes_are_named():
    p = square()
    with pytest.raises(cpsolve.InputError, match="at least one"):
        p.maximize(())
    with pytest.raises(TypeError, match="an objective is a total"):
        p.maximize((p.occurrences("a"), "e"))
    with pytest.raises(cpsolve.InputError, match="not one number"):
        cpsolve.count(p.add(p.copy().maximize(aims(p, 1)).objective + 1 > 0))


@pytest.mark.slow
def test_on_the_command_line(tmp_path):
    flags = ["--words", write_words(tmp_path / "words.txt", THREES), "--kind", "any", "--maximize"]
    flags.append("(p.occurrences('e') - 3, p[0, 0] != 'a', -rank)")
    result, best = cli("optimize", 3, *flags, "--format", "jsonl"), best_of(max, 1)[0]
    record = json.loads(result.stdout)
    assert (record["value"], record["bound"], record["proved"]) == ([*best], [*best], True)
    assert f"the optimum is {tuple(map(int, best))} (proved)" in result.stderr

import os
import shlex
import sys
from pathlib import Path

import pytest
from broken_backends import LosesFills, RepeatsFills
from small_lists import THREES
from support import TOO_MANY_FILLS, cli, write_words

import cpsolve
from cpsolve.execution.budget import Budget
from cpsolve.extend import register_backend

pytestmark = pytest.mark.filterwarnings("ignore::cpsolve.Notice")


@pytest.mark.slow
def test_the_default_backends_agree():
    result = cpsolve.crosscheck(cpsolve.square(3, THREES, kind="any"))
    assert result
    assert len({outcome.found for outcome in result.outcomes}) == 1 < len(result.outcomes)


@pytest.mark.slow
def test_a_backend_that_loses_fills_is_caught_and_shrunk():
    register_backend("loses", LosesFills)
    words = cpsolve.load_words().top(2000)
    result = cpsolve.crosscheck(cpsolve.square(5, words), ["native", "loses"])
    assert not result
    assert {difference.times for difference in result.differences} == {(1, 0)}
    assert result.is_minimal
    assert len(result.shrunk_words) == 10
    assert cpsolve.crosscheck(cpsolve.square(5, result.shrunk_words), ["native", "loses"]).differing
    assert cpsolve.crosscheck(cpsolve.square(5, result.shrunk_words[1:]), ["native", "loses"])


def test_repeats_are_caught():
    result = cpsolve.crosscheck(cpsolve.square(3, THREES), ["native", RepeatsFills()], shrink=False)
    assert {difference.times for difference in result.differences} == {(1, 2)}


def test_the_evaluators_catch_a_lowering_that_every_backend_shares():
    class Forgetful(cpsolve.Rule):
        def holds(self, fill):
            return "t" not in fill.letters

        def lower(self, lowering):
            pass

    problem = cpsolve.square(3, THREES, kind="any").add(Forgetful())
    result = cpsolve.crosscheck(problem, ["native", "native:general"], shrink=False)
    assert result.differing == sum("t" in fill.letters for fill in cpsolve.solve(problem)) > 0
    assert "Forgetful" in result.differences[0].fault


@pytest.mark.slow
def test_the_command_saves_a_list_and_a_command_that_replays_it(tmp_path):
    plugin = tmp_path / "broken-1.0.dist-info"
    plugin.mkdir()
    (plugin / "METADATA").write_text("Metadata-Version: 2.1\nName: broken\nVersion: 1.0\n")
    (plugin / "entry_points.txt").write_text(
        "[cpsolve.backends]\nloses = broken_backends:LosesFills\n"
    )
    env = {
        "PYTHONPATH": os.pathsep.join(
            [str(tmp_path), str(Path(sys.modules["broken_backends"].__file__).parent)]
        )
    }
    write_words(tmp_path / "my words.txt", THREES)
    flags = [
        "--words",
        "my words.txt",
        "--top=44",
        "--kind",
        "any",
        "--row",
        "2=a..",
        "--fold-accents",
    ]
    first = cli("crosscheck", 3, *flags, "--backends", "native,loses", cwd=tmp_path, env=env)
    assert first.returncode == 1, first.stderr
    assert "times given: native:join 1, loses 0" in first.stdout
    replay = shlex.split(first.stdout.splitlines()[-1])
    assert {"2=a..", "--fold-accents", "crosscheck-1.txt"} <= set(replay)
    assert len(cpsolve.load_words(tmp_path / "crosscheck-1.txt")) <= 6
    assert cli(*replay[1:], cwd=tmp_path, env=env).returncode == 1


@pytest.mark.slow
def test_out_of_time_is_not_agreement():
    result = cli("crosscheck", *TOO_MANY_FILLS, "--backends", "native,sat", "--time-limit", 0.3)
    assert (result.returncode, result.stdout) == (3, "")
    assert "--top" in result.stderr


def test_a_check_that_is_cut_short_does_not_claim_to_have_checked_the_lowering(monkeypatch):
    def out_of_time_while_checking(budget):
        return cpsolve.Status.OUT_OF_TIME if budget.stage == "checking fills" else None

    monkeypatch.setattr(Budget, "ending", property(out_of_time_while_checking))
    problem = cpsolve.square(3, THREES, kind="any")
    result = cpsolve.crosscheck(problem.add(problem.occurrences("e") > 0), ["native"], jobs=1)
    assert result.outcomes[0].status is cpsolve.Status.COMPLETE
    assert not result.is_complete
    assert not result.is_lowering_checked

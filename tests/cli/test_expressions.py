"""--rule, --maximize, --minimize, --ban and cpsolve optimize."""

import json
import re
import shlex

import pytest
from small_lists import THREES
from support import cli, refusal, succeeds, write_words

import cpsolve


@pytest.fixture
def square(tmp_path):
    return [3, "--kind", "any", "--words", write_words(tmp_path / "words.txt", THREES)]


FILLS = list(cpsolve.solve(cpsolve.square(3, THREES, kind="any")))


def test_rules_and_bans(square):
    rules = ["--rule", 'sum(slot[-1] == "t" for slot in p.slots) <= 2', "--ban", "are"]
    rules += ["--rule", "slot.satisfies(lambda word: word != 'ago') for slot in p.slots"]
    expected = sum(
        sum(word[-1] == "t" for word in fill.words) <= 2 and not {"are", "ago"} & {*fill.words}
        for fill in FILLS
    )
    assert 0 < int(succeeds("count", *square, *rules)) == expected < len(FILLS)


def test_optimize_gives_one_fill_and_its_figures(square):
    least = min(sum(map(fill.lexicon.rank, fill.words)) for fill in FILLS)
    result = cli("optimize", *square, "--minimize", "rank", "--format", "jsonl")
    record = json.loads(result.stdout)
    assert (record["value"], record["bound"], record["proved"]) == (least, least, True)
    assert sum(THREES.index(word) + 1 for word in record["words"]) == least
    assert f"{least} (proved)" in result.stderr


@pytest.mark.slow
def test_optimize_with_no_fill_or_too_little_time(square):
    assert succeeds("optimize", *square, "--maximize", "score", "--rule", "any_of([])") == ""
    never_proved = ["5x6", "--kind", "any", "--backend", "native:guided"]
    flags = ["--maximize", "p.distinct_letters()", "--format", "jsonl", "--time-limit"]
    runs = (cli("optimize", *never_proved, *flags, seconds) for seconds in (2, 8, 32))
    record = json.loads(next(run for run in runs if run.returncode == 0).stdout)
    assert record["value"] < record["bound"] == 26
    assert record["proved"] is False
    assert "nothing to optimize" in refusal("optimize", *square)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flag", "expression", "message"),
    [
        ("--rule", "p[0, 0] ==", "not a Python expression"),
        ("--rule", "", "not a Python expression"),
        ("--rule", "q.slots", "NameError"),
        ("--rule", "exit(0)", "SystemExit"),
        ("--rule", "p.occurrences('e')", "compare it"),
        ("--rule", "[p[0, 0] == 'a', 3]", "should give a rule"),
        ("--rule", "1 < p.occurrences('e') < 3", "neither true nor false"),
        ("--rule", "p.diagonal.rank() > 1", "needs a slot"),
        ("--rule", "p.rows[0].satisfies(lambda word: word[9])", "IndexError.*given the word 'ace'"),
        ("--maximize", "p.rows[0].value(int)", "ValueError.*given the word 'ace'"),
        ("--minimize", "3", "should give a total"),
    ],
)
def test_a_bad_expression_is_refused(square, flag, expression, message):
    assert re.search(message, refusal("count", *square, flag, expression))


TOO_TIGHT = """
import cpsolve

class FewEs(cpsolve.Rule):
    def holds(self, fill):
        return fill.letters.count("e") <= 3

    def lower(self, lowering):
        lowering.total([(cell, "e", 1) for cell in range(9)], high=2)

def build(shape, words, kind="any"):
    return cpsolve.Problem(shape, words, kind=kind).add(FewEs())
"""


@pytest.mark.slow
def test_crosscheck_catches_a_lowering_that_is_too_tight_and_replays_it(square, tmp_path):
    (tmp_path / "model.py").write_text(TOO_TIGHT)
    flags = ["--model", "model.py", "--backends", "native", "--ban", "wet"]
    flags += ["--rule", """~(p[0, 0] == "z") # it's $HOME"""]
    result = cli("crosscheck", *square, *flags, cwd=tmp_path)
    assert result.returncode == 1
    assert "the lowering of one loses it" in result.stdout
    replay = shlex.split(result.stdout.splitlines()[-1])
    assert {flags[-1], "wet"} <= set(replay)
    assert cli(*replay[1:], cwd=tmp_path).returncode == 1


@pytest.mark.slow
def test_crosscheck_says_when_it_cannot_check_the_lowering():
    result = cli("crosscheck", 4, "--include", "quiz", "--backends", "native")
    assert result.returncode == 0
    assert "not checked that their lowering loses no fill" in result.stderr


def test_scores_of_a_list_that_has_none_earn_one_notice(square):
    assert cli("optimize", *square, "--maximize", "score").stderr.count("has no scores") == 1
    assert "has no scores" not in cli("optimize", *square, "--maximize", "rank").stderr

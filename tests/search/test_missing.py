import re
from itertools import islice, product

import numpy as np
import pytest
from brute_force import all_fills
from inline import Inline
from problems import random_problems
from small_lists import ONE_DOUBLE, ONE_SQUARE, THREES
from support import succeeds, write_words

import cpsolve
from cpsolve.problem.rules import relaxed
from cpsolve.search.tally import missing_words
from cpsolve.words.likeness import TrigramModel

pytestmark = pytest.mark.filterwarnings("ignore::cpsolve.Notice")


def by_adding(words, alphabet, make):
    """By the definition: add each string to the list, and see which fills then have it once."""
    found = {}
    for text in map("".join, product(alphabet, repeat=3)):
        if text not in words:
            fills = cpsolve.solve(make([*words, text]), jobs=1, backend="native:general")
            once = (
                fill for fill in fills if max(fill.rows.count(text), fill.columns.count(text)) == 1
            )
            if using := [fill.letters for fill in once]:
                found[text] = len(using), min(using)
    return found


def as_dict(answer):
    return {word: (fills, example.letters) for word, fills, example in answer}


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["double", "symmetric"])
def test_they_are_the_strings_that_would_each_bring_fills(kind):
    words = "aab aba abc bca cab cbb acc baa bbc".split()
    expected = by_adding(words, "abc", lambda listed: cpsolve.square(3, listed, kind=kind))
    assert len(expected) > 3
    for backend in ("native:join", "native:general", "sat", "cpsat"):
        square = cpsolve.square(3, words, kind=kind)
        answer = cpsolve.missing(square, backend=Inline(backend, 2), jobs=1)
        assert as_dict(answer) == expected, backend
        assert answer.fills == sum(fills for fills, _ in expected.values())


@pytest.mark.slow
def test_any_rules_on_any_grid_agree_with_brute_force():
    backends, compared = ["native", "native:general", "sat", "reference"], 0
    for number, (problem, alphabet) in enumerate(islice(random_problems("missing"), 80)):
        loose = problem.copy().relax()
        slots = [x for x in loose.slots if x.numbers in loose.statement().relaxed_slots]
        has_equalities = any("equals" in str(rule) for rule in problem.rules)
        if problem.kind == "symmetric" or has_equalities or not slots:
            continue
        slots = list({slot.numbers: slot for slot in slots}.values())
        loose.add(sum(~cpsolve.is_word(slot) for slot in slots) == 1)
        expected = {}
        for fill in map(loose.statement().fill, all_fills(loose, alphabet)):
            (word,) = (fill[slot] for slot in slots if fill[slot] not in problem.words)
            count, first = expected.get(word, (0, fill.letters))
            expected[word] = count + 1, first
        answer = cpsolve.missing(problem, backend=Inline(backends[number % 4], 2), jobs=1)
        assert as_dict(answer) == expected, number
        compared += bool(expected)
    assert compared > 10


def test_a_list_that_lost_a_word_of_its_one_square():
    answer = cpsolve.missing(cpsolve.square(3, ONE_DOUBLE[:-1]))
    assert list(answer.lines()) == ["cfi\t1\tabc def ghi"]
    assert (len(answer), answer[-1].word, answer[:5]) == (1, "cfi", list(answer))
    words = [word for word in ONE_SQUARE if word != "ice"]
    assert "ice" in as_dict(cpsolve.missing(cpsolve.square(3, words, kind="symmetric")))


def test_with_no_near_miss_it_is_empty():
    answer = cpsolve.missing(cpsolve.square(3, ["abc", "def"]))
    assert (len(answer), list(answer), list(answer.lines()), answer.fills) == (0, [], [], 0)


def test_a_slot_may_have_a_length_that_no_word_has(tmp_path):
    grid = write_words(tmp_path / "grid.txt", ["...", ".#."])
    answer = cpsolve.missing(cpsolve.Problem(grid, ["ab", "cd"]))
    assert sorted(answer.lines())[0] == "aac\t1\taac b#d"
    assert len(answer) == 8


def test_a_limit_keeps_the_first_with_their_whole_counts_and_holds_few_others(monkeypatch):
    problem = cpsolve.square(3, THREES)
    whole = list(cpsolve.missing(problem))
    monkeypatch.setattr(missing_words, "_CHUNK", 4)
    sizes, add = [], missing_words.Shortlist.add

    def add_and_measure(shortlist, entries):
        add(shortlist, entries)
        sizes.append(len(shortlist.tally))

    monkeypatch.setattr(missing_words.Shortlist, "add", add_and_measure)
    assert list(cpsolve.missing(problem, limit=7, backend=Inline("native", 40))) == whole[:7]
    assert max(sizes) <= 18 < len(whole)
    assert any(each.fills > 1 for each in whole[:7])


def test_strings_that_look_like_the_list_s_words_come_first():
    words = np.array([[0, 1, 2], [0, 1, 0], [2, 0, 1], [1, 2, 0]])
    model = TrigramModel([words, np.array([[0, 1]])], letters=4)
    word, alike, odd, foreign = model.likeness(
        np.array([[0, 1, 2], [2, 0, 4], [1, 1, 1], [3, 3, 3]])
    )
    assert word > alike > odd > foreign
    assert model.likeness(np.array([[2, 0]])) == pytest.approx(alike)


def test_a_rule_with_too_many_strings_to_try_is_tested_on_fills(monkeypatch):
    problem = cpsolve.square(3, THREES)
    problem.add(slot.matches(re.compile(".*[aeo].*")) for slot in problem.rows)
    problem.add(problem[0, 0] != "c")
    expected = list(cpsolve.missing(problem))
    monkeypatch.setattr(relaxed, "MAX_STRINGS", 100)
    with pytest.warns(cpsolve.Notice, match="tested on each finished fill"):
        assert list(cpsolve.missing(problem)) == expected != []


def test_no_string_has_a_digraph_in_two_cells():
    words = cpsolve.load_words(["ca", "ha", "cha"], digraphs=["ch"])
    problem = cpsolve.Problem(cpsolve.Grid([[0, 1]]), words)
    letters = {each.example.letters for each in cpsolve.missing(problem)}
    assert ("ch", "h") in letters
    assert ("c", "h") not in letters


def test_a_run_that_is_cut_short_hands_over_what_it_has_and_resumes(tmp_path):
    problem, so_far = cpsolve.square(3, THREES), []
    whole, tested = as_dict(cpsolve.missing(problem)), []

    def stop_soon(fill):
        tested.append(fill)
        if len(tested) > 30:
            raise cpsolve.Incomplete(cpsolve.Status.OUT_OF_TIME)
        return True

    with pytest.raises(cpsolve.Incomplete) as stop:
        cpsolve.missing(problem.copy().require(stop_soon), on_stop=so_far.append, jobs=1)
    assert stop.value.found == so_far[0].fills == sum(each.fills for each in so_far[0]) > 0
    assert as_dict(so_far[0]).keys() < whole.keys()
    for _ in range(2):
        assert as_dict(cpsolve.missing(problem, checkpoint=tmp_path / "db")) == whole


def test_slots_with_lists_of_their_own_lack_no_word():
    problem = cpsolve.square(3, THREES)
    problem.add(slot.uses(THREES) for slot in problem.slots)
    with pytest.raises(cpsolve.InputError, match="no slot draws on the word list"):
        cpsolve.missing(problem)


@pytest.mark.slow
def test_the_command_prints_a_word_its_count_and_a_fill(tmp_path):
    answer = cpsolve.missing(cpsolve.square(3, THREES))[:4]
    words = write_words(tmp_path / "words.txt", THREES)
    assert succeeds("missing", 3, "--words", words, "--limit", 4).splitlines() == [
        f"{word}\t{fills}\t{' '.join(example.rows)}" for word, fills, example in answer
    ]

from pathlib import Path

import pytest

from cpsolve.words.loading import load_words

SLURS = Path(__file__).parents[2] / "scripts" / "english_slurs.txt"


@pytest.fixture(scope="module")
def english():
    return load_words()


def test_it_has_distinct_plain_words_filed_under_their_lengths(english):
    assert 110_000 < len(english) == len(set(english)) < 113_000
    assert set("".join(english)) == set("abcdefghijklmnopqrstuvwxyz")
    for length in english.lengths:
        assert set(map(len, english.of_length(length))) == {length}


def test_common_words_come_first(english):
    assert english.of_length(3)[0] == "the"
    assert english.rank("house") < english.rank("gourd") < english.rank("fubsy")


def test_it_has_no_slurs_or_names_but_keeps_innocent_words(english):
    lines = SLURS.read_text().splitlines()
    slurs = {word for line in lines if not line.startswith("#") for word in line.split()}
    assert slurs
    assert slurs.isdisjoint(english)
    assert "london" not in english
    assert {"spice", "raccoon", "dike", "retardant", "cafe", "color"} <= set(english)

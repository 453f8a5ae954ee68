"""What notices advise, and that the advice works."""

import pytest
from support import cli

import cpsolve

SIX = "bat ore wed bow are ted"
STEMS = "bat/S\nore/S\nwed/SD\nbow/SDG\nare\nted/S\n"


def test_the_commonest_cause_of_skipping_comes_first(read):
    notice = read("cat\nb2b\ndog\nx-ray\nemu\nt-bone\n").notices
    assert "3 entries (2 like line 4, 'x-ray': has spaces or punctuation; 1: has digits)" in notice


def test_stems_with_flags_point_to_the_hunspell_layout(read):
    assert "layout='hunspell'" in read(STEMS).notices
    assert "squeeze=True" not in read(STEMS).notices
    assert "layout='hunspell'" in read(STEMS, squeeze=True).notices
    assert read(STEMS, layout="hunspell").words == SIX


def test_the_command_line_is_advised_in_flags():
    assert "--layout hunspell" in cli("words", "-", stdin=STEMS).stderr


def test_other_slashes_are_punctuation(read):
    assert "squeeze=True" in read("cat\nand/or\nAC/DC\n").notices
    assert not read("cat\nand/or\nAC/DC\n", squeeze=True).notices


@pytest.mark.parametrize(
    "source",
    [
        'WORDS = ["bat", "ore", "wed",\n         "bow", "are", "ted"]\n',
        'const LIST = ["bat", "ore", "wed", "bow", "are", "ted"];\n',
        "import os\n\nWORDS: set[str] = {\n 'bat', 'ore', 'wed',\n 'bow', 'are', 'ted',\n}\n",
        'export const all = new Set(["bat","ore","wed",\n"bow","are","ted"]);\n',
    ],
    ids=["wrapped", "one line", "typed set", "call"],
)
def test_a_list_in_a_program_flows(read, source):
    assert read(source, layout="flowing").words == SIX


def test_a_legacy_encoding_after_much_ascii_is_shown_and_can_be_named(read):
    content = ("plain\n" * 9000 + "слово\nбуква\nсетка\n").encode("cp1251")
    guessed = read(content)
    assert "name its encoding" in guessed.notices
    assert guessed.lexicon.reports[0].encoding in guessed.notices
    assert read(content, encoding="cp1251").words == "plain слово буква сетка"


def test_a_built_in_list_without_its_prefix_is_a_file_or_gets_advice(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(cpsolve.InputError, match="builtin:everyday"):
        cpsolve.load_words("everyday")
    (tmp_path / "everyday").write_text("cat\ndog\n")
    assert list(cpsolve.load_words("everyday")) == ["cat", "dog"]


def test_a_list_of_files_gets_advice(tmp_path):
    (file := tmp_path / "words.txt").write_text("cat\n")
    with pytest.warns(cpsolve.Notice, match="one by one"), pytest.raises(cpsolve.InputError):
        cpsolve.load_words([str(file)])

import os
import pty
import subprocess
import sys

import pytest
from small_lists import ONE_DOUBLE, THREES
from support import COMMAND, TOO_MANY_FILLS, cli, refusal, succeeds, write_words


@pytest.fixture
def words(tmp_path):
    return write_words(tmp_path / "words.txt", ONE_DOUBLE)


def on_a_terminal(*arguments):
    """All that a command shows when both its streams are a terminal."""
    ours, theirs = pty.openpty()
    env = {**os.environ, "TERM": "xterm"}
    with subprocess.Popen([*COMMAND, *map(str, arguments)], stdout=theirs, stderr=theirs, env=env):
        os.close(theirs)
        shown = b""
        try:
            while chunk := os.read(ours, 65536):
                shown += chunk
        except OSError:  # how Linux says that the other end has closed
            pass
    os.close(ours)
    return shown.decode()


@pytest.mark.slow
def test_the_built_in_list_needs_no_file():
    lines = succeeds("solve", 5, "--top", 2000, "--format", "line").splitlines()
    assert len(set(lines)) == len(lines) == int(succeeds("count", 5, "--top", 2000)) > 0


@pytest.mark.slow
def test_results_and_the_summary_go_to_different_streams(words):
    result = cli("solve", 3, "--words", words, "--orientations", "all", "--format", "line")
    assert sorted(result.stdout.splitlines()) == ["abc def ghi", "adg beh cfi"]
    assert "2 fills" in result.stderr
    assert "native:join: complete" in result.stderr
    assert cli("count", 3, "--words", words, "--quiet").stderr == ""


def test_rows_by_columns():
    output = succeeds(
        "solve", "2x3", "--words", "-", "--format", "line", stdin="abc\ndef\nad\nbe\ncf\n"
    )
    assert output == "abc def\n"


def test_a_limit_is_not_a_count():
    result = cli("solve", 4, "--limit", 3, "--format", "line")
    assert (result.returncode, len(result.stdout.splitlines())) == (0, 3)
    assert "limit" in result.stderr


def test_a_closed_pipe_ends_quietly():
    with subprocess.Popen(
        [*COMMAND, "solve", "4"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(timeout=60), process.stderr.read()) == (0, b"")


def test_help_into_a_closed_pipe_is_no_failure_but_a_mistake_still_is():
    reading, writing = os.pipe()
    os.close(reading)
    codes = [
        subprocess.run([*COMMAND, "count", flag], stdout=writing, stderr=writing).returncode
        for flag in ("--help", "--no-such-flag")
    ]
    os.close(writing)
    assert codes[0] == 0 != codes[1]


def test_a_terminal_gets_twenty_fills_and_a_pointer():
    shown = on_a_terminal("solve", 4, "--format", "jsonl")
    assert shown.count('{"rows"') == 20
    assert "--all" in shown


@pytest.mark.slow
def test_a_terminal_gets_a_progress_bar_that_goes_away():
    shown = on_a_terminal("count", *TOO_MANY_FILLS, "--time-limit", 4)
    bar, _, last_words = shown.rpartition("\x1b[2K")
    assert "found" in bar
    assert "%" in bar
    assert last_words.startswith("incomplete")


@pytest.mark.slow
def test_output_is_utf8_whatever_the_locale(tmp_path):
    greek = write_words(tmp_path / "greek.txt", ["ΑΒ", "ΓΣ", "ΑΓ", "βς"])
    env = {
        "LC_ALL": "C",
        "PYTHONIOENCODING": "ascii",
        "PYTHONUTF8": "0",
        "PYTHONCOERCECLOCALE": "0",
    }
    assert succeeds("solve", 2, "--words", greek, "--format", "line", env=env) == "αβ γσ\n"


@pytest.mark.slow
@pytest.mark.parametrize("arguments", [["--help"], ["count", "4", "--top", "300"]])
def test_the_native_path_imports_no_heavy_library(arguments):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], *arguments]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip().split(".")[0] for line in result.stderr.splitlines()}
    assert "cpsolve" in imported
    assert not imported & {"ortools", "pysat", "numpy", "networkx", "distributed", "matplotlib"}


@pytest.mark.slow
def test_rule_flags(tmp_path):
    words = write_words(tmp_path / "words.txt", [*ONE_DOUBLE, "aei", "ceg"])
    solve = ["solve", 3, "--words", words, "--format", "line"]
    assert succeeds(*solve, "--col", "1=.B.") == "adg beh cfi\n"
    assert succeeds(*solve, "--diagonals", "--orientations", "all") == "abc def ghi\n"
    assert succeeds(*solve, "--include", "beh") == "abc def ghi\n"
    for excluded in ("def", "cfi", "ceg"):  # across, down and on a diagonal
        exclude = write_words(tmp_path / "exclude.txt", [excluded])
        assert succeeds(*solve, "--diagonals", "--exclude", exclude) == ""


@pytest.mark.slow
def test_a_score_floor_removes_the_only_fill(tmp_path):
    scored = write_words(
        tmp_path / "scored.txt", [f"{w};{25 if w == 'def' else 60}" for w in ONE_DOUBLE]
    )
    assert succeeds("count", 3, "--words", scored, "--min-score", 25) == "1\n"
    assert succeeds("count", 3, "--words", scored, "--min-score", 50) == "0\n"


@pytest.mark.slow
def test_a_name_that_the_list_lacks():
    result = cli(
        "solve", 5, "--kind", "symmetric", "--row", "1=sarah", "--limit", 1, "--format", "line"
    )
    assert result.stdout.startswith("sarah ")
    assert "'sarah' is not in the word list" in result.stderr


@pytest.mark.slow
def test_no_fill_is_explained(tmp_path):
    words = write_words(tmp_path / "words.txt", THREES)
    result = cli("solve", 3, "--words", words, "--row", "1=zz.")
    assert (result.returncode, result.stdout) == (0, "")
    assert "no word fits row 1" in result.stderr


@pytest.mark.slow
def test_an_estimate_cannot_be_taken_for_a_count(words):
    assert succeeds("count", 3, "--words", words, "--estimate").startswith(
        "fills: exactly 1\ntime: "
    )
    minutes_long = [6, "--kind", "any", "--backend", "native:general"]
    assert succeeds("count", *minutes_long, "--estimate").startswith("fills: about ")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("3 --words missing.txt", "missing.txt"),
        ("3 --words empty.txt", "empty"),
        ("3x4 --words words.txt", "no word of length 4"),
        ("five", "not a size"),
        ("5x", "not a size"),
        ("0", "1 to 64"),
        ("1", "no slot"),
        ("5x100000", "1 to 64"),
        ("3x4 --kind symmetric", "own transpose"),
        ("3x4 --diagonals", "only a square"),
        ("3 --top 0", "at least 1"),
        ("3 --limit 0", "at least 1"),
        ("3 --jobs 0", "jobs"),
        ("3 --time-limit -1", "time limit"),
        ("3 --limit 1 --all", "not both"),
        ("3 --row 4=cat", "from 1 to 3"),
        ("3 --col cat", "N=PATTERN"),
        ("3 --row 1=cats", "4 cells"),
        ("3 --include c4t", "not a word"),
        ("3 --format yaml", "no format"),
        ("3 --backend sat:kissat404", "soundly"),
        ("3 --model magic", "not a file"),
        ("3 --words words.txt -o words.txt", "also reads it"),
        ("3 -o missing/out.txt", "no folder"),
        ("3 -o out.json", "give --format"),
        ("3 --exclude love", "takes a file"),
        ("3 --checkpoint c.db", "needs -o"),
    ],
)
def test_bad_input_gets_one_message_and_destroys_nothing(tmp_path, words, arguments, message):
    (tmp_path / "empty.txt").touch()
    (tmp_path / "out.txt").write_text("kept")
    output = [] if "-o" in arguments.split() or "--checkpoint" in arguments else ["-o", "out.txt"]
    assert message in refusal("solve", *arguments.split(), *output, cwd=tmp_path)
    assert (tmp_path / "out.txt").read_text() == "kept"
    assert words.read_text().split() == ONE_DOUBLE

"""Full disks, two writers and closed streams."""

import errno
import os
import resource
import signal
import subprocess
import sys

import psutil
import pytest
from processes import has_content, start, wait_until
from small_lists import THREES
from support import COMMAND, TOO_MANY_FILLS, refusal, succeeds

import cpsolve
from cpsolve.cli import terminal
from cpsolve.output.destination import opened

FEW = ["3", "--top", "200"]


def with_room_for(size, *arguments):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    env = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
    with start(*arguments, preexec_fn=limit_file_size, env=env) as process:
        assert "File too large" in process.stderr.read()
        assert process.wait() == 3


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        *(["solve", "--format", format] for format in ("html", "ipuz", "puz")),
        ["export", "--format", "dimacs"],
    ],
    ids=lambda command: command[-1],
)
def test_a_full_disk_leaves_a_whole_file_as_it_was(tmp_path, command):
    path = tmp_path / "out"
    path.write_text("good")
    with_room_for(60, *command, *FEW, "-o", path)
    assert path.read_text() == "good"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.slow
def test_a_full_disk_leaves_no_half_fill(tmp_path):
    path = tmp_path / "out"
    with_room_for(100_001, "solve", 4, "--top", 2500, "--format", "line", "-o", path)
    assert {len(line) for line in path.read_text().splitlines(keepends=True)} <= {20}


def test_a_replaced_file_keeps_its_mode_and_the_links_to_it(tmp_path):
    page, link = tmp_path / "page.html", tmp_path / "link.html"
    page.touch(mode=0o600)
    link.symlink_to(page)
    (tmp_path / ".page.html.partial").write_text("left by a run that was killed")
    cpsolve.write(cpsolve.solve(cpsolve.square(3, THREES, kind="any")), link)
    assert link.is_symlink()
    assert "</html>" in page.read_text()
    assert page.stat().st_mode & 0o777 == 0o600
    assert set(tmp_path.iterdir()) == {page, link}


@pytest.mark.parametrize("obstacle", ["a read-only folder", "a mounted file", "a long name"])
def test_a_whole_file_is_written_wherever_a_plain_one_can_be(tmp_path, monkeypatch, obstacle):
    def busy(*_):
        raise OSError(errno.EBUSY, "busy")

    path = tmp_path / ("é" * 127 if obstacle == "a long name" else "out")
    path.write_text("something longer")
    if obstacle == "a read-only folder":
        monkeypatch.setattr(os, "access", lambda name, _: not os.path.isdir(name))
    elif obstacle == "a mounted file":
        monkeypatch.setattr(os, "replace", busy)
    with opened(path, whole=True) as out:
        out.writelines([b"one\n", b"two\n"])
    assert path.read_text() == "one\ntwo\n"
    assert list(tmp_path.iterdir()) == [path]


def test_a_signal_while_a_page_is_being_saved_does_not_cost_it(tmp_path, monkeypatch):
    def interrupt(_):
        monkeypatch.undo()
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt), opened(tmp_path / "page", whole=True) as out:
        out.write(b"page")
    assert (tmp_path / "page").read_text() == "page"


@pytest.mark.slow
def test_a_page_can_go_to_standard_output_by_name(tmp_path):
    with open(tmp_path / "out", "w+") as file:
        with start("solve", *FEW, "--format", "html", "-o", "/dev/stdout", stdout=file) as process:
            assert process.wait() == 0
        assert "</html>" in file.read()


SAYS_WHEN_IT_HAS_FILLS = """
import itertools, time, cpsolve
def build(shape, words):
    seen = itertools.count()
    def stall(fill):
        if next(seen) == 5:
            print("stalled", flush=True)
            time.sleep(100)
        return True
    return cpsolve.Problem(shape, words, orientations='all').require(stall)
"""


@pytest.mark.slow
def test_a_hang_up_keeps_the_page(tmp_path):
    (model := tmp_path / "model.py").write_text(SAYS_WHEN_IT_HAS_FILLS)
    page = tmp_path / "page.html"
    with start("solve", 3, "--model", model, "-o", page) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGHUP)
        assert process.wait(timeout=30) == 129
    assert "Incomplete (interrupted)" in page.read_text()
    assert "</html>" in page.read_text()


REJECTS_EVERY_FILL = """
import cpsolve
def build(shape, words):
    return cpsolve.Problem(shape, words).require(lambda fill: False)
"""


@pytest.mark.slow
@pytest.mark.parametrize("first", ["line", "html"])
def test_a_second_run_is_refused_the_same_file_until_the_first_is_gone(tmp_path, first):
    path, link = tmp_path / "out", tmp_path / "link"
    link.symlink_to(path)
    model = tmp_path / "model.py"
    model.write_text(REJECTS_EVERY_FILL)
    flags = [*TOO_MANY_FILLS, "--model", model]
    with start("solve", *flags, "--format", first, "-o", path) as process:
        wait_until(lambda: len(psutil.Process(process.pid).threads()) > 1 and path.exists())
        process.send_signal(signal.SIGSTOP)
        assert "in use by another run" in refusal("solve", *FEW, "-o", link)
        assert "in use by another run" in refusal("solve", *FEW, "--format", "html", "-o", path)
        process.kill()
    succeeds("solve", *FEW, "-o", path)
    assert has_content(path)


def test_a_disk_without_locks_can_be_written(tmp_path, monkeypatch):
    def no_locks(*_, **__):
        raise OSError(errno.ENOLCK, "no locks")

    monkeypatch.setattr("filelock.lock_descriptor", no_locks)
    with opened(tmp_path / "out") as out:
        out.write(b"text")
    assert (tmp_path / "out").read_text() == "text"


def redirected(redirection, *arguments):
    command = ["sh", "-c", f'exec "$@" {redirection}', "sh", *COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


@pytest.mark.slow
@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full", "<&- 2>&-"])
def test_standard_error_is_not_needed(redirection):
    expected = cpsolve.count(cpsolve.square(3, cpsolve.load_words().top(200)))
    result = redirected(redirection, "count", *FEW, "--seed", 1, "-j", 2, "--backend", "sat")
    assert (result.returncode, result.stdout) == (0, f"{expected}\n")


@pytest.mark.slow
@pytest.mark.parametrize("command", [["count", 8], ["solve", 8], ["models"], ["--version"]])
def test_a_closed_standard_output_is_refused_at_once(command):
    result = redirected(">&-", *command)
    assert (result.returncode, result.stderr[:32]) == (2, "error: standard output is closed")


@pytest.mark.slow
def test_no_stream_is_needed_to_write_a_file(tmp_path):
    assert redirected("<&- >&- 2>&-", "solve", *FEW, "-o", tmp_path / "out").returncode == 0
    assert sorted((tmp_path / "out").read_text()) == sorted(succeeds("solve", *FEW))


@pytest.mark.parametrize(
    ("platform", "error"), [("win32", terminal.ReaderGone), ("linux", OSError)]
)
def test_a_closed_pipe_is_einval_on_windows_alone(monkeypatch, platform, error):
    def fail(_):
        raise OSError(errno.EINVAL, "Invalid argument")

    with monkeypatch.context() as patch, open(os.devnull, "w") as stdout:
        patch.setattr(sys, "stdout", stdout)
        patch.setattr(stdout.buffer, "write", fail)
        patch.setattr(sys, "platform", platform)
        with pytest.raises(error):
            terminal.show("text")

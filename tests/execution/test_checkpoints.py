import random
import resource
import shutil
import sqlite3
import time
from contextlib import closing, suppress
from itertools import islice

import pytest
from processes import has_content, start, wait_until
from small_lists import THREES
from support import TOO_MANY_FILLS, cli, refusal, succeeds

import cpsolve

pytestmark = pytest.mark.filterwarnings("ignore:resuming:cpsolve.Notice")

SEVERAL_SECONDS = {
    "native": ["5", "--top", "6000"],
    "sat": ["4", "--top", "1000"],
}


def sorted_lines(text):
    return sorted(text.splitlines())


def finished_parts(checkpoint, folder):
    """Read from a copy, since a run may hold the lock. A torn copy has none."""
    for suffix in ("", "-journal"):
        (folder / f"copy.db{suffix}").unlink(missing_ok=True)
        with suppress(FileNotFoundError):
            shutil.copy(f"{checkpoint}{suffix}", folder / f"copy.db{suffix}")
    with closing(sqlite3.connect(folder / "copy.db")) as db, suppress(sqlite3.DatabaseError):
        return set(db.execute("SELECT unit FROM finished"))
    return set()


@pytest.mark.slow
@pytest.mark.parametrize("backend", SEVERAL_SECONDS)
def test_kills_at_random_moments_lose_and_repeat_nothing(tmp_path, backend):
    problem = [*SEVERAL_SECONDS[backend], "--format", "line"]
    expected = sorted_lines(succeeds("solve", *problem))
    output, checkpoint = tmp_path / "fills.txt", tmp_path / "run.db"
    command = ["solve", *problem, "--backend", backend, "-o", output, "--checkpoint", checkpoint]
    rng = random.Random(7)
    finished = set()
    for attempt in range(5):
        with start(*command, "--jobs", 1) as process:
            if attempt == 0:
                wait_until(checkpoint.exists)  # as it is being made
            elif attempt == 1:
                wait_until(lambda: finished_parts(checkpoint, tmp_path))
            else:
                time.sleep(rng.uniform(0.3, 1.7))
            process.kill()
        earlier, finished = finished, finished_parts(checkpoint, tmp_path)
        assert earlier <= finished
        assert finished or attempt == 0, "no work survived"
    for jobs in (3, 1):  # the second time it is finished already
        succeeds(*command, "--jobs", jobs)
        assert sorted_lines(output.read_text()) == expected


def test_a_run_with_nothing_left_to_do_removes_a_spent_journal(tmp_path):
    problem, path = cpsolve.square(3, THREES, kind="any"), tmp_path / "run.db"
    answer, content = cpsolve.count(problem, checkpoint=path, jobs=1), path.read_bytes()
    (tmp_path / "run.db-journal").write_bytes(bytes(512))  # as a kill after a commit leaves it
    assert cpsolve.count(problem, checkpoint=path, jobs=1) == answer
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], content)


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["native", "native:general", "sat", "cpsat", "reference"])
@pytest.mark.parametrize("is_lopsided", [False, True])
def test_resuming_does_not_search_finished_cubes_again(tmp_path, backend, is_lopsided):
    problem = cpsolve.square(3, cpsolve.load_words().top(120), kind="any")
    if is_lopsided:
        problem.add(problem[0, 1] != "a")
    expected = sorted(fill.letters for fill in cpsolve.solve(problem))
    options = {"backend": backend, "checkpoint": tmp_path / "run.db"}
    with cpsolve.solve(problem, jobs=1, **options) as run:
        list(islice(run, len(expected) // 2))
    reports = []
    resumed = cpsolve.solve(problem, jobs=2, progress=reports.append, **options)
    assert sorted(fill.letters for fill in resumed) == expected
    assert 0 < reports[0].share < 1


@pytest.fixture
def finished(tmp_path):
    path = tmp_path / "run.db"
    list(cpsolve.solve(cpsolve.square(3, THREES, kind="any"), checkpoint=path))
    return path


def assert_refused_and_untouched(path, message, problem=None, **options):
    before = path.read_bytes()
    with pytest.raises(cpsolve.InputError, match=message):
        list(
            cpsolve.solve(
                problem or cpsolve.square(3, THREES, kind="any"), checkpoint=path, **options
            )
        )
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_another_problem_s_checkpoint(finished):
    assert_refused_and_untouched(finished, "another problem", cpsolve.square(3, THREES))
    assert_refused_and_untouched(
        finished, "another problem", cpsolve.square(3, THREES[1:], kind="any")
    )
    assert_refused_and_untouched(finished, "another problem", backend="sat")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("UPDATE batches SET size = size + 1 WHERE rowid = 1", "damaged"),
        ("UPDATE batches SET records = zeroblob(length(records)) WHERE rowid = 1", "damaged"),
        ("DELETE FROM batches WHERE rowid = 1", "damaged"),
        ("DELETE FROM units WHERE number = 0", "damaged"),
        ("UPDATE units SET weight = 'x'", "damaged"),
        ("DROP TABLE task", "damaged"),
        ("UPDATE task SET engine = 'native:general'", "damaged"),
        ("UPDATE task SET setup = replace(setup, 'true', 'false')", "damaged"),
        ("PRAGMA user_version = 99", "newer cpsolve"),
        ("PRAGMA application_id = 0", "not a cpsolve checkpoint"),
    ],
)
def test_a_changed_checkpoint(finished, change, message):
    with closing(sqlite3.connect(finished)) as db, db:
        db.execute(change)
    assert_refused_and_untouched(finished, message)


@pytest.mark.parametrize("keep", [2, 50, 4096, -4096, -1])
def test_a_truncated_checkpoint(finished, keep):
    finished.write_bytes(finished.read_bytes()[:keep])
    assert_refused_and_untouched(finished, "damaged|not a cpsolve checkpoint")


def test_the_one_byte_that_sqlite_puts_in_a_new_file_on_fat(tmp_path):
    path, problem = tmp_path / "run.db", cpsolve.square(3, THREES, kind="any")
    path.write_bytes(b"\n")
    assert_refused_and_untouched(path, "not a cpsolve checkpoint")
    path.write_bytes(b"S")
    assert cpsolve.count(problem, checkpoint=path) == cpsolve.count(problem)


@pytest.mark.slow
def test_a_checkpoint_in_use_and_the_output_are_left_alone(tmp_path):
    checkpoint, output = tmp_path / "run.db", tmp_path / "fills.txt"
    output.write_text("kept")
    with start("count", *TOO_MANY_FILLS, "--checkpoint", checkpoint, "--jobs", 1) as process:
        wait_until(lambda: has_content(checkpoint))
        assert "in use" in refusal("solve", 3, "--checkpoint", checkpoint, "-o", output)
        process.kill()
    assert output.read_text() == "kept"


def test_what_cannot_go_with_a_checkpoint(tmp_path):
    problem, path = cpsolve.square(3, THREES), tmp_path / "run.db"
    with pytest.raises(cpsolve.InputError, match="limit"):
        cpsolve.solve(problem, limit=5, checkpoint=path)
    with pytest.raises(cpsolve.InputError, match="predicate"):
        cpsolve.count(problem.require(bool), checkpoint=path)
    assert not path.exists()


@pytest.mark.slow
def test_a_full_disk_leaves_a_checkpoint_that_resumes(tmp_path):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    problem = ["4", "--top", "1400", "--format", "line"]
    flags = ["--checkpoint", tmp_path / "run.db", "-o"]
    with start("solve", *problem, *flags, "/dev/null", preexec_fn=limit_file_size) as process:
        assert "cannot write the checkpoint" in process.stderr.read()
        assert process.wait() == 3
    assert cli("solve", *problem, *flags, tmp_path / "fills").returncode == 0
    assert sorted_lines((tmp_path / "fills").read_text()) == sorted_lines(
        succeeds("solve", *problem)
    )

import pickle

import pytest

from cpsolve.errors import Incomplete, InputError, Notice, Status
from cpsolve.execution.task import ForeignPlan, Stored
from cpsolve.kernels._patterns import QuadrantCounter
from cpsolve.patterns import count, crosses, memory, tasks
from cpsolve.patterns.automaton import derive
from cpsolve.patterns.rules import Rules
from cpsolve.patterns.tasks import ByQuadrants, ByRows

BRITISH = Rules("british", "rotation", True)
BRITISH_9, BRITISH_11 = 68_956, 60_384_181


def count_parts(task, plan):
    worker = pickle.loads(pickle.dumps(task.worker())).start()
    counts = dict.fromkeys(plan.parts, 0)
    for part in plan.parts:
        worker(part, lambda batch, p=part: counts.update({p: counts[p] + batch.size}))
    return counts


@pytest.mark.parametrize(("workers", "small_parts"), [(1, False), (1, True), (64, False)])
def test_every_plan_adds_up(workers, small_parts):
    task = ByQuadrants(11, BRITISH)
    plan = task.plan(workers, small_parts)
    assert len(plan.parts) == len(plan.weights) >= 24
    assert sum(count_parts(task, plan).values()) == BRITISH_11


def test_a_long_count_is_cut_finer_than_its_top_arms(monkeypatch):
    plan = ByQuadrants(17, BRITISH).plan(2, small_parts=False)
    assert max(plan.weights) < sum(plan.weights) / 800

    monkeypatch.setitem(tasks._BYTES_PER_PART, "british", 1e5)
    task = ByQuadrants(11, BRITISH)
    plan = task.plan(1, small_parts=False)
    assert len(plan.parts) > 5 * len(task._crosses.arms)
    assert sum(count_parts(task, plan).values()) == BRITISH_11


def test_units_keep_their_meaning():
    """Checkpoints store parts. If this has to change, so does `ByQuadrants.version`."""
    task = ByQuadrants(7, BRITISH)
    plan = task.plan(1, False)._replace(parts=[b"#", b"o", b"+", b"-"])
    assert (plan.engine, plan.version) == ("quadrants", 2)
    assert count_parts(task, plan) == {b"#": 428, b"o": 206, b"+": 16, b"-": 0}
    pieces = plan._replace(parts=[b"#o#", b"#o# 0 2", b"#o# 1 2"])
    assert list(count_parts(task, pieces).values()) == [263, 61, 202]
    task.resume(Stored(2, task.identity(), "", plan._replace(version=1)))
    with pytest.raises(ForeignPlan, match="cuts the count up differently"):
        task.resume(Stored(2, task.identity(), "", plan._replace(version=3)))


def test_every_option_is_part_of_the_identity():
    tasks = [
        ByQuadrants(9, BRITISH),
        ByQuadrants(11, BRITISH),
        ByRows(9, BRITISH),
        ByQuadrants(9, Rules("american", "rotation", True)),
        ByQuadrants(9, Rules("british", "mirror", True)),
        ByQuadrants(9, Rules("british", "rotation", False)),
    ]
    assert len({task.identity() for task in tasks}) == len(tasks)


def test_threads_and_progress():
    reports = []
    assert count(11, "british", jobs=3, progress=reports.append) == BRITISH_11
    assert (reports[-1].share, reports[-1].found) == (1.0, BRITISH_11)


@pytest.mark.parametrize(("size", "method"), [(15, "quadrants"), (12, "rows")])
def test_time_limit(size, method):
    with pytest.raises(Incomplete) as stopped:
        count(size, "british", method=method, jobs=1, time_limit=0.3)
    assert stopped.value.status is Status.OUT_OF_TIME


@pytest.mark.parametrize(
    "task", [ByQuadrants(19, Rules("american", "rotation", True)), ByRows(11, BRITISH)]
)
def test_a_kernel_stops_in_the_middle_of_a_unit(task):
    class Enough(Exception):
        pass

    def emit(batch):
        assert batch.size == 0, "the kernel finished without polling"
        raise Enough

    with pytest.raises(Enough):
        task.start()(b"+++++++++", emit)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::cpsolve.Notice")
def test_checkpoint_carries_on(tmp_path, monkeypatch):
    monkeypatch.setattr("cpsolve.execution.budget._SECONDS_BETWEEN_REPORTS", 0)

    class Enough(Exception):
        pass

    def stop_part_way(progress):
        if 0 < progress.share < 1:
            raise Enough

    path = tmp_path / "count.checkpoint"
    with pytest.raises(Enough):
        count(17, jobs=1, checkpoint=path, progress=stop_part_way)
    assert count(17, jobs=2, checkpoint=path) == 17_253_201_646_564_115_439
    assert count(17, checkpoint=path) == 17_253_201_646_564_115_439
    with pytest.raises(InputError):
        count(17, edge_rule=False, checkpoint=path)


@pytest.mark.slow
def test_dask_cluster():
    from distributed import Client, LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": None, "n_workers": 1}
    with LocalCluster(threads_per_worker=2, **local) as cluster, Client(cluster) as client:
        assert count(11, "british", scheduler=client) == BRITISH_11
        assert count(9, "british", method="rows", scheduler=client) == BRITISH_9


def count_cross(lines, top, left):
    counter = QuadrantCounter(lines, edge_rule=True, mirror=False)
    top, left = crosses.joint_numbers(top), crosses.joint_numbers(left)
    return counter.count(top, [(left, True, True)], lambda: None)[0]


def test_a_cross_beyond_64_bits_equals_its_transpose():
    lines = derive(all, 8, crosses.fits(all))  # any word will do, if all its cells are checked
    arms = "+++#++++", "++++++++"
    assert count_cross(lines, *arms) == count_cross(lines, *reversed(arms)) > 2**64


@pytest.mark.slow
def test_overflow_is_detected():
    """With no rules for its lines, a 9x9 quadrant has far more than 2**63 fillings."""
    lines = derive(lambda run: True, 9, [lambda first, second: True] * 4, mirror=True)
    with pytest.raises(OverflowError, match="partial count"):
        count_cross(lines, "#" * 9, "+" * 9)


@pytest.mark.parametrize(
    ("size", "options", "cause"),
    [
        (2, {}, "at least 3"),
        (5.0, {}, "whole number"),
        (8, {"method": "quadrants"}, "needs an odd size"),
        (16, {}, "by rows goes up to 15"),
        (10**9 + 1, {}, "by quadrants goes up to 25"),
        (25, {"style": "british"}, "GB of memory"),
        (25, {"style": "british", "scheduler": object()}, "GB of memory"),
        (5, {"style": "swedish"}, "unknown style 'swedish'"),
        (5, {"symmetry": "spiral"}, "unknown symmetry"),
        (5, {"symmetry": "none"}, "not the symmetry 'none'"),
        (5, {"symmetry": "left-right"}, "not the symmetry 'left-right'"),
        (5, {"symmetry": "diagonal"}, "not the symmetry 'diagonal'"),
        (5, {"style": "romanian"}, "not the Romanian style"),
        ("5x7", {}, "not a 5x7 rectangle"),
        (5, {"method": "guess"}, "unknown method"),
    ],
)
def test_refusals(size, options, cause):
    with pytest.raises(InputError, match=cause):
        count(size, **options)


def test_memory_limits_the_jobs(monkeypatch):
    each = memory.bytes_per_worker("quadrants", 9, BRITISH)
    monkeypatch.setattr(memory, "machine_bytes", lambda: 2.5 * each)
    with pytest.warns(Notice, match="only 2 of 4 jobs"):
        assert count(9, "british", jobs=4) == BRITISH_9
    with pytest.raises(InputError, match="British 15x15 patterns by quadrants needs about"):
        count(15, "british")

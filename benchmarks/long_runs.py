"""What checkpoints, Dask and stopping cost, and how good estimates are.

python -m benchmarks.long_runs
"""

import argparse
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import cpsolve as api
from benchmarks import harness
from benchmarks.harness import check, cpsolve, report, run, word_list
from benchmarks.squares import LOWER, MIXED, MIXED_LARGE, SGB, count


def checkpoints(_: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        file, checkpoint = Path(folder, "fills.txt"), Path(folder, "run.db")
        listing = cpsolve(
            "solve", 5, "--words", word_list(SGB), "-j", 1, "--format", "line", "-o", file
        )
        for what, command in (
            ("counting 7x7 mixed_100000", count(7, MIXED_LARGE)),
            ("listing 5x5 sgb", listing),
        ):
            plain, saved = [], []
            for _round in range(5):
                checkpoint.unlink(missing_ok=True)
                plain.append(run(command))
                saved.append(run([*command, "--checkpoint", checkpoint], plain[-1].output))
            ratio = min(t.seconds for t in saved) / min(t.seconds for t in plain)
            report(f"{what} with a checkpoint, over without", ratio, "x", at_most=1.05)
        check("the listing", len(set(file.read_text().splitlines())), 323_264)


def dask(_: argparse.Namespace) -> None:
    from distributed import LocalCluster

    command = cpsolve("count", 6, "--words", word_list("ospd4-6"), "--jobs", 2)
    local = run(command)
    with LocalCluster(  # type: ignore[no-untyped-call]
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        clustered = run([*command, "--scheduler", cluster.scheduler_address], local.output)
    report("6x6 ospd4, two jobs", local.seconds, "s")
    report(
        "two Dask workers' share of that speed",
        local.seconds / clustered.seconds,
        "x",
        at_least=0.8,
    )


def estimates(_: argparse.Namespace) -> None:
    """A short sample, since most of these would otherwise finish within it."""
    for shape, names, seconds in [
        ("5", [SGB], 0.3),
        ("6", [MIXED], 0.3),
        ("6", [LOWER], 0.3),
        ("7", [LOWER], 0.2),
        ("7", [MIXED_LARGE], 0.5),
        ("8", [MIXED_LARGE], 0.4),
        ("5x6", [SGB, "ospd4-6"], 3),
    ]:
        problem = api.Problem(shape, api.load_words(*map(word_list, names)))
        predicted = api.estimate(problem, seconds=seconds)
        start = time.perf_counter()
        actual = api.count(problem)
        ratio = predicted.seconds / (time.perf_counter() - start)
        what = f"{shape} {names[-1]}, {predicted.share_sampled:.0%} sampled"
        report(f"{what}: time off by", max(ratio, 1 / ratio), "x", at_most=2)
        print(
            f"    {actual:,} fills, sampled {predicted.count:,.0f} ± {predicted.count_margin:,.0f}"
        )


def stops(_: argparse.Namespace) -> None:
    for backend in ("native", "native:general", "cpsat", "sat", "reference"):
        command = list(map(str, cpsolve("count", 6, "--backend", backend)))
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            time.sleep(2)
            start = time.perf_counter()
            process.send_signal(signal.SIGINT)
            check(backend, process.wait(), 130)
        report(f"{backend}: from Ctrl-C to exit", time.perf_counter() - start, "s", at_most=1)
        start = time.perf_counter()
        limited = subprocess.run([*command, "--time-limit", "1"], stderr=subprocess.DEVNULL)
        check(backend, limited.returncode, 3)
        report(f"{backend}: past its time limit", time.perf_counter() - start - 1, "s", at_most=1)


if __name__ == "__main__":
    harness.main({case.__name__: case for case in (checkpoints, dask, estimates, stops)})

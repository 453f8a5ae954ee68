"""Helpers for tests that signal and kill real processes."""

import subprocess
import time

import psutil
from support import COMMAND


class Command(subprocess.Popen):
    def __exit__(self, failure, *details):
        if failure:  # or a test that finds a hang would hang too
            self.kill()
        return super().__exit__(failure, *details)


def start(*arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options}
    return Command([*COMMAND, *map(str, arguments)], **options)


def wait_until(condition, seconds=60):
    """Returns the condition's first true value. The time only guards against a hang."""
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.01)
    return value


def children_of(process):
    return psutil.Process(process.pid).children(recursive=True)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def has_content(path):
    return path.exists() and path.stat().st_size > 0

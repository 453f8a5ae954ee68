"""How a command ends: signals, the time limit, errors, and their exit codes."""

import _thread
import functools
import os
import signal
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import Any, NoReturn

from cpsolve import Incomplete, InputError, Notice, Status
from cpsolve.cli import terminal
from cpsolve.problem.files.models import fault_in_model

STARTED = time.monotonic()

# A search notices its deadline by itself. The alarm is for loading, or a reader that has stalled.
_ALARM_DELAY_SECONDS = 0.25


class ExitCode(IntEnum):
    FINISHED = 0
    CHECK_FAILED = 1
    BAD_INPUT = 2
    INCOMPLETE = 3
    BUG = 70


class Stop(BaseException):
    """A signal or the alarm. It is no Exception, so that nothing swallows it on its way out."""

    def __init__(self, status: Status, code: int) -> None:
        self.status = status
        self.code = code
        self.found: int | None = None


_alarm_has_rung = threading.Event()
_alarm_is_off = threading.Event()
_advice: list[str] = []


def advise_if_incomplete(advice: str) -> None:
    _advice.append(advice)


def set_alarm(deadline: float) -> None:
    """Stop the command just after a time on the monotonic clock, whatever it is doing."""

    def ring() -> None:
        seconds = deadline - time.monotonic() + _ALARM_DELAY_SECONDS
        if _alarm_is_off.wait(min(seconds, threading.TIMEOUT_MAX)):
            return
        _alarm_has_rung.set()
        if hasattr(signal, "pthread_kill"):  # this also breaks into a blocked read or write
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
        else:
            _thread.interrupt_main(signal.SIGTERM)

    threading.Thread(target=ring, daemon=True).start()


def cancel_alarm() -> None:
    """A search that finished in time must not be called incomplete while it signs off."""
    _alarm_is_off.set()


def _on_signal(number: int, _frame: object) -> NoReturn:
    _handle_signals(signal.SIG_IGN)  # so that cleaning up is not interrupted in turn
    if _alarm_has_rung.is_set():
        raise Stop(Status.OUT_OF_TIME, ExitCode.INCOMPLETE)
    raise Stop(Status.INTERRUPTED, 128 + number)


def _handle_signals(handler: Any) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, handler)


@contextmanager
def blaming_models() -> Iterator[None]:
    """Typer would take some of a model's exceptions for a closed pipe, or a request to exit."""
    try:
        yield
    except (Exception, SystemExit) as error:
        if fault := fault_in_model(error):
            raise InputError(fault) from None
        raise


def run_to_exit(command: Callable[[], object]) -> NoReturn:
    terminal.use_utf8()
    warnings.simplefilter("always", Notice)
    note_once = functools.cache(terminal.note)
    warnings.showwarning = lambda message, *_, **__: note_once(f"note: {message}")
    try:
        try:
            _handle_signals(_on_signal)
            try:
                command()
            finally:
                terminal.hide_progress()
        except SystemExit as exit_request:
            if not isinstance(exit_request.code, int):  # typer always gives a number
                raise
            sys.stdout.flush()
            code = exit_request.code
        else:
            code = ExitCode.FINISHED
        finally:
            _handle_signals(signal.SIG_IGN)
    except BaseException as error:
        code = _report(error)
        for advice in _advice if isinstance(error, Stop | Incomplete) else ():
            terminal.note(advice)
    sys.stderr.flush()
    # A normal exit would wait for a stalled reader, and for any thread still loading a formula.
    os._exit(code)


def _report(error: BaseException) -> int:
    """Say what went wrong, and return the exit code."""
    if isinstance(error, Stop):
        found = "" if error.found is None else f": {error.found:,} found so far"
        past_echo = "\n" if error.code == 128 + signal.SIGINT and sys.stderr.isatty() else ""
        terminal.say(f"{past_echo}incomplete ({error.status}){found}")
        return error.code
    if isinstance(error, terminal.ReaderGone | BrokenPipeError):
        return ExitCode.FINISHED
    if isinstance(error, Incomplete):
        terminal.say(str(error))
        return ExitCode.INCOMPLETE
    if isinstance(error, InputError):
        terminal.say(f"error: {error}")
        return ExitCode.BAD_INPUT
    if isinstance(error, MemoryError | OSError):
        cause = "out of memory" if isinstance(error, MemoryError) else str(error)
        if isinstance(error, OSError) and error.filename:
            cause = f"{error.filename}: {error.strerror}"
        terminal.say(f"incomplete ({cause})")
        return ExitCode.INCOMPLETE
    traceback.print_exception(error)
    terminal.say("This is a bug in cpsolve. Please report it, with the lines above.")
    return ExitCode.BUG

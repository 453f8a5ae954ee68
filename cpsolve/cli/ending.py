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
from contextlib import contextmanager, suppress
from enum import IntEnum
from types import FrameType
from typing import NoReturn

from cpsolve import Incomplete, InputError, Notice, Status
from cpsolve.cli import terminal
from cpsolve.errors import is_command_line, outside_cause
from cpsolve.execution.alarm import Alarm, raise_when_safe
from cpsolve.problem.files.models import fault_in_model

STARTED = time.monotonic()

# A search notices its deadline by itself. The alarm is for loading, or a reader that has stalled.
_ALARM_DELAY_SECONDS = 0.25
# Enough to write the largest page. Only a stream or disk that has stalled should use it up.
_SECONDS_TO_CLEAN_UP = 10.0
# `timeout` and a closing terminal send their one signal twice.
_ECHO_SECONDS = 0.1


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


class _OutOfTime(Stop):
    def __init__(self) -> None:
        super().__init__(Status.OUT_OF_TIME, ExitCode.INCOMPLETE)
        _begin_to_stop(self)


class _State:
    def __init__(self) -> None:
        self.stop: Stop | None = None
        self.first_signal_at: float | None = None
        self.is_over = False
        """The command has only its ending to report."""
        self.alarm: Alarm | None = None


_state = _State()
_advice: list[str] = []


def advise_if_incomplete(advice: str) -> None:
    _advice.append(advice)


def give_advice() -> None:
    for advice in _advice:
        terminal.note(advice)


def set_alarm(deadline: float) -> None:
    """Stop the command just after a time on the monotonic clock, whatever it is doing."""
    _state.alarm = Alarm(_OutOfTime)
    _state.alarm.set(max(deadline, time.monotonic()) + _ALARM_DELAY_SECONDS)


def cancel_alarm() -> None:
    """A search that finished in time must not be called incomplete while it signs off."""
    alarm, _state.alarm = _state.alarm, None
    if alarm:
        alarm.cancel()


def _on_signal(number: int, frame: FrameType | None) -> None:
    stop = Stop(Status.INTERRUPTED, 128 + number)
    if _state.first_signal_at is None:
        _state.first_signal_at = time.monotonic()
        if _state.stop is None:
            _begin_to_stop(stop)
            if not _state.is_over:
                raise_when_safe(stop, frame)
    elif time.monotonic() - _state.first_signal_at > _ECHO_SECONDS:
        _exit_at_once(stop)


def _on_error_in_finalizer(error: "sys.UnraisableHookArgs") -> None:
    """Python would print a Stop that broke into a finalizer, and go on."""
    if not isinstance(error.exc_value, Stop):
        sys.__unraisablehook__(error)
    elif not _state.is_over:
        raise_when_safe(error.exc_value, sys._getframe(1), now=False)  # noqa: SLF001 - documented


def _begin_to_stop(stop: Stop) -> None:
    def limit_the_clean_up() -> None:
        time.sleep(_SECONDS_TO_CLEAN_UP)
        _exit_at_once(stop)

    _state.stop = stop
    cancel_alarm()
    with suppress(RuntimeError):  # `threading` takes locks, which a signal may have broken into
        _thread.start_new_thread(limit_the_clean_up, ())


def _exit_at_once(stop: Stop) -> NoReturn:
    """Files and checkpoints are made to survive this, and workers end with their parent."""
    message = f"incomplete ({stop.status}): ended without cleaning up\n".encode()
    with suppress(RuntimeError):  # on a thread, since standard error may be what has stalled
        writer = threading.Thread(target=os.write, args=(2, message))
        writer.start()
        writer.join(_ECHO_SECONDS)
    os._exit(stop.code)


def _handle_signals() -> None:
    sys.unraisablehook = _on_error_in_finalizer
    signal.signal(signal.SIGINT, _on_signal)
    signal.signal(signal.SIGTERM, _on_signal)
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup
        signal.signal(signal.SIGHUP, _on_signal)


@contextmanager
def blaming_models() -> Iterator[None]:
    """Typer would take some of a model's exceptions for a closed pipe, or a request to exit."""
    try:
        yield
    except (Exception, SystemExit) as error:
        is_shortage = isinstance(outside_cause(error), Incomplete)
        if not is_shortage and (fault := fault_in_model(error)):
            raise InputError(fault) from None
        raise


def run_to_exit(command: Callable[[], object]) -> NoReturn:
    terminal.prepare_streams()
    is_command_line.set(True)
    warnings.simplefilter("always", Notice)
    note_once = functools.cache(terminal.note)
    warnings.showwarning = lambda message, *_, **__: note_once(f"note: {message}")
    try:
        try:
            _handle_signals()
            try:
                command()
            finally:
                terminal.hide_progress()
        except SystemExit as exit_request:
            if not isinstance(exit_request.code, int):  # typer always gives a number
                raise
            sys.stdout.flush()
            code = ExitCode.FINISHED if _help_had_no_reader(exit_request) else exit_request.code
        else:
            code = ExitCode.FINISHED
        finally:
            _state.is_over = True
            if _state.alarm:  # standard error may stall, and the time limit covers that too
                _begin_to_stop(Stop(Status.OUT_OF_TIME, ExitCode.INCOMPLETE))
    except BaseException as error:
        code = _report(error)
        if isinstance(error, Stop | Incomplete):
            give_advice()
    with suppress(OSError):
        sys.stderr.flush()
    # A normal exit would wait for a stalled reader, and for any thread still loading a formula.
    os._exit(code)


def _help_had_no_reader(exit_request: SystemExit) -> bool:
    """Rich exits with 1 at a closed pipe. An error that it was showing would be the context."""
    cause = exit_request.__context__
    return isinstance(cause, BrokenPipeError) and cause.__context__ is None


def _report(error: BaseException) -> int:
    """Say what went wrong, and return the exit code."""
    if isinstance(error, RuntimeError) and isinstance(error.__context__, Stop):
        error = error.__context__  # it broke into `threading`, which then releases a free lock
    error = outside_cause(error) or error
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
    if isinstance(error, OSError):
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        terminal.say(f"incomplete ({cause})")
        return ExitCode.INCOMPLETE
    terminal.say("".join(traceback.format_exception(error)).rstrip())
    terminal.say("This is a bug in cpsolve. Please report it, with the lines above.")
    return ExitCode.BUG

"""Holding plain Python to a deadline: lowering, planning, and the user's functions that they call.

None of that code looks at a clock. It is broken into by an exception, as Ctrl-C would.
"""

import math
import signal
import sys
import threading
import time
from collections.abc import Callable
from types import FrameType
from typing import TypeVar

from cpsolve.errors import Incomplete, Status

# Code that watches the deadline itself ends more tidily, so it gets this long to do so.
_GRACE_SECONDS = 0.2
_RETRY_SECONDS = 0.05
_LONGEST_TIMER_SECONDS = min(1e8, threading.TIMEOUT_MAX)

T = TypeVar("T")


def cut_off_at(deadline: float, call: Callable[[], T]) -> T:
    """The result of a call on this thread, or Incomplete just after a monotonic time."""
    if deadline == math.inf:
        return call()
    alarm = _SignalAlarm() if _SignalAlarm.is_free() else _ThreadAlarm()
    try:
        try:
            seconds = max(deadline - time.monotonic(), 0) + _GRACE_SECONDS
            alarm.set(min(seconds, _LONGEST_TIMER_SECONDS))
            return call()
        finally:
            alarm.cancel()
    except BaseException as error:
        alarm.cancel()  # the first try at this may be what was broken into
        if isinstance(error, alarm.rung):
            raise Incomplete(Status.OUT_OF_TIME) from None
        raise


def _is_importing(frame: FrameType | None) -> bool:
    """A library that is stopped halfway through its import may never load again."""
    while frame and frame.f_code is not cut_off_at.__code__:
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            return True
        frame = frame.f_back
    return False


class _Alarm:
    def __init__(self) -> None:
        class Rung(BaseException):
            """No Exception, so that nothing swallows it; and one for each alarm, so they nest."""

        self.rung = Rung


class _SignalAlarm(_Alarm):
    """This also breaks into a regular expression or a blocked call."""

    @staticmethod
    def is_free() -> bool:
        return (
            sys.platform != "win32"
            and threading.current_thread() is threading.main_thread()
            and signal.getsignal(signal.SIGALRM) == signal.SIG_DFL
            and not signal.getitimer(signal.ITIMER_REAL)[0]
        )

    def set(self, seconds: float) -> None:
        self._is_set = True
        signal.signal(signal.SIGALRM, self._ring)
        signal.setitimer(signal.ITIMER_REAL, seconds)

    def _ring(self, _number: int, frame: FrameType | None) -> None:
        if self._is_set and not _is_importing(frame):
            raise self.rung
        signal.setitimer(signal.ITIMER_REAL, _RETRY_SECONDS if self._is_set else 0)

    def cancel(self) -> None:
        self._is_set = False
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)


class _ThreadAlarm(_Alarm):
    """This works on any thread and platform, but only between two steps of Python."""

    def __init__(self) -> None:
        super().__init__()
        self._target = threading.get_ident()
        self._cancelled = threading.Event()
        self._ringing = threading.Lock()

    def set(self, seconds: float) -> None:
        threading.Thread(target=self._ring_after, args=(seconds,), daemon=True).start()

    def _ring_after(self, seconds: float) -> None:
        while not self._cancelled.wait(seconds):
            import ctypes

            with self._ringing:
                frame = sys._current_frames().get(self._target)  # noqa: SLF001 - documented
                if not self._cancelled.is_set() and not _is_importing(frame):
                    thread, rung = ctypes.c_ulong(self._target), ctypes.py_object(self.rung)
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, rung)
                    return
            seconds = _RETRY_SECONDS

    def cancel(self) -> None:
        with self._ringing:  # if it has just rung, the exception arrives here at the latest
            self._cancelled.set()

"""Breaking into plain Python at a deadline, with an exception, as Ctrl-C would."""

import signal
import sys
import threading
import time
import traceback
from types import FrameType
from typing import NoReturn

_RETRY_SECONDS = 0.05
_LONGEST_TIMER_SECONDS = min(1e8, threading.TIMEOUT_MAX)


class Alarm:
    """Raises `rung` in the thread that made it, once it is set and a monotonic time has come."""

    def __init__(self, rung: type[BaseException], again_after: float = 0) -> None:
        """It can ring again after some seconds, since a finalizer swallows any exception."""
        self._rung = rung
        self._again_after = again_after
        self._thread = threading.get_ident()
        self._fragile = len(_fragile_frames(sys._getframe()))  # noqa: SLF001 - documented
        self._cancelled = threading.Event()
        self._ringing = threading.RLock()
        # A signal also breaks into a regular expression or a blocked call. A thread cannot.
        self._has_signal = (
            sys.platform != "win32"
            and threading.current_thread() is threading.main_thread()
            and signal.getsignal(signal.SIGALRM) == signal.SIG_DFL
            and not signal.getitimer(signal.ITIMER_REAL)[0]
        )

    def set(self, deadline: float) -> None:
        seconds = min(max(deadline - time.monotonic(), 1e-6), _LONGEST_TIMER_SECONDS)
        if self._has_signal:
            signal.signal(signal.SIGALRM, self._on_signal)
            signal.setitimer(signal.ITIMER_REAL, seconds)
        else:
            threading.Thread(target=self._ring_after, args=(seconds,), daemon=True).start()

    def cancel(self) -> None:
        with self._ringing:  # if it has just rung, the exception arrives here at the latest
            self._cancelled.set()
        if self._has_signal:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            self._has_signal = False

    def _may_ring(self, frame: FrameType | None) -> bool:
        return not self._cancelled.is_set() and len(_fragile_frames(frame)) <= self._fragile

    def _on_signal(self, _number: int, frame: FrameType | None) -> None:
        if self._may_ring(frame):
            signal.setitimer(signal.ITIMER_REAL, self._again_after)
            raise self._rung
        signal.setitimer(signal.ITIMER_REAL, 0 if self._cancelled.is_set() else _RETRY_SECONDS)

    def _ring_after(self, seconds: float) -> None:
        while not self._cancelled.wait(seconds):
            import ctypes

            with self._ringing:
                if self._may_ring(sys._current_frames().get(self._thread)):  # noqa: SLF001
                    thread, rung = ctypes.c_ulong(self._thread), ctypes.py_object(self._rung)
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, rung)
                    if not (seconds := self._again_after):
                        return
                else:
                    seconds = _RETRY_SECONDS


def raise_when_safe(stop: BaseException, frame: FrameType | None, *, now: bool = True) -> None:
    """Raise in a frame of this thread, now or at its next line. Fragile calls finish first."""

    def raise_stop(*_: object) -> NoReturn:
        raise stop

    if fragile := _fragile_frames(frame):
        frame, now = fragile[-1].f_back, False
    if now or frame is None:
        raise stop
    frame.f_trace = raise_stop
    sys.settrace(lambda *_: None)  # turns tracing on, but for no other frame


def _fragile_frames(frame: FrameType | None) -> list[FrameType]:
    """The calls under way that an exception must not break into, innermost first.

    A library that is stopped halfway through its import may blame itself, swallow the exception
    or never load again. Python 3.11 wraps one from `__set_name__` in a RuntimeError.
    """
    return [
        each
        for each, _ in (traceback.walk_stack(frame) if frame else ())
        if each.f_code.co_filename.startswith("<frozen importlib")
        or each.f_code.co_name == "__set_name__"
    ]

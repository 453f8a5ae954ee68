"""What cpsolve raises and warns about, and the ways in which a run can end."""

import importlib
import sys
import warnings
from enum import StrEnum
from types import ModuleType


class Status(StrEnum):
    """How a run ended. Only a complete run has a count; the others have a lower bound."""

    COMPLETE = "complete"
    LIMIT = "stopped at the limit"
    OUT_OF_TIME = "out of time"
    INTERRUPTED = "interrupted"


class InputError(ValueError):
    """Bad input or usage. The message names the cause and is fit to show as it is."""


class Incomplete(Exception):
    """The search ended early, so `found` is only a lower bound."""

    def __init__(self, status: Status, found: int = 0, reason: str = "") -> None:
        super().__init__(status, found, reason)
        self.status = status
        self.found = found
        self.reason = reason or str(status)

    def __str__(self) -> str:
        return f"incomplete ({self.reason}): {self.found:,} found so far"


class Notice(UserWarning):
    """Something that cpsolve went ahead with, but that the user should know."""


def notify(message: str) -> None:
    """Tell the user something: a warning in Python, a line of standard error in the CLI."""
    frame, level = sys._getframe(), 1  # noqa: SLF001 - documented, despite its name
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("cpsolve."):
        frame, level = frame.f_back, level + 1  # so that the warning names the user's own line
    warnings.warn(message, Notice, stacklevel=level)


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    """Import an optional dependency, or say which extra provides it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise InputError(
            f"{purpose} needs the '{extra}' extra: "
            f'run pip install ".[{extra}]" in the cpsolve source folder'
        ) from error

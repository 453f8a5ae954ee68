"""The compiled inner loops. An install without a C++ compiler has none."""

import importlib
import os

from cpsolve.errors import Incomplete, InputError, outside_cause

_COMPILERS = ("c++", "g++", "clang++", "cl")


def _import_failure() -> ImportError | None:
    try:
        importlib.import_module("cpsolve.kernels._grids")
    except ImportError as error:
        if isinstance(shortage := outside_cause(error), Incomplete):
            raise shortage from error
        return error
    return None


def available() -> bool:
    return _import_failure() is None


def why_missing() -> str:
    """What is wrong with the kernels, and the cure. An install does not stop for either."""
    import shutil

    if (failure := _import_failure()) and not isinstance(failure, ModuleNotFoundError):
        return f"would not load ({failure}): reinstall cpsolve"
    compilers = map(shutil.which, (os.environ.get("CXX", ""), *_COMPILERS))
    if compiler := next(filter(None, compilers), None):
        return (
            f"were not built, though there is a compiler ({compiler}), so the build probably "
            "failed: reinstall cpsolve with pip install -v to see why"
        )
    return "were not built: install a C++20 compiler, then reinstall cpsolve"


def require(purpose: str) -> None:
    """Refuse `purpose` with a clear message if the kernels cannot be used."""
    if not available():
        raise InputError(f"{purpose} needs the C++ kernels, which {why_missing()}")

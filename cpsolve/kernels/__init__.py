"""The compiled inner loops. An install without a C++ compiler has none."""

import importlib

from cpsolve.errors import InputError

HOW_TO_BUILD = "install a C++20 compiler, then reinstall cpsolve"


def available() -> bool:
    try:
        importlib.import_module("cpsolve.kernels._grids")
    except ImportError:
        return False
    return True


def require(purpose: str) -> None:
    """Refuse `purpose` with a clear message if the kernels were not built."""
    if not available():
        raise InputError(f"{purpose} needs the C++ kernels, which were not built: {HOW_TO_BUILD}")

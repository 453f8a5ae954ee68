"""Loading a model: a Python file whose `build(shape, words)` returns a Problem."""

import importlib.util
import os
import sys
import traceback
from pathlib import Path
from types import ModuleType

from cpsolve.errors import InputError
from cpsolve.problem.files.grids import to_shape
from cpsolve.problem.problem import Kind, Problem
from cpsolve.problem.shape import ShapeLike
from cpsolve.problem.statement import Statement
from cpsolve.words.lexicon import Lexicon
from cpsolve.words.loading import load_words

_MODULE_NAME = "cpsolve_model"


def list_models() -> dict[str, str]:
    """The ready-made models: each one's name, and what it makes."""
    return {name: (_run(path).__doc__ or "").split("\n")[0] for name, path in _ready_made().items()}


def build_model(
    model: str | os.PathLike[str],
    shape: ShapeLike,
    words: Lexicon | None = None,
    *,
    kind: Kind | None = None,
) -> Problem:
    """The problem that a ready-made model, or a model file, builds for a shape."""
    import inspect

    path = _ready_made().get(os.fspath(model), Path(model))
    if not path.is_file():
        names = ", ".join(_ready_made())
        raise InputError(f"the model {os.fspath(model)!r} is not a file, nor one of {names}")
    words = load_words() if words is None else words
    parsed = to_shape(shape, words.spelling)
    build = getattr(_run(path), "build", None)
    if not callable(build):
        raise InputError(f"{path} must define a function build(shape, words)")
    signature = inspect.signature(build)
    options = {"kind": kind} if kind is not None and "kind" in signature.parameters else {}
    try:
        signature.bind(parsed, words, **options)
    except TypeError:
        raise InputError(f"{path}: its function should be build(shape, words)") from None
    try:
        problem = build(parsed, words, **options)
    except (Exception, SystemExit) as error:
        if isinstance(error, InputError) and path in _ready_made().values():
            raise
        raise InputError(fault_in_model(error) or f"{path}: {error}") from error
    if not isinstance(problem, Problem):
        raise InputError(f"{path}: build() must return a Problem, not {problem!r}")
    if not options and kind not in (None, problem.kind):
        raise InputError(f"the model {os.fspath(model)} takes no kind: it is always {problem.kind}")
    return problem


def fault_in_model(error: BaseException) -> str | None:
    """Where and what an exception is, if a model file's code, or a predicate, raised it."""
    place = None
    in_predicate = False
    for frame, line in traceback.walk_tb(error.__traceback__):
        module, file = frame.f_globals.get("__name__", ""), frame.f_code.co_filename
        if frame.f_code is Statement.passes_predicates.__code__:
            place, in_predicate = "in a predicate", True
        elif file == frame.f_globals.get("__file__") and (
            module == _MODULE_NAME or (in_predicate and not module.startswith("cpsolve."))
        ):
            place, in_predicate = f"{file}, line {line}", False
    what = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    return place and " ".join(f"{place}: {what}".splitlines())


def _ready_made() -> dict[str, Path]:
    spec = importlib.util.find_spec("cpsolve.models")
    assert spec
    assert spec.origin
    return {path.stem: path for path in sorted(Path(spec.origin).parent.glob("[!_]*.py"))}


def _run(path: Path) -> ModuleType:
    # Dataclasses look their module up by name.
    module = sys.modules[_MODULE_NAME] = ModuleType(_MODULE_NAME)
    module.__file__ = str(path)
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        if isinstance(error, SyntaxError) and error.filename == str(path):
            raise InputError(f"{path}, line {error.lineno}: {error.msg}") from error
        raise InputError(fault_in_model(error) or f"cannot load {path}: {error}") from error
    return module

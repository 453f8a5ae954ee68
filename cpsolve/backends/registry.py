"""Finding a backend by its spec string: a name, then any options after colons."""

import importlib
from collections.abc import Callable, Sequence
from typing import cast

from cpsolve import kernels
from cpsolve.backends.base import Backend, BuiltInBackend
from cpsolve.errors import InputError, notify
from cpsolve.execution.task import ForeignPlan, Plan

Factory = Callable[..., Backend]
"""Takes the options of a spec, each a string. A Backend subclass will often do."""

ENTRY_POINT_GROUP = "cpsolve.backends"

# Named, not imported, so that a run loads only its own backend's libraries.
_BUILT_IN = {
    "native": "cpsolve.backends.native:NativeBackend",
    "cpsat": "cpsolve.backends.cpsat:CpSatBackend",
    "sat": "cpsolve.backends.sat:SatBackend",
    "dimacs": "cpsolve.backends.dimacs:DimacsBackend",
    "flatzinc": "cpsolve.backends.flatzinc:FlatZincBackend",
    "reference": "cpsolve.backends.reference:ReferenceBackend",
}
# A backend of one's own may have either of these names, as it could before they were built in.
_RESERVED = {"auto", *_BUILT_IN} - {"dimacs", "flatzinc"}
_registered: dict[str, Factory] = {}


def register_backend(name: str, factory: Factory) -> None:
    """Make a backend of your own available wherever one is named."""
    if name in _RESERVED:
        raise InputError(f"the backend name {name!r} is taken")
    _registered[name] = factory


def find_backend(spec: str | Backend) -> Backend:
    if isinstance(spec, Backend):
        return spec
    if not isinstance(spec, str):
        raise TypeError(f"a backend is a name, such as 'auto', or a Backend, not {spec!r}")
    name, *options = spec.strip().split(":")
    if name == "auto":
        name = "native" if kernels.available() else "sat"
        if name == "sat":
            notify(f"using the slower sat backend, since the C++ kernels {kernels.why_missing()}")
    factory = _factory(name)
    if options and not _takes_options(factory):
        raise InputError(f"the {name} backend has no options, so {spec!r} names nothing")
    return factory(*options)


def find_backends(specs: Sequence[str | Backend]) -> list[Backend]:
    if isinstance(specs, str) or not specs:
        raise InputError("name one or more backends, such as native and sat, in a list")
    return list(map(find_backend, specs))


def backend_for_plan(asked: Backend, planned_spec: str, plan: Plan) -> Backend:
    """What carries on a stored plan, when the user asks for a backend."""
    planned: Backend | None = asked if asked.spec == planned_spec else None
    if isinstance(asked, BuiltInBackend):
        planned = asked.for_engine(plan.engine)
    if planned is None:
        raise ForeignPlan(
            f"belongs to another problem, backend or command: it is for {plan.engine}"
        )
    if planned.version != plan.version:
        raise ForeignPlan(f"is for version {plan.version} of {plan.engine}, not {planned.version}")
    return planned


def _takes_options(factory: Factory) -> bool:
    import inspect

    return bool(inspect.signature(factory).parameters)


def _factory(name: str) -> Factory:
    if name in _registered:
        return _registered[name]
    if name in _BUILT_IN:
        if name == "native":
            kernels.require("the native backend")
        module, attribute = _BUILT_IN[name].split(":")
        return cast(Factory, getattr(importlib.import_module(module), attribute))
    from importlib.metadata import entry_points

    installed = entry_points(group=ENTRY_POINT_GROUP)
    if name not in installed.names:
        names = ", ".join(["auto", *_BUILT_IN, *_registered, *sorted(installed.names)])
        raise InputError(
            f"there is no backend named {name!r}: choose from {names}. "
            "An outside solver follows its format, as in flatzinc:fzn-gecode"
        )
    return cast(Factory, installed[name].load())

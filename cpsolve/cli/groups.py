"""Options that several commands share, each declared once as a field of a dataclass."""

import dataclasses
import functools
import inspect
from collections.abc import Callable, Iterator
from typing import Any


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Shows typer a parameter whose type is a dataclass as that class's fields."""

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        _call(command, arguments)

    # Help follows this order. The more deeply a group is nested, the less often it is needed.
    parameters = [parameter for _, parameter in sorted(_flattened(command), key=lambda p: p[0] > 2)]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def as_flags(group: Any) -> Iterator[str]:
    """The flags that would give a group again. Its positional arguments are left out."""
    for name, parameter in inspect.signature(type(group)).parameters.items():
        value, flag = getattr(group, name), f"--{name.replace('_', '-')}"
        if _is_group(parameter):
            yield from as_flags(value)
        elif parameter.default is parameter.empty or value == parameter.default:
            continue
        elif isinstance(value, bool):
            yield flag if value else f"--no-{flag[2:]}"
        else:
            for item in value if isinstance(value, list) else [value]:
                yield from (flag, str(item))


def _flattened(
    function: Callable[..., Any], depth: int = 0
) -> Iterator[tuple[int, inspect.Parameter]]:
    for parameter in inspect.signature(function).parameters.values():
        if _is_group(parameter):
            yield from _flattened(parameter.annotation, depth + 1)
        else:
            yield depth, parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)


def _call(function: Callable[..., Any], arguments: dict[str, Any]) -> Any:
    return function(
        **{
            name: _call(parameter.annotation, arguments)
            if _is_group(parameter)
            else arguments[name]
            for name, parameter in inspect.signature(function).parameters.items()
        }
    )


def _is_group(parameter: inspect.Parameter) -> bool:
    return isinstance(parameter.annotation, type) and dataclasses.is_dataclass(parameter.annotation)

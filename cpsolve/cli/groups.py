"""Options that several commands share, each declared once as a field of a dataclass."""

import copy
import dataclasses
import functools
import inspect
from collections.abc import Callable, Iterator
from typing import Annotated, Any, get_args

# Help opens with these, in this order, and ends with the panels that few people need.
_MOST_NEEDED = ("words", "top", "kind", "include", "rule", "limit", "output", "backend", "jobs")
_LAST_PANELS = ("Grid files", "Letters", "Word lists that are ambiguous")


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Shows typer a parameter whose type is a dataclass as that class's fields."""

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        _call(command, arguments)

    parameters = sorted(map(_promoted, _flattened(command)), key=_place_in_help)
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


def _flattened(function: Callable[..., Any]) -> Iterator[inspect.Parameter]:
    for parameter in inspect.signature(function).parameters.values():
        if _is_group(parameter):
            yield from _flattened(parameter.annotation)
        else:
            yield parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)


def _promoted(parameter: inspect.Parameter) -> inspect.Parameter:
    if parameter.name not in _MOST_NEEDED:
        return parameter
    kind, shared = get_args(parameter.annotation)
    option = copy.copy(shared)
    option.rich_help_panel = None
    return parameter.replace(annotation=Annotated[kind, option])


def _place_in_help(parameter: inspect.Parameter) -> int:
    if parameter.name in _MOST_NEEDED:
        return _MOST_NEEDED.index(parameter.name) - len(_MOST_NEEDED)
    panel = get_args(parameter.annotation)[1].rich_help_panel
    return 1 + _LAST_PANELS.index(panel) if panel in _LAST_PANELS else 0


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

"""CP-SAT's own parameters, as NAME=VALUE in a spec."""

import difflib
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from cpsolve.errors import InputError, option

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel

_SEVERAL_WORKERS = "with more than one worker, CP-SAT repeats or loses solutions; use {jobs}"

# The only value with which each solution comes once, and what goes wrong with any other.
_NEEDED_TO_ENUMERATE = {
    "num_workers": ("1", _SEVERAL_WORKERS),
    "num_search_workers": ("1", _SEVERAL_WORKERS),
    "enumerate_all_solutions": ("true", "it would give one solution"),
    "stop_after_first_solution": ("false", "it would give one solution"),
    "stop_after_presolve": ("false", "it would not search"),
    "stop_after_root_propagation": ("false", "it would not search"),
    "keep_all_feasible_solutions_in_presolve": ("true", "presolve would drop solutions"),
    "instantiate_all_variables": ("true", "one solution could stand for several"),
    "fix_variables_to_their_hinted_value": ("false", "solutions unlike a hint would be lost"),
    "fill_tightened_domains_in_response": ("false", "CP-SAT then loses a solution"),
    "use_probing_search": ("false", "that search repeats solutions"),
    "interleave_search": ("false", "CP-SAT cannot enumerate with that search"),
    "use_ls_only": ("false", "local search misses solutions"),
    "use_lns_only": ("false", "local search misses solutions"),
}

# One step of OR-Tools 9.15's presolve adds up a constraint's weights in 32 bits, and then loses
# solutions. The limit leaves room for the weights to grow in earlier steps.
_LARGEST_SUM_FOR_PRESOLVE = 2**28
_WITHOUT_THAT_STEP = {"presolve_inclusion_work_limit": "0"}


def parse(settings: Sequence[str]) -> dict[str, str]:
    """Each parameter's value, spelled one way. Only a spec that has some imports OR-Tools."""
    if not settings:
        return {}
    from google.protobuf import text_format
    from ortools.sat.sat_parameters_pb2 import SatParameters

    fields = SatParameters.DESCRIPTOR.fields_by_name
    values: dict[str, str] = {}
    for setting in settings:
        name, _, value = map(str.strip, setting.partition("="))
        if name not in fields:
            guess = "".join(
                f": did you mean {x}?" for x in difflib.get_close_matches(name, fields, 1)
            )
            raise InputError(f"CP-SAT has no parameter {name!r}{guess}")
        if name in values:
            raise InputError(f"the CP-SAT parameter {name} is set twice")
        field = fields[name]
        if field.type == field.TYPE_STRING:
            kind, text = "text", _quoted(value)
        elif field.enum_type:
            kind, text = f"one of {', '.join(field.enum_type.values_by_name)}", value.upper()
        elif field.type == field.TYPE_BOOL:
            kind, text = "true or false", value.lower()
        elif field.message_type:
            raise InputError(f"the CP-SAT parameter {name} is nested, so a spec cannot hold it")
        else:
            is_whole = field.type in (field.TYPE_INT32, field.TYPE_INT64)
            kind, text = "a whole number in range" if is_whole else "a number", value
        try:
            parsed = text_format.Parse(f"{name}: {text}", SatParameters())
        except text_format.ParseError:
            parsed = SatParameters()
        if [given.name for given, _ in parsed.ListFields()] != [name]:
            raise InputError(f"the CP-SAT parameter {name} takes {kind}, not {value!r}")
        lines = text_format.MessageToString(parsed).splitlines()
        spelled = [line.partition(": ")[2] for line in lines]
        values[name] = f"[{','.join(spelled)}]" if len(spelled) > 1 else spelled[0]
    _check_ranges(values)
    return dict(sorted(values.items()))


def _quoted(value: str) -> str:
    """A list, such as [core,max_lp], keeps its brackets."""
    names = (name.strip("\"' ") for name in value.strip("[]").split(","))
    quoted = ",".join(f'"{name}"' for name in names)
    return f"[{quoted}]" if value.startswith("[") else quoted


def as_text(values: Mapping[str, str]) -> str:
    return " ".join(f"{name}: {value}" for name, value in values.items())


def _check_ranges(values: Mapping[str, str]) -> None:
    """CP-SAT checks its parameters only when asked to solve, and some abort the process once it
    does. So it gets an invalid model, which it looks at only if the parameters pass."""
    from ortools.sat.python import cp_model

    solver = cp_model.CpSolver()
    solver.parameters.merge_text_format(as_text(values))
    solver.parameters.log_search_progress = solver.parameters.catch_sigint_signal = False
    model = cp_model.CpModel()
    model.proto.variables.add()  # with no domain
    solver.solve(model)
    if solver.solution_info() != model.validate():
        raise InputError(f"CP-SAT refuses these parameters: {solver.solution_info()}")


def check_can_enumerate(values: Mapping[str, str]) -> None:
    for name, value in values.items():
        needed, reason = _NEEDED_TO_ENUMERATE.get(name, (value, ""))
        if value != needed:
            reason = reason.format(jobs=option("jobs"))
            raise InputError(f"{name}={value} cannot be used to list or count fills: {reason}")


def needed_by_presolve(model: "CpModel") -> Mapping[str, str]:
    """The parameters without which presolve might lose some of a model's solutions."""
    proto = model.proto
    sums = [each.linear.coeffs for each in proto.constraints if each.has_linear()]
    sums += [proto.objective.coeffs] if proto.has_objective() else []
    is_large = any(sum(map(abs, weights)) > _LARGEST_SUM_FOR_PRESOLVE for weights in sums)
    return _WITHOUT_THAT_STEP if is_large else {}


def check_can_load(values: Mapping[str, str], model: "CpModel") -> None:
    """Refuse what OR-Tools is known to answer by aborting the process."""
    constraints = model.proto.constraints
    if values.get("use_pb_resolution") == "true" and any(
        constraint.has_linear() and constraint.enforcement_literal for constraint in constraints
    ):
        raise InputError(
            "use_pb_resolution=true makes OR-Tools abort on a reified sum, such as a total "
            "inside | or ~: leave that parameter out"
        )
    if values.get("disable_constraint_expansion") == "true" and any(
        constraint.has_table()
        or constraint.has_automaton()
        or constraint.has_element()
        or constraint.has_inverse()
        for constraint in constraints
    ):
        raise InputError(
            "disable_constraint_expansion=true makes OR-Tools abort on a constraint that it must "
            "expand, such as a table: leave that parameter out"
        )

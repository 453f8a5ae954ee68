"""Describes the public API and every flag. Run it to print tests/public_surface.txt."""

import dataclasses
import importlib
import inspect
from enum import Enum

import typer

from cpsolve.cli.main import build_app

MODULES = ["cpsolve", "cpsolve.extend", "cpsolve.patterns", "cpsolve.squareword"]

# Users get these from cpsolve and never make one, so their constructors are free to change.
HANDED_OUT = {
    *(
        "Cell",
        "Clauses",
        "Crosscheck",
        "Estimate",
        "Fill",
        "Formula",
        "Incomplete",
        "Lexicon",
        "Lowering",
    ),
    *("Certificate", "Measurement", "Optimum", "RankedFill", "Run", "Shape", "Verification"),
}
# Members that the package's own parts share, and users are not promised.
INTERNAL = {
    "Grid": {
        "barred_sides",
        "bars",
        "cell_name",
        "column_layout",
        "fields",
        "is_rectangle",
        "is_unchanged_by",
        "lengths",
        "number",
        "origin",
        "picture",
        "slot_name",
        "transpose",
        "wild",
        "word_lines",
    },
    "Cell": {"grid", "numbers"},
    "Design": {"given", "read"},
    "Fill": {"given", "read"},
    "RankedFill": {"given", "read"},
    "Lowering": {"built_in", "terms_of"},
    "Problem": {"statement"},
    "RawClauses": {"snapshot"},
    "RawCpSat": {"snapshot"},
    "Run": {"batches", "take"},
    "Line": {"grid", "scope"},
    "Cube": {"decode", "encode"},
    "Formula": {
        "mirror",
        "objective_constant",
        "primitives_used",
        "rectangle",
        "record_size",
        "typecode",
    },
    "Lexicon": {"warn_if_alphabetical"},
}
# Attributes of instances that the manual names.
DOCUMENTED = {
    "Cell": {"number"},
    "Incomplete": {"found", "status"},
    "Lexicon": {"reports"},
    "Lowering": {"alphabet"},
    "RawClauses": {"clauses"},
    "RawCpSat": {"model"},
    "Run": {"part"},
}


def parameters(function):
    signature = inspect.signature(function)
    bare = [
        p.replace(annotation=p.empty) for p in signature.parameters.values() if p.name != "self"
    ]
    return str(inspect.Signature(bare))


def members(cls):
    if issubclass(cls, Enum):
        yield from (f"{member.name} = {member.value}" for member in cls)
        return
    fields = [f.name for f in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    ours = [base for base in cls.__mro__ if base.__module__.startswith("cpsolve")]
    source = "".join(inspect.getsource(base) for base in ours if cls.__name__ in DOCUMENTED)
    documented = DOCUMENTED.get(cls.__name__, ())
    fields += (name for name in documented if f"self.{name}" in source or f" {name}: " in source)
    for name in sorted({*fields, *(name for base in ours for name in vars(base))}):
        if not name.startswith("_") and name not in INTERNAL.get(cls.__name__, ()):
            member = getattr(cls, name, None)
            yield name + (parameters(member) if inspect.isfunction(member) else "")


def api():
    for module_name in MODULES:
        module = importlib.import_module(module_name)
        for name in sorted(module.__all__):
            thing = getattr(module, name)
            is_class = inspect.isclass(thing)
            is_made = (
                is_class and name not in HANDED_OUT and not issubclass(thing, Enum | Exception)
            )
            shown = parameters(thing) if is_made or inspect.isfunction(thing) else ""
            yield f"{module_name}.{name}{shown}"
            yield from (f"{module_name}.{name}.{m}" for m in (members(thing) if is_class else ()))


def flags(command, path):
    options = (option for p in command.params for option in (*p.opts, *p.secondary_opts))
    yield " ".join([f"{path}:", *sorted(option for option in options if option.startswith("-"))])
    for name, subcommand in sorted(getattr(command, "commands", {}).items()):
        yield from flags(subcommand, f"{path} {name}")


def describe():
    return [*api(), *flags(typer.main.get_command(build_app()), "cpsolve")]


if __name__ == "__main__":
    print(*describe(), sep="\n")

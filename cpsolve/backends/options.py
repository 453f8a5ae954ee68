"""Reading the options of a backend's spec string."""

from collections.abc import Sequence

from cpsolve.errors import InputError


def choose(owner: str, options: Sequence[str], *groups: Sequence[str]) -> list[str]:
    """One choice from each group, by default its first. Options may come in any order."""
    for option in options:
        if all(option not in group for group in groups):
            known = "; ".join(", ".join(group) for group in groups)
            raise InputError(f"{owner} has no option {option!r}: it has {known}")
    choices = []
    for group in groups:
        chosen = [option for option in options if option in group]
        if len(set(chosen)) > 1:
            raise InputError(f"{owner} takes only one of {', '.join(chosen)}")
        choices.append(chosen[0] if chosen else group[0])
    return choices

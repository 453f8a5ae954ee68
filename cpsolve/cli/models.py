"""cpsolve models"""

from cpsolve.cli import terminal
from cpsolve.problem.model_files import list_models


def command() -> None:
    """List the ready-made models, for --model."""
    models = list_models()
    width = max(map(len, models))
    for name, description in models.items():
        terminal.show(f"{name:{width}}  {description}")

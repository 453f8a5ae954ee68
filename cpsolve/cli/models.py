"""cpsolve models"""

from cpsolve import list_models
from cpsolve.cli import terminal


def command() -> None:
    """List the ready-made models, for --model."""
    models = list_models()
    width = max(map(len, models))
    for name, description in models.items():
        terminal.show(f"{name:{width}}  {description}")

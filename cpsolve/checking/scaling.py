"""How time grows with the list: fitted slopes, and a log-log plot."""

import math
import os
from collections.abc import Iterable
from pathlib import Path

from cpsolve.checking.compare import Measurement
from cpsolve.errors import InputError, import_extra

_PLOT_SUFFIXES = (".png", ".svg", ".pdf")


def _series(measurements: Iterable[Measurement]) -> dict[str, dict[int, float]]:
    """Solving times by list size. Start-up would flatten the slopes, so it is left out."""
    series: dict[str, dict[int, float]] = {}
    for m in measurements:
        if m.count is not None and m.solving_seconds:
            series.setdefault(m.backend, {})[m.words] = m.solving_seconds
    return series


def _fit(points: dict[int, float]) -> tuple[float, float]:
    from statistics import linear_regression

    return linear_regression(list(map(math.log, points)), list(map(math.log, points.values())))


def slopes(measurements: Iterable[Measurement]) -> dict[str, float]:
    """For each backend that finished two sizes or more, the k in time = c * words ** k."""
    return {
        name: _fit(points)[0] for name, points in _series(measurements).items() if len(points) > 1
    }


def _check_plottable(file: str | os.PathLike[str]) -> None:
    if Path(file).suffix.lower() not in _PLOT_SUFFIXES:
        raise InputError(f"a plot's name must end in {', '.join(_PLOT_SUFFIXES)}, unlike {file}")
    import_extra("matplotlib", "plot", "a plot")


def plot_scaling(
    measurements: Iterable[Measurement], file: str | os.PathLike[str]
) -> dict[str, float]:
    """Draw a sweep from `compare` with its fitted lines, and return their slopes by backend.

    The file is checked before any measurement is asked for.
    """
    _check_plottable(file)
    measurements = list(measurements)
    from matplotlib.figure import Figure
    from matplotlib.ticker import FuncFormatter, NullFormatter

    figure = Figure(figsize=(7, 4.5), layout="constrained")
    axes = figure.add_subplot(xscale="log", yscale="log", xlabel="words", ylabel="solving time (s)")
    for name, points in _series(measurements).items():
        (dots,) = axes.plot(list(points), list(points.values()), "o", label=name)
        if len(points) > 1:
            slope, intercept = _fit(points)
            fitted = [math.exp(intercept) * words**slope for words in points]
            axes.plot(list(points), fitted, color=dots.get_color(), linewidth=1)
            dots.set_label(f"{name}: slope {slope:.1f}")
    axes.set_xticks(sorted({m.words for m in measurements}))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))
        axis.set_minor_formatter(NullFormatter())
    axes.grid(alpha=0.3)
    if axes.lines:
        axes.legend()
    figure.savefig(file, dpi=120)
    return slopes(measurements)

"""Advice and scores as plain text."""

import math
from typing import TYPE_CHECKING

from cpsolve.cli.terminal import counted

if TYPE_CHECKING:
    from cpsolve.squareword import Advice, Scores

_BAR_WIDTH = 40


def advice(advice: "Advice") -> str:
    if advice.grid and not advice.suggestions:
        return f"Solved: {' '.join(advice.grid)}"
    if advice.grid:
        lines = [f"1 grid fits: {' '.join(advice.grid)}", f"Finish with: {' '.join(advice.plan)}"]
    elif advice.grids is None:
        lines = ["No grid of listed words fits."]
    elif advice.is_estimate:
        lines = [f"About {advice.grids:,} grids fit (estimated from a sample)."]
    else:
        lines = [f"{advice.grids:,} grids fit."]
    for each in advice.suggestions:
        turns = each.expected_turns
        length = counted(round(turns), "turn") if advice.grid else f"about {turns:.2f} turns"
        lines.append(f"  {each.guess}  {length}: {each.reason}")
    return "\n".join(lines)


def scores(scores: "Scores") -> str:
    histogram = scores.histogram
    lines = [f"games {len(scores.games)}", f"mean {scores.mean:.3f}", f"worst {scores.worst}"]
    for turns in range(min(histogram), scores.worst + 1):
        games = histogram.get(turns, 0)
        bar = "#" * math.ceil(_BAR_WIDTH * games / max(histogram.values()))
        lines.append(f"{turns:>3} guesses {games:>5} {bar}".rstrip())
    return "\n".join(lines)

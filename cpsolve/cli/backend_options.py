"""The options of the commands that run several backends in turn."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, TypedDict

from cpsolve import Progress
from cpsolve.checking.defaults import DEFAULT_BACKENDS, DEFAULT_SECONDS
from cpsolve.cli import terminal
from cpsolve.cli.run_options import JobsOption, QuietOption, SeedOption, run_option

OUT_OF_TIME_ADVICE = "try a smaller --top, or a longer --time-limit"

# A comma between quotes or brackets belongs to a command or a parameter's value.
_SPEC = re.compile(r"""(?:"[^"]*"|'[^']*'|\[[^\]]*\]|[^,])+""")


class _Arguments(TypedDict):
    backends: list[str]
    jobs: int | None
    time_limit: float
    seed: int | None
    progress: Callable[[Progress], object]


@dataclass(frozen=True)
class SeveralBackends:
    backends: Annotated[
        str,
        run_option(metavar="A,B,C", help=f"Backend specs. Default: {','.join(DEFAULT_BACKENDS)}."),
    ] = ",".join(DEFAULT_BACKENDS)
    jobs: JobsOption = None
    time_limit: Annotated[
        float,
        run_option(metavar="SECONDS", help=f"For each backend. Default: {DEFAULT_SECONDS:g}."),
    ] = DEFAULT_SECONDS
    seed: SeedOption = None
    quiet: QuietOption = False

    def begin(self) -> _Arguments:
        terminal.set_quiet(self.quiet)
        specs = [spec for spec in _SPEC.findall(self.backends) if spec.strip()]
        return _Arguments(
            backends=specs,
            jobs=self.jobs,
            time_limit=self.time_limit,
            seed=self.seed,
            progress=terminal.show_progress,
        )

"""The word-grid searches. The headers in grids/ explain each; callers check all arguments."""

from collections.abc import Callable, Sequence

_Emit = Callable[[int, bytes], None]
_Ints = Sequence[int]

MAX_LETTERS: int

def vector_paths() -> list[str]: ...

class Tuples:
    def __init__(self, arity: int, rows: Sequence[_Ints], /) -> None: ...

class Table:
    def __init__(self, variables: _Ints, rows: Tuples, /) -> None: ...

class Sum:
    def __init__(
        self, variables: _Ints, weights: Sequence[_Ints], low: int, high: int, /
    ) -> None: ...

class Formula:
    def __init__(
        self, sizes: _Ints, letter_variables: int, tables: Sequence[Table], sums: Sequence[Sum], /
    ) -> None: ...
    def add_distinct(self, members: Sequence[_Ints], /) -> None: ...
    def add_order(self, smaller: _Ints, larger: _Ints, /) -> None: ...
    def add_lookup(self, variable: int, inputs: _Ints, rows: Tuples, default: int, /) -> None: ...
    def add_threshold(self, variable: int, total: Sum, /) -> None: ...
    def maximize(self, total: Sum, /) -> None: ...

class Progress:
    @property
    def nodes(self) -> int: ...

class JoinPlan:
    def __init__(
        self,
        variables: int,
        tables: Sequence[Table],
        leads: _Ints,
        busiest_step: int,
        mirror: _Ints,
        precedence: Sequence[_Ints],
        /,
    ) -> None: ...

class Estimator:
    def __init__(self, tables: Sequence[Table], variables: int, /) -> None: ...
    def words_left(self, table: int, /) -> int: ...
    def size_after(self, leads: _Ints, /) -> tuple[float, float]: ...
    def costs_in_first_word(self, plan: JoinPlan, /) -> list[list[float]]: ...
    def weigh_first_words(self, first: Table, lead: int, /) -> list[float]: ...

class Slice:
    def __init__(
        self, first_rows: _Ints, residue: int, modulus: int, pinned: _Ints, pins: _Ints, /
    ) -> None: ...

class JoinSearch:
    def __init__(
        self,
        plan: JoinPlan,
        checks: Formula,
        may_bound: bool,
        path: str,
        max_bytes: int,
        progress: Progress,
        /,
    ) -> None: ...
    def run(self, slice: Slice, emit: _Emit, value_bytes: int, /) -> None: ...

class Subtree:
    variables: list[int]
    values: list[int]
    share: float

class GeneralSearch:
    def __init__(self, formula: Formula, seed: int, progress: Progress, /) -> None: ...
    def run(
        self, variables: _Ints, assignments: Tuples, hunt: bool, emit: _Emit, value_bytes: int, /
    ) -> None: ...
    def split(self, count: int, /) -> list[Subtree]: ...
    def estimate_work(self, budget: int, /) -> float: ...
    def hunts_within(self, budget: int, /) -> bool: ...

"""The word-grid searches. The headers in grids/ explain each; callers check all arguments."""

from collections.abc import Callable, Sequence
from typing import overload

import numpy as np
from numpy.typing import NDArray

_Emit = Callable[[int, bytes], None]
_Poll = Callable[[], object]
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
    def add_operation(
        self, variable: int, kind: int, sums: Sequence[Sum], constants: _Ints, results: _Ints, /
    ) -> None: ...
    def maximize(self, total: Sum, /) -> None: ...

class Progress:
    @property
    def best(self) -> int: ...
    @property
    def nodes(self) -> int: ...

class EntryLayout:
    def __init__(self, letter_bytes: int, example_bytes: int, /) -> None: ...

class Tally:
    def __init__(self, layout: EntryLayout, /) -> None: ...
    def add(self, entries: bytes, /) -> None: ...
    def __len__(self) -> int: ...
    def take(self) -> NDArray[np.uint8]: ...

class Grouper:
    def __init__(
        self,
        formula: Formula,
        lines: Sequence[_Ints],
        offset: int,
        places: _Ints,
        value_bytes: int,
        layout: EntryLayout,
        /,
    ) -> None: ...
    def group(self, records: bytes, count: int, /) -> bytes: ...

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
        excluded: Sequence[Table],
        checks: Formula,
        may_bound: bool,
        path: str,
        max_bytes: int,
        progress: Progress,
        /,
    ) -> None: ...
    def run(self, slice: Slice, emit: _Emit, value_bytes: int, /) -> None: ...

class PartFills: ...

class Combiner:
    def __init__(self, checks: Formula, parts: Sequence[_Ints], progress: Progress, /) -> None: ...
    def index(self, part: int, records: bytes, /) -> PartFills: ...
    def run(self, batches: Sequence[PartFills], emit: _Emit, value_bytes: int, /) -> None: ...

class Subtree:
    variables: list[int]
    values: list[int]
    share: float

class GeneralSearch:
    def __init__(self, formula: Formula, seed: int, progress: Progress, /) -> None: ...
    @overload
    def run(
        self, variables: _Ints, assignments: Tuples, hunt: bool, emit: _Emit, value_bytes: int, /
    ) -> None: ...
    @overload
    def run(
        self,
        variables: _Ints,
        assignments: Tuples,
        hunt: bool,
        pause: Callable[[float], int],
        emit: _Emit,
        value_bytes: int,
        /,
    ) -> None: ...
    def refutes(self, variables: _Ints, assignments: Tuples, /) -> bool: ...
    def split(self, count: int, /) -> list[Subtree]: ...
    def estimate_work(self, budget: int, /) -> float: ...
    def hunts_within(self, budget: int, /) -> bool: ...

class GuidedSearch:
    def __init__(self, formula: Formula, path: str, progress: Progress, /) -> None: ...

class Team:
    def __init__(
        self, search: GuidedSearch, variables: _Ints, assignments: Tuples, rebuilds: bool, /
    ) -> None: ...
    def suggest(self, letters: _Ints, /) -> None: ...

class Walker:
    def __init__(self, team: Team, seed: int, /) -> None: ...
    def run(self, work: int, emit: _Emit, value_bytes: int, /) -> None: ...
    @property
    def work(self) -> int: ...
    @property
    def moves(self) -> int: ...

class DualBound:
    def __init__(self, search: GuidedSearch, /) -> None: ...
    def run(self, work: int, emit: _Emit, value_bytes: int, /) -> None: ...
    @property
    def bound(self) -> int: ...
    @property
    def work(self) -> int: ...

UNKNOWN: int
WHITE: int

class Vocabulary:
    def __init__(
        self,
        letters: int,
        spellings: Sequence[NDArray[np.uint8]],
        keys: NDArray[np.uint32],
        appeals: NDArray[np.float32],
        merits: NDArray[np.float64],
        preferred: NDArray[np.uint8],
        /,
    ) -> None: ...

class Geometry:
    def __init__(self, rows: int, columns: int, images: Sequence[_Ints], /) -> None: ...

class PatternRules:
    def __init__(
        self,
        run_lengths: int,
        may_blocks_touch: bool,
        heapless: _Ints,
        longest_wall: int,
        most_in_corner: int,
        allows_black_edge: bool,
        most_cut_off: int,
        taken: Sequence[_Ints],
        /,
    ) -> None: ...

class Quota:
    def __init__(self, least: float, aim: float, most: float, /) -> None: ...

class Brief:
    def __init__(
        self, geometry: Geometry, rules: PatternRules, quotas: Sequence[Quota], sample_words: int, /
    ) -> None: ...

class Frame:
    def __init__(self, allowed: Sequence[_Ints], required: _Ints, /) -> None: ...

class Outline:
    cells: list[int]
    value: float

class Draft:
    cells: list[int]
    counts: list[float]
    excess: float
    faults: tuple[float, ...]

class Designer:
    def __init__(self, vocabulary: Vocabulary, brief: Brief, path: str, seed: int, /) -> None: ...
    @property
    def work(self) -> int: ...
    def outline(
        self, frame: Frame, given: _Ints, hint: _Ints, heat: float, moves: int, poll: _Poll, /
    ) -> Outline | None: ...
    def part_of(self, draft: Draft, /) -> list[int]: ...
    def construct(
        self, frame: Frame, start: _Ints, heat: float, poll: _Poll, /
    ) -> Draft | None: ...
    def improve(
        self, frame: Frame, draft: Draft, heat: float, work: int, poll: _Poll, /
    ) -> tuple[Draft, Draft]: ...

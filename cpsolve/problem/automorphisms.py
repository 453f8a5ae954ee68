"""A grid's symmetries: the automorphisms of the graph of its cells and slots."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

from cpsolve.errors import InputError, option
from cpsolve.problem.grid import Cells, Grid, PartialSlot

MAX_SYMMETRIES = 1000

Permutation = Cells
"""The image of a fill has, in cell i, the letter of cell permutation[i]."""

_Edges = list[list[tuple[int, int]]]
"""For each node (the cells, then the slots), its (position in the slot, neighbour) pairs."""


@lru_cache(maxsize=32)
def symmetries(grid: Grid) -> tuple[Permutation, ...]:
    """Every permutation of the cells, bar the identity, that maps slots onto slots, and partial
    slots onto partial slots."""
    edges = _edges(grid)
    colours = _refine(edges, [0] * len(grid.labels) + list(map(len, grid.word_lines)))
    found = _by_pinning(grid, edges, colours)
    if found is None and _swaps_of_copies(grid) <= MAX_SYMMETRIES:
        found = list(islice(_by_matching(grid, edges, colours), MAX_SYMMETRIES + 1))
    if found is None or len(found) > MAX_SYMMETRIES:
        raise InputError(
            f"the grid has over {MAX_SYMMETRIES:,} symmetries, too many to keep one orientation "
            f"of each fill: ask for all orientations ({option('orientations', 'all')})"
        )
    return tuple(sorted(found)[1:])


def _edges(grid: Grid) -> _Edges:
    edges: _Edges = [[] for _ in grid.labels]
    for line in grid.word_lines:
        places = [(position, cell) for position, cell in enumerate(line) if cell is not None]
        for position, cell in places:
            edges[cell].append((position, len(edges)))
        edges.append(places)
    return edges


def _refine(edges: _Edges, colours: list[int]) -> list[int]:
    """Recolour nodes by their neighbours until that tells no more apart.

    A symmetry can only map a node to one of the same colour.
    """
    while True:
        refined = [
            hash((colour, *sorted((position, colours[other]) for position, other in neighbours)))
            for colour, neighbours in zip(colours, edges, strict=True)
        ]
        if not len(set(colours)) < len(set(refined)) < len(refined):
            return refined
        colours = refined


def _by_pinning(grid: Grid, edges: _Edges, colours: list[int]) -> list[Permutation] | None:
    """The symmetries, if the image of the first slot settles those of all cells; else None.

    Slots have a direction, so it nearly always does. This spares most runs the import of
    networkx, which takes longer than a small search.
    """
    cells = len(grid.labels)

    def pinned(slot: int) -> list[int]:
        return _refine(edges, [hash((c, node == slot)) for node, c in enumerate(colours)])[:cells]

    original = pinned(cells)
    if len(set(original)) < cells:
        return None
    found = set()
    for slot in range(cells, len(edges)):
        if colours[slot] == colours[cells]:
            cell_by_colour = {colour: cell for cell, colour in enumerate(pinned(slot))}
            images = tuple(cell_by_colour.get(colour, -1) for colour in original)
            if grid.is_unchanged_by(images):
                found.add(images)
    return list(found)


def _swaps_of_copies(grid: Grid) -> int:
    """A quick lower bound: the ways to permute separate parts that are plainly the same."""
    import networkx as nx

    graph: nx.Graph[int] = nx.Graph()
    for line in grid.word_lines:
        nx.add_path(graph, [cell for cell in line if cell is not None])
    copies: Counter[frozenset[PartialSlot]] = Counter()
    for part in nx.connected_components(graph):
        places: dict[int | None, int] = {cell: number for number, cell in enumerate(sorted(part))}
        lines = (line for line in grid.word_lines if not part.isdisjoint(line))
        copies[frozenset(tuple(map(places.get, line)) for line in lines)] += 1
    return math.prod(map(math.factorial, copies.values()))


def _by_matching(grid: Grid, edges: _Edges, colours: list[int]) -> Iterator[Permutation]:
    import networkx as nx

    # Each use of a cell by a slot is a node too, so that the graph carries reading order.
    graph: nx.Graph[Any] = nx.Graph()
    graph.add_nodes_from((node, {"colour": colour}) for node, colour in enumerate(colours))
    cells = len(grid.labels)
    for slot in range(cells, len(edges)):
        for position, cell in edges[slot]:
            graph.add_node((slot, position), colour=(colours[slot], position))
            graph.add_edges_from([(slot, (slot, position)), ((slot, position), cell)])
    for mapping in nx.vf2pp_all_isomorphisms(graph, graph, node_label="colour"):
        yield tuple(mapping[cell] for cell in range(cells))

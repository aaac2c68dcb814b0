"""Find the path through a lattice that makes the most gold edits.

`Graph` does as the M2 scorer does, down to the order of its list of edges and the entries that are
in it twice, because these settle ties. `approximate_path` has the same aim and takes linear time.
"""

from collections import defaultdict
from math import inf

from emendo.annotate.budget import TooMuchWorkError
from emendo.formats.m2 import TokenEdit
from emendo.score.lattice import Edge, Lattice

MOST_EDGES = 200_000
"""A sentence whose list of edges would be longer gets `approximate_path`."""

_PENALTY = 0.001  # for each edit that is not gold


class Graph:
    """A lattice with an edge for each edit that holds few enough unchanged words."""

    def __init__(self, lattice: Lattice, max_unchanged: int) -> None:
        if not lattice.whole:
            raise TooMuchWorkError
        self._lattice = lattice
        # The length and the unchanged words of each edge, by its end and then by its start.
        self._into: dict[int, dict[int, tuple[int, int]]] = {end: {} for end in lattice.onward}
        for start, steps in lattice.onward.items():
            for end, same in steps:
                self._into[end][start] = (1, same)
        self._edges: list[Edge] = []
        self._weights: dict[Edge, float] = {}
        skipped = True
        for edge in lattice.steps + self._joined(max_unchanged):
            length, unchanged = self._into[edge[1]][edge[0]]
            if length == unchanged > 1 and not skipped:
                skipped = True  # the scorer removes from a list as it walks it, and so misses one
                continue
            skipped = False
            self._edges.append(edge)
            self._weights[edge] = self._weights.get(edge, length) + _PENALTY * (length != unchanged)
        self._paths: dict[frozenset[tuple[Edge, float]], list[Edge]] = {}

    def _joined(self, max_unchanged: int) -> list[Edge]:
        joined = []
        for middle, steps in self._lattice.onward.items():
            onward = [(end, same, self._into[end]) for end, same in steps]
            for start, (length, unchanged) in sorted(self._into[middle].items()):
                length += 1
                for end, same, known in onward:
                    if unchanged + same <= max_unchanged and (
                        start not in known or length < known[start][0]
                    ):
                        known[start] = (length, unchanged + same)
                        joined.append((start, end))
            if len(joined) > MOST_EDGES:
                raise TooMuchWorkError
        return joined

    def best_path(self, gold: list[TokenEdit]) -> list[Edge]:
        """The edges that change something, in order."""
        special: dict[Edge, float] = {}
        insertions = defaultdict(list)
        for edit in gold:
            places = [edge for edge in self._lattice.places(edit) if edge in self._weights]
            if edit.start < edit.end:
                special.update(dict.fromkeys(places, -len(self._edges)))
            elif places:
                insertions[edit.start].append(places)
        for row, wanted in insertions.items():
            special.update(self._insertion_weights(row, wanted))
        key = frozenset(special.items())
        if key not in self._paths:  # annotators often agree on what the system got right
            self._paths[key] = self._shortest(self._weights | special)
        return self._paths[key]

    def _insertion_weights(self, row: int, wanted: list[list[Edge]]) -> dict[Edge, float]:
        """Match the insertions at one place with the gold ones, working inwards from both ends."""
        low, high = row * self._lattice.width, (row + 1) * self._lattice.width
        group = sorted([edge for edge in self._edges if low <= edge[0] and edge[1] < high])
        weights: dict[Edge, float] = {(start, end): end - start for start, end in group}
        cursors, side = [0, len(group) - 1], 0
        while cursors[0] <= cursors[1]:
            side = side if cursors[0] < cursors[1] else 0
            edge, step = group[cursors[side]], -1 if side else 1
            cursors[side] += step
            found = next((n for n in range(len(wanted))[::step] if edge in wanted[n]), None)
            if found is None:
                weights[edge] += _PENALTY
                side = 1 - side
                continue
            weights[edge] = -len(self._edges)
            wanted = wanted[:found] if side else wanted[found + 1 :]
            while 0 <= cursors[side] < len(group) and group[cursors[side]][side] != edge[1 - side]:
                weights[group[cursors[side]]] += _PENALTY
                cursors[side] += step
        return weights

    def _shortest(self, weights: dict[Edge, float]) -> list[Edge]:
        """Bellman-Ford, stopping at the first sweep that changes nothing."""
        edges = [(*edge, weights[edge]) for edge in self._edges]
        distance = dict.fromkeys(self._into, inf) | {0: 0.0}
        before: dict[int, int] = {}
        changed = True
        while changed:
            changed = False
            for start, end, weight in edges:
                if distance[start] + weight < distance[end]:
                    distance[end], before[end], changed = distance[start] + weight, start, True
        path, end = [], self._lattice.last
        while end:
            length, unchanged = self._into[end][before[end]]
            if length != unchanged:
                path.append((before[end], end))
            end = before[end]
        return path[::-1]


def approximate_path(lattice: Lattice, gold: list[TokenEdit], max_unchanged: int) -> list[Edge]:
    """Make the most gold edits, then take the fewest steps, then make the fewest other edits."""
    shortcuts = defaultdict(list)
    for edit in gold:
        places = [(start, end) for start, end in lattice.places(edit) if start < end]
        for start, end in places[:1] if edit.start == edit.end else places:
            if (
                lattice.edit((start, end)).replacement.split()
                != lattice.source[edit.start : edit.end]
            ):
                shortcuts[start].append(end)
    # A state is a vertex and the unchanged words of the edit under way, or None between edits.
    # It holds its cost, where that edit began, and the finished edits as a linked list.
    State = tuple[float, int, tuple]  # type: ignore[type-arg]
    states: dict[int, dict[int | None, State]] = defaultdict(dict, {0: {None: (0.0, 0, ())}})

    def offer(vertex: int, unchanged: int | None, state: State) -> None:
        if state[0] < states[vertex].get(unchanged, (inf,))[0]:
            states[vertex][unchanged] = state

    for vertex, steps in lattice.onward.items():
        under_way = [(count, state) for count, state in states[vertex].items() if count is not None]
        for _, (cost, began, edits) in under_way:
            offer(vertex, None, (cost, vertex, ((began, vertex), edits)))
        settled, _, finished = states.pop(vertex)[None]
        for end in shortcuts[vertex]:
            offer(end, None, (settled - 2 * lattice.last, end, ((vertex, end), finished)))
        for end, same in steps:
            offer(end, None if same else 0, (settled + 1 + _PENALTY * (not same), vertex, finished))
            for count, (cost, began, edits) in under_way:
                if count + same <= max_unchanged:
                    offer(end, count + same, (cost + 1, began, edits))
    path = []
    while finished:
        edge, finished = finished
        path.append(edge)
    return path[::-1]

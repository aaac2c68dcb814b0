"""The M2 scorer's lattice: the steps on the cheapest alignments of a source and a hypothesis."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from rapidfuzz.distance import Levenshtein

from emendo.annotate.alignment import Costs, Pair, Table, differences, fill_tables
from emendo.formats.m2 import TokenEdit

MOST_VERTICES = 20_000
"""A larger lattice is replaced by one cheapest alignment."""

Edge = tuple[int, int]


@dataclass(frozen=True)
class Lattice:
    """A vertex is `source position * width + hypothesis position`."""

    source: Sequence[str]
    hypothesis: Sequence[str]
    steps: list[Edge]
    """Sorted. A step that is on a cheapest path of both tables is here twice."""
    whole: bool = True

    @cached_property
    def width(self) -> int:
        return len(self.hypothesis) + 1

    @cached_property
    def onward(self) -> dict[int, list[tuple[int, bool]]]:
        """For each vertex in order, where its steps lead, and whether they keep a word."""
        onward: dict[int, list[tuple[int, bool]]] = {}
        width, source, hypothesis = self.width, self.source, self.hypothesis
        for start, end in dict.fromkeys(self.steps):
            same = end - start > width and source[start // width] == hypothesis[start % width]
            onward.setdefault(start, []).append((end, same))
        return onward | {self.last: []}

    @property
    def last(self) -> int:
        return len(self.source) * self.width + len(self.hypothesis)

    def edit(self, edge: Edge) -> TokenEdit:
        (start, first), (end, stop) = (divmod(vertex, self.width) for vertex in edge)
        return TokenEdit(start, end, "", " ".join(self.hypothesis[first:stop]))

    def places(self, gold: TokenEdit) -> Iterator[Edge]:
        """The pairs of vertices between which the hypothesis makes a gold edit."""
        row, end_row, vertices = gold.start * self.width, gold.end * self.width, self.onward
        columns = [column for column in range(self.width) if row + column in vertices]
        for text in gold.corrections:
            length = len(text.split())
            for first in columns:
                stop = first + length
                if " ".join(self.hypothesis[first:stop]) == text and end_row + stop in vertices:
                    yield row + first, end_row + stop


def lattices(pairs: Sequence[Pair]) -> Iterator[tuple[int, Lattice]]:
    """Yield each pair's index and its lattice, from tables with substitution at 1 and at 2."""
    twice = [pair for pair in pairs for _ in (1, 2)]

    def substitutions(number: int) -> Costs:
        return np.where(differences(*twice[number]), 1.0 + number % 2, 0.0)

    halves: dict[int, list[Edge]] = {}
    for number, table in fill_tables(twice, substitutions):
        index, steps = number // 2, _cheapest_steps(table)
        if index not in halves:
            halves[index] = steps
        elif (other := halves.pop(index)) and steps:
            yield index, Lattice(*pairs[index], sorted(other + steps))
        else:
            yield index, Lattice(*pairs[index], _one_alignment(*pairs[index]), whole=False)


def _cheapest_steps(table: Table) -> list[Edge]:
    """Every step on a cheapest path, or none if they join too many vertices."""
    cost, substitution, width = table.costs.item, table.substitutions.item, len(table.target) + 1
    waiting = [len(table.source) * width + len(table.target)]
    seen, steps = set(waiting), []
    for vertex in waiting:
        if len(waiting) > MOST_VERTICES:
            return []
        i, j = divmod(vertex, width)
        here = cost(i, j)
        for earlier, cheapest in (
            (
                vertex - width - 1,
                i and j and cost(i - 1, j - 1) + substitution(i - 1, j - 1) == here,
            ),
            (vertex - width, i and cost(i - 1, j) + 1 == here),
            (vertex - 1, j and cost(i, j - 1) + 1 == here),
        ):
            if cheapest:
                steps.append((earlier, vertex))
                if earlier not in seen:
                    seen.add(earlier)
                    waiting.append(earlier)
    return steps


def _one_alignment(source: Sequence[str], hypothesis: Sequence[str]) -> list[Edge]:
    width, vertex, steps = len(hypothesis) + 1, 0, []
    for _, start, end, first, stop in Levenshtein.opcodes(source, hypothesis).as_list():
        stride = (start < end) * width + (first < stop)
        for _ in range(max(end - start, stop - first)):
            steps.append((vertex, vertex := vertex + stride))
    return steps

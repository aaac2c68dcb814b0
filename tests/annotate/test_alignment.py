import random

import numpy as np
import pytest

from emendo.annotate.alignment import differences, fill_tables


def substitution(one, other):
    return 0.0 if one.lower() == other.lower() else 0.499 + (ord(one) * ord(other) % 7) / 6


def cell_by_cell(source, target):
    """ERRANT's table, filled in the obvious way: its costs, and each cell's first operation."""
    costs, steps = {}, {}
    for i in range(len(source) + 1):
        for j in range(len(target) + 1):
            if not i or not j:
                costs[i, j], steps[i, j] = i + j, ("D", 1, 0) if i else ("I", 0, 1)
            elif source[i - 1] == target[j - 1]:
                costs[i, j], steps[i, j] = costs[i - 1, j - 1], ("M", 1, 1)
            else:
                swap = substitution(source[i - 1], target[j - 1])
                options = [
                    (costs[i - 1, j - 1] + swap, ("S", 1, 1)),
                    (costs[i, j - 1] + 1, ("I", 0, 1)),
                    (costs[i - 1, j] + 1, ("D", 1, 0)),
                ]
                for n in range(2, min(i, j) + 1):
                    if costs[i - n + 1, j - n + 1] == costs[i - n, j - n]:
                        break
                    if sorted(source[i - n : i].lower()) == sorted(target[j - n : j].lower()):
                        options.insert(0, (costs[i - n, j - n] + (n - 1), ("T", n, n)))
                        break
                costs[i, j], steps[i, j] = min(options, key=lambda option: option[0])
    return costs, steps


def test_batched_tables_equal_those_filled_cell_by_cell():
    rng = random.Random(0)
    words = ["".join(rng.choices("aAbBcd", k=rng.randrange(11))) for _ in range(3000)]
    pairs = list(zip(words[::2], words[1::2], strict=True))
    pairs += [(word, "".join(rng.sample(word, len(word)))) for word in ["aBcde", "abcdAe"] * 100]

    def substitutions(index):
        source, target = pairs[index]
        rows = [[substitution(one, other) for other in target] for one in source]
        return np.array(rows).reshape(len(source), len(target))

    seen = set()
    for index, table in fill_tables(pairs, substitutions, transposed_as=str.lower):
        costs, steps = cell_by_cell(*pairs[index])
        for kind, start, end, first, stop in table.first_path():
            seen.add((kind, end - start))
            if kind == "M":
                assert pairs[index][0][start:end] == pairs[index][1][first:stop]
            else:
                assert steps[end, stop] == (kind, end - start, stop - first)
                assert table.costs[end, stop] == costs[end, stop]
    assert {("T", 2), ("T", 3), ("T", 4), ("S", 1), ("I", 0), ("D", 1)} <= seen


@pytest.mark.parametrize(
    ("source", "target", "distance"), [("kitten", "sitting", 3), ("ab", "ba", 2), ("", "ab", 2)]
)
def test_without_transposition_it_is_levenshtein(source, target, distance):
    [(_, table)] = fill_tables([(source, target)], lambda _: differences(source, target) * 1.0)
    assert table.costs[len(source), len(target)] == distance

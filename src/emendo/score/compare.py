"""Compare a system's edits with references' as ERRANT and ChERRANT do."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace

from emendo.annotate.annotation import NO_ANNOTATION
from emendo.formats.m2 import NOOP, Block, TokenEdit
from emendo.score.results import Counts, Finding, Judged, tally
from emendo.text.tags import UNCORRECTED

Keyed = dict[Hashable, list[TokenEdit]]


@dataclass(frozen=True)
class Comparison:
    mode: str = "correction"
    beta: float = 0.5
    ignore: Collection[str] = ()
    chinese: bool = False
    """Whether to ignore spaces in corrections, and sentences that could not be annotated."""
    repeats: bool = True
    """Whether edits with the same key each count."""

    def judge(self, sentences: Iterable[tuple[int, Block, Block]]) -> Iterator[Judged]:
        """For each line's two blocks, take the annotators that are best for the running total."""
        total = (0, 0, 0)
        for line, hypothesis, reference in sentences:
            if self.chinese and [edit.type for edit in reference.edits] == [NO_ANNOTATION]:
                yield Judged.of(line, reference.tokens, [])
                continue
            references = self._keyed(reference)
            pairs = [_match(own, gold) for own in self._keyed(hypothesis) for gold in references]
            best = max(pairs, key=lambda findings: self._rank(total, tally(findings)))
            judged = Judged.of(line, reference.tokens, best)
            total = _added(total, judged.counts)
            yield judged

    def _rank(self, total: tuple[int, int, int], counts: tuple[int, int, int]) -> tuple[float, ...]:
        tp, fp, fn = counts
        return round(Counts(*_added(total, counts), self.beta).f, 4), tp, -fp, -fn

    def _keyed(self, block: Block) -> list[Keyed]:
        """Each annotator's edits, under the keys by which they match."""
        annotators: dict[int, Keyed] = defaultdict(dict)
        for edit in block.listed():
            keyed = annotators[edit.annotator]
            unusable = edit.type == UNCORRECTED and self.mode.endswith("correction")
            if not unusable and edit.type not in self.ignore:
                for key, part in self._keys(edit):
                    if self.repeats or key not in keyed:
                        keyed.setdefault(key, []).append(part)
        return list(annotators.values())

    def _keys(self, edit: TokenEdit) -> list[tuple[Hashable, TokenEdit]]:
        if self.mode == "token-detection":  # an insertion counts as the token after it
            if edit.end - edit.start <= 1:
                return [(edit.start, edit)]
            return [(at, replace(edit, start=at, end=at + 1)) for at in range(edit.start, edit.end)]
        if self.mode == "span-detection":
            return [((edit.start, edit.end), edit)]
        text = edit.replacement.replace(" ", "") if self.chinese else edit.replacement
        return [((edit.start, edit.end, text, self.mode == "typed-correction" and edit.type), edit)]


def _match(hypothesis: Keyed, reference: Keyed) -> list[Finding]:
    findings = []
    for key, edits in hypothesis.items():
        if edits[0].type != NOOP:
            findings += [Finding("tp", edit) for edit in reference.get(key, [])]
            findings += [Finding("fp", edit) for edit in edits if key not in reference]
    for key, edits in reference.items():
        if edits[0].type != NOOP and key not in hypothesis:
            findings += [Finding("fn", edit) for edit in edits]
    return findings


def _added(one: tuple[int, int, int], other: tuple[int, int, int]) -> tuple[int, int, int]:
    return one[0] + other[0], one[1] + other[1], one[2] + other[2]

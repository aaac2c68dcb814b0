"""Compare texts word for word, as work on spelling correction does."""

from collections.abc import Sequence

from rapidfuzz.distance import Hamming, Levenshtein

from emendo.formats.m2 import Block, TokenEdit, noop
from emendo.score.results import Counts, Judged
from emendo.text.tags import operation_letter


def word_edits(source: str, targets: Sequence[str]) -> Block:
    """Untyped edits of one word each, but for stretches where the number of words changes."""
    words = source.split()
    edits = []
    for annotator, target in enumerate(targets):
        new = target.split()
        spans = _changed_spans(words, new)
        for start, end, first, stop in spans:
            kind = operation_letter(start != end, first != stop)
            edits.append(TokenEdit(start, end, kind, " ".join(new[first:stop]), annotator))
        if not spans:
            edits.append(noop(annotator))
    return Block(words, edits)


def _changed_spans(old: list[str], new: list[str]) -> list[tuple[int, int, int, int]]:
    # In place, unless words have plainly shifted: a swap or two is still two misspelt words.
    if len(old) == len(new) and Hamming.distance(old, new) <= Levenshtein.distance(old, new) + 1:
        blocks = [(0, len(old), 0, len(new))]
    else:
        blocks = []
        for tag, start, end, first, stop in Levenshtein.opcodes(old, new).as_list():
            if tag != "equal":
                if blocks and blocks[-1][1::2] == (start, first):
                    start, _, first, _ = blocks.pop()
                blocks.append((start, end, first, stop))
    spans = []
    for start, end, first, stop in blocks:
        if end - start == stop - first:
            places = enumerate(range(first, stop), start)
            spans += [(i, i + 1, j, j + 1) for i, j in places if old[i] != new[j]]
        else:
            spans.append((start, end, first, stop))
    return spans


def spelling_figures(sentences: Sequence[Judged]) -> dict[str, float]:
    """NeuSpell's word accuracy, and SIGHAN's figures, for which a sentence is right or wrong."""
    wrong = sum(
        len({f.edit.start for f in sentence.findings if f.outcome != "tp"})
        for sentence in sentences
    )
    words = sum(len(sentence.tokens) for sentence in sentences)
    counts = [sentence.counts for sentence in sentences]
    right = sum(tp > 0 and not fp and not fn for tp, fp, fn in counts)
    changed = sum(tp + fp > 0 for tp, fp, _ in counts)
    faulty = sum(tp + fn > 0 for tp, _, fn in counts)
    whole = Counts(right, changed - right, faulty - right, beta=1)
    return {
        "word_accuracy": max(0, 1 - wrong / max(words, 1)),
        "sentence_precision": whole.precision,
        "sentence_recall": whole.recall,
        "sentence_f": whole.f,
    }

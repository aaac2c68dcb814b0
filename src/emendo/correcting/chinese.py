"""Choose changes in Chinese, and turn them into edits in the writer's own script."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache

from emendo.correcting.draft import Draft, Revision
from emendo.formats.sentences import Sentence
from emendo.languages.chinese.messages import categorise, explain
from emendo.languages.chinese.script import as_traditional, leaning
from emendo.languages.chinese.writing import MARKS, SENTENCE_ENDS, is_han
from emendo.models.folder import Controls
from emendo.models.proposals import Proposals
from emendo.text.change import Change
from emendo.text.edit import Edit
from emendo.text.tags import operation_letter

_SAMPLE = 5_000  # characters of a document, to tell its script by
_LEAST_WHOLE = 0.8  # of the least chance of one change, for an edit of several rounds


def accepts(change: Change, draft: Draft, sentence: Sentence, controls: Controls) -> bool:
    """A word comes a character at a time, so one that has been begun is finished."""
    at_end = change.at + change.taken == len(draft.words)
    if at_end and change.category == "PUNCT":
        ends = [SENTENCE_ENDS.issuperset(side) for side in (draft.words[-1:], change.words or ",")]
        if not (change.taken and all(ends)) and not (ends[0] and draft.words[-2] in MARKS):
            return False  # titles and posts have no full stop, and a line may end in a comma
    return controls.passes(change) or (change.keep_chance < 0.5 and draft.touches_changed(change))


def place_edits(
    draft: Draft, sentence: Sentence, controls: Controls, review: Proposals | None
) -> Iterator[Edit]:
    """An edit is left out if the tagger still doubts its place, as it does beside half a word."""
    growth = 0
    for revision in _merged(draft):
        at = revision.start + growth
        growth += len(revision.words) - (revision.end - revision.start)
        chance = math.prod(change.chance for change in revision.changes)
        if review and chance < 1:
            near = (
                c for place, c in review.doubts if at - 1 < place < at + len(revision.words) + 1
            )
            chance *= 1 - max(near, default=0)
            if chance < _LEAST_WHOLE * controls.min_edit_probability:
                continue
        if edit := _edit(draft, revision, sentence, controls.confidence(chance)):
            yield edit


def _merged(draft: Draft) -> list[Revision]:
    """Join revisions that touch, except for the writer's own, which always stand."""
    merged: list[Revision] = []
    for revision in draft.revisions():
        if merged and merged[-1].end == revision.start and not _is_own(merged[-1], revision):
            merged[-1].absorb(revision)
        else:
            merged.append(revision)
    return merged


def _is_own(*revisions: Revision) -> bool:
    return any(change.chance == 1 for revision in revisions for change in revision.changes)


def _edit(draft: Draft, revision: Revision, sentence: Sentence, confidence: float) -> Edit | None:
    passage, source, old = sentence.passage, draft.source, draft.original(revision)
    own, tokenized = _is_own(revision), passage.kind == "tokenized"
    start = end = source[revision.start - 1].end if revision.start else source[0].start
    if old:
        start, end = source[revision.start].start, source[revision.end - 1].end
    elif revision.start < len(source) and not is_han(passage.text[start - 1]):
        start = end = source[revision.start].start  # `3 本` keeps its space beside the figure
    original = passage.text[start:end]
    choices = [revision.words]
    if len(revision.changes) == 1:
        choices += map(list, revision.changes[0].alternatives)
    texts = ["".join(words) if own else _in_script(words, revision, sentence) for words in choices]
    if old == revision.words or texts[0] == original:
        return None
    if tokenized:
        start, end, texts = _as_tokens(passage.text, start, end, texts)
    elif not own and len(original) != len("".join(old)):
        return None  # it would take a space with it
    if not passage.can_replace(start, end, texts[0]):
        return None
    category = "OTHER" if own else categorise("".join(old), "".join(revision.words))
    previous = "".join(passage.text[max(start - 2, source[0].start) : start].split())
    return Edit(
        *passage.in_document(start, end, texts[0]),
        texts[0],
        f"{operation_letter(old, revision.words)}:{category}",
        confidence,
        tuple(text for text in dict.fromkeys(texts[1:]) if text not in (original, texts[0])),
        passage.text[start:end],
        explain(category, original, texts[0], previous),
    )


def _in_script(words: Sequence[str], revision: Revision, sentence: Sentence) -> str:
    """New characters in the script of their sentence or, where that shows none, their document."""
    text, source = sentence.passage.text, sentence.words
    before = source[max(revision.start - 40, 0) : revision.start]
    old, after = source[revision.start : revision.end], source[revision.end : revision.end + 40]
    near = [*before, *old, *after]
    written, new = text[near[0].start : near[-1].end], "".join(words)
    if (leaning(written) or _document_leaning(sentence.document[:_SAMPLE])) > 0:
        left, right = ("".join(word.text for word in side) for side in (before, after))
        new = as_traditional(left + new + right, written)[len(left) : len(left) + len(new)]
    moved = {word.text: text[word.start : word.end] for word in old}
    return "".join(moved.get(plain, one) for plain, one in zip("".join(words), new, strict=True))


_document_leaning = lru_cache(maxsize=4)(leaning)


def _as_tokens(text: str, start: int, end: int, texts: list[str]) -> tuple[int, int, list[str]]:
    """Keep one space between tokens, whether they are words or characters."""
    alone_before, alone_after = (
        text[start - 1 : start] in ("", " "),
        text[end : end + 1] in ("", " "),
    )
    if all(len(token) == 1 or not is_han(token) for token in text.split()):
        texts = [" ".join(one) for one in texts]
    if start == end:
        pattern = "{} " if alone_before else " {}" if alone_after else "{}"
        return start, end, [pattern.format(one) for one in texts]
    if not texts[0] and alone_before and alone_after:
        return (start - 1, end, texts) if start else (start, min(end + 1, len(text)), texts)
    return start, end, texts

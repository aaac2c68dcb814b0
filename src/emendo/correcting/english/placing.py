"""Turn a draft's revisions into edits of the document, keeping its spacing and markup."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from emendo.correcting.draft import Draft, Revision
from emendo.formats.sentences import Sentence
from emendo.languages.english.messages import explain
from emendo.languages.english.words import CLITICS, is_plain, needs_space
from emendo.models.folder import Controls
from emendo.models.proposals import Proposals
from emendo.text.edit import Edit
from emendo.text.passage import Passage
from emendo.text.tags import operation_letter
from emendo.text.word import Word


def place_edits(
    draft: Draft, sentence: Sentence, controls: Controls, _: Proposals | None
) -> Iterator[Edit]:
    """The edits of one sentence. One that would cut through markup or a line end is left out."""
    passage = sentence.passage
    for revision in _merged(draft, passage):
        old = draft.original(revision)
        if old == revision.words or not revision.changes:
            continue
        start, end, replacement = _span(draft, revision, revision.words, passage)
        if not passage.can_replace(start, end, replacement):
            continue
        main = max(revision.changes, key=lambda change: change.chance)
        spans = [
            _span(draft, revision, words, passage)
            for words in (_alternatives(revision) if len(revision.changes) == 1 else ())
        ]
        original = passage.text[start:end]
        previous = draft.source[revision.start - 1].text if revision.start else ""
        yield Edit(
            *passage.in_document(start, end, replacement),
            replacement,
            f"{operation_letter(old, revision.words)}:{main.category}",
            controls.confidence(min(change.chance for change in revision.changes)),
            tuple(text for *span, text in spans if span == [start, end] and text != original),
            original,
            explain(main.category, original, replacement, previous),
        )


def _merged(draft: Draft, passage: Passage) -> list[Revision]:
    """Join revisions that share a space or a written word, or that make one verb form."""
    merged: list[Revision] = []
    for revision in draft.revisions():
        if merged and merged[-1].end == revision.start and _belong(merged[-1], revision, draft):
            merged[-1].absorb(revision)
        else:
            merged.append(revision)
    source = draft.source
    for index, revision in enumerate(merged):  # show `doesn't` whole, not `does`
        free_from = merged[index - 1].end + 1 if index else 0
        free_to = merged[index + 1].start - 1 if index + 1 < len(merged) else len(source)
        leans = any(word in CLITICS for word in revision.words[:1])
        leans = _is_attached(source, revision.start) or (leans and passage.kind != "tokenized")
        if leans and revision.start > free_from and source[revision.start - 1].text.isalpha():
            revision.start -= 1
            revision.words.insert(0, source[revision.start].text)
        if revision.end < free_to and _is_attached(source, revision.end):
            revision.words.append(source[revision.end].text)
            revision.end += 1
    return merged


def _is_attached(source: Sequence[Word], at: int) -> bool:
    inside = 0 < at < len(source)
    return inside and source[at].text in CLITICS and source[at].start == source[at - 1].end


def _belong(first: Revision, second: Revision, draft: Draft) -> bool:
    if not first.words or not second.words or _is_attached(draft.source, second.start):
        return True
    plain = [
        one.start < one.end and all(map(is_plain, (*draft.original(one), *one.words)))
        for one in (first, second)
    ]
    verbal = all(change.category.startswith("VERB") for change in first.changes + second.changes)
    return not any(plain) or (verbal and not all(plain))


def _alternatives(revision: Revision) -> Iterator[list[str]]:
    """The revision's words with each of its one change's alternatives."""
    change, folded = revision.changes[0], [word.lower() for word in revision.words]
    size, own = len(change.words), [word.lower() for word in change.words]
    at = next((at for at in range(len(folded)) if size and folded[at : at + size] == own), None)
    if at is not None and "n't" not in folded:
        for words in change.alternatives:
            first = words[0] if revision.words[at] == change.words[0] else words[0].capitalize()
            yield [*revision.words[:at], first, *words[1:], *revision.words[at + size :]]


def _span(
    draft: Draft, revision: Revision, words: Sequence[str], passage: Passage
) -> tuple[int, int, str]:
    """The span of the passage to replace, with any space beside it that changes, and its text."""
    source, text, tokenized = draft.source, passage.text, passage.kind == "tokenized"
    left = source[revision.start - 1] if revision.start else None
    right = source[revision.end] if revision.end < len(source) else None
    old = source[revision.start : revision.end]
    outer_start = left.end if left else source[0].start
    outer_end = right.start if right else source[-1].end
    start, end = (old[0].start, old[-1].end) if old else (outer_start, outer_end)

    def space(one: str, other: str) -> str:
        return " " if tokenized or needs_space(one, other) else ""

    if not words:
        before, after = text[outer_start:start], text[end:outer_end]
        if not left or not right or not space(left.text, right.text):
            return outer_start, outer_end, ""
        if not before and not after:
            return start, end, " " * (left.text[-1].isalnum() and right.text[0].isalnum())
        if not is_plain(old[0].text) and not tokenized and right.text != '"':  # a comma goes
            return (outer_start, end, "") if after else (start, end, "")
        takes_after = bool(after) and (passage.is_unbroken(start, outer_end) or not before)
        return (start, outer_end, "") if takes_after else (outer_start, end, "")
    written = words[0] + "".join(space(*pair) + pair[1] for pair in pairwise(words))
    if "’" in text[max(start - 300, 0) : end + 300]:  # the writer's own kind of apostrophe
        written = written.replace("'", "’")
    before = space(left.text, words[0]) if left else ""
    after = space(words[-1], right.text) if right else ""
    if not old:
        if left and right and start < end:  # the gap's space stays on one side
            if before:
                return end, end, written + after
            return (start, start, written) if after else (start, end, written)
        if left and right and left.text == '"' and left.spaced and not tokenized:
            before = ""
        return start, start, before + written + after * (not right or right.text != '"' or not left)
    own_token = tokenized and not written.isalpha()  # a mark is parted from the word it touched
    if left and (before != space(left.text, old[0].text) or (own_token and start == outer_start)):
        start, written = outer_start, before + written
    glued = right and end == outer_end and (own_token or _runs_into(written, text, end))
    if right and (glued or after != space(old[-1].text, right.text)):
        end, written = outer_end, written + after
    return start, end, written


def _runs_into(written: str, text: str, end: int) -> bool:
    """Whether words would be glued, as when `and` takes the comma's place in `tea,milk`."""
    return written[-1].isalnum() and text[end].isalnum()

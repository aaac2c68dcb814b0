"""What a corrector must leave alone in Chinese, however sure its model is."""

from collections.abc import Sequence

from emendo.languages.chinese.writing import MARKS, is_han, is_writable
from emendo.text.change import Change
from emendo.text.tags import Operation

_NUMERALS = frozenset("零二三四五六七八九十百千万亿")  # 一 is also the article
_OPENERS = frozenset("“‘「『（(《【[")


def allows(words: Sequence[str], change: Change) -> bool:
    """Whether a change spares Latin text, figures, paired marks and rare characters."""
    at, old, new = change.at, words[change.at : change.at + change.taken], change.words
    before = words[at - 1] if at else ""
    after = words[at + change.taken] if at + change.taken < len(words) else ""
    if not all(map(is_writable, old)):
        return False
    if any(is_han(word) and not is_writable(word) for word in (before, after)):
        return False  # the model cannot read a rare character, and so misjudges its neighbours
    if not any(map(is_han, (before, after, *old))):
        return False
    if new and new[0] in MARKS and (not at or before in _OPENERS):
        return False
    if old and old[0] in MARKS and old[0].isascii() and not is_han(before):
        return False  # it belongs to the Latin text: `1.`, `Inc.`
    if change.operation is Operation.SWAP:
        return True
    changes_a_figure = not _NUMERALS.isdisjoint((*old, *new))
    return not changes_a_figure or _is_slip(old, new, change.operation)


def _is_slip(old: Sequence[str], new: Sequence[str], operation: Operation | None) -> bool:
    """A numeral may stand for another word by mistake, but never for another numeral."""
    if {*old, *new} == {"二", "两"}:
        return True
    return operation is Operation.SPELL and any(_NUMERALS.isdisjoint(side) for side in (old, new))

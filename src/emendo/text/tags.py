"""What the tagger can say about a word."""

from enum import IntEnum


class Operation(IntEnum):
    """The classes of the operation head. Stored models rely on these numbers."""

    KEEP = 0
    DELETE = 1
    REPLACE = 2  # by a word from the word head
    SPELL = 3  # by a similar word from the lexicon
    LOWER = 4
    CAPITALISE = 5
    UPPER = 6
    SINGULAR = 7
    PLURAL = 8
    BASE = 9
    THIRD_PERSON = 10
    PAST = 11
    PARTICIPLE = 12
    GERUND = 13
    SPLIT = 14  # alot -> a lot
    MERGE = 15  # with the next word: every thing -> everything
    SWAP = 16  # with the next word
    # Chinese swaps whole phrases: a run of the first of these with the run of the second after it.
    MOVE_LATER = SWAP
    MOVE_EARLIER = MERGE


TWO_WORD_OPERATIONS = (Operation.MERGE, Operation.SWAP)

# ERRANT's categories, as the classes of the type head. Stored models rely on this order.
CATEGORIES = (
    *("OTHER", "ADJ", "ADJ:FORM", "ADV", "CONJ", "CONTR", "DET", "MORPH", "NOUN", "NOUN:INFL"),
    *("NOUN:NUM", "NOUN:POSS", "ORTH", "PART", "PREP", "PRON", "PUNCT", "SPELL", "VERB"),
    *("VERB:FORM", "VERB:INFL", "VERB:SVA", "VERB:TENSE", "WO"),
)

UNCORRECTED = "UNK"  # ERRANT's type for an error that was marked and left as it is


def operation_letter(has_old: object, has_new: object) -> str:
    """ERRANT's name for what an edit does: `M` adds, `R` replaces and `U` removes."""
    return "M" if not has_old else "R" if has_new else "U"


def category_of(error_type: str) -> str:
    """Drop the operation from an ERRANT type: `R:VERB:SVA` gives `VERB:SVA`."""
    return error_type[2:] if error_type[:2] in ("M:", "R:", "U:") else error_type

"""Explain an edit in words that a learner can act on."""

_REASONS = {
    "ADJ": "Check the adjective",
    "ADJ:FORM": "The adjective needs another form to compare",
    "ADV": "Check the adverb",
    "CONJ": "Check the linking word",
    "CONTR": "Check the short form",
    "DET": "Check the article or other word before the noun",
    "MORPH": "A related word fits here",
    "NOUN": "Check the noun",
    "NOUN:INFL": "This noun has no such form",
    "NOUN:NUM": "Check whether the noun is singular or plural",
    "NOUN:POSS": "Check the apostrophe that shows whose it is",
    "PART": "Check the small word that goes with the verb",
    "PREP": "Check the preposition",
    "PRON": "Check the pronoun",
    "PUNCT": "Check the punctuation",
    "SPELL": "This looks misspelt",
    "VERB": "Check the verb",
    "VERB:FORM": "The verb needs another form here",
    "VERB:INFL": "This verb has no such form",
    "VERB:SVA": "The verb must agree with its subject",
    "VERB:TENSE": "Check the tense",
    "WO": "These words are in the wrong order",
}
_MARKS = {
    ",": "a comma",
    ".": "a full stop",
    ";": "a semicolon",
    ":": "a colon",
    "?": "a question mark",
    "!": "an exclamation mark",
    "-": "a hyphen",
    "'": "an apostrophe",
}


def explain(category: str, original: str, replacement: str, previous: str) -> str:
    """`previous` is the word before the edit, or nothing at the start of a sentence."""
    original, replacement = original.strip(), replacement.strip()
    reason = _REASONS.get(category, "Check the wording")
    if category == "ORTH":
        same = original.lower() == replacement.lower()
        reason = "Check the capital letters" if same else "Check how the word is divided"
    if not replacement:
        return f"{reason}: remove “{original}”."
    if original:
        return f"{reason}: write “{replacement}” instead of “{original}”."
    place = f" after “{previous}”" if previous[-1:].isalnum() else ""
    return f"{reason}: add {_MARKS.get(replacement, f'“{replacement}”')}{place}."

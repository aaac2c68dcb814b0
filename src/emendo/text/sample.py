"""A training sentence of which more is known than its correction."""

from dataclasses import dataclass

from emendo.text.edit import Correction


@dataclass(frozen=True, slots=True)
class Sample(Correction):
    first_language: str = ""
    dataset: str = ""
    """The auxiliary dataset that it is from. Nobody has then looked for its errors."""
    labels: tuple[str, ...] = ()
    """That dataset's label for each of the tokens between spaces."""


def dataset_of(sentence: Correction) -> str:
    return sentence.dataset if isinstance(sentence, Sample) else ""

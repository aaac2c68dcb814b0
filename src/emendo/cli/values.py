"""Check the values of options that several commands have."""

from argparse import ArgumentTypeError


def encoding_name(name: str) -> str:
    try:
        "".encode(name)
    except (LookupError, ValueError):
        raise ArgumentTypeError(f"{name} is not a text encoding") from None
    return name


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError(f"{text} is not a whole number of 1 or more")
    return int(text)

"""Keeps text from users and their programs harmless on a terminal."""


def printable(text: str) -> str:
    """Escape what a terminal would obey instead of showing."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)

"""A game: its records, its replay, and its links."""

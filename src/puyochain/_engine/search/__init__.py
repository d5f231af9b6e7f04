"""Searches on packed boards, and how each is shared among threads."""

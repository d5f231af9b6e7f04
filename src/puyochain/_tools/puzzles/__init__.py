"""Puzzles ("nazo puyo"): their goals, their links, and the search for every solution."""

"""The beam search as users call it, its evaluation, and a player built on both."""

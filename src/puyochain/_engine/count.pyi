from puyochain._engine.aliases import BoardLike

def count_chains(board: BoardLike) -> int:
    """Return how many times groups pop on `board`, one step after another."""

"""Links, drawings and pickles. They know formats, not rules."""

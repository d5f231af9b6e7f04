"""The compiled engine: kernels, rules, searches, `Board` and `Boards`. It imports no tool."""

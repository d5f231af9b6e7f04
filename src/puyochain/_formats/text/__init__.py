"""Text, rows, arrays and numbers, read and checked once."""

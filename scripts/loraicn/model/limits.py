"""Limits on input. Each is far above real use, and turns a slip of the pen into a quick error."""

RUNS = 1_000_000
VECTOR_SIZE = 65_000
MODULES = 3_000_000
MODULE_DEPTH = 50
INCLUDE_DEPTH = 32
LINES_INCLUDED_AGAIN = 100_000
EXPRESSION_DEPTH = 100
FILE_BYTES = 16 << 20

"""The solver for sparse rows."""

"""The solver for a kernel, whose w exists only as a sum over the rows."""

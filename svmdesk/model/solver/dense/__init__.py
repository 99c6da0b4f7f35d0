"""The solver for rows of numbers whose w is written out."""

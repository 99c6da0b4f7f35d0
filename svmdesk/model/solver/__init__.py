"""The exact solver. `solve.solve` is its one door."""

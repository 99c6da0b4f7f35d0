"""The optimum as fractions, verified in rational arithmetic."""

"""The decision rule as text, LaTeX, Python or a formula, in the file's units at full precision."""

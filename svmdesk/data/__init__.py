"""The table, the edits and choices made in it, and the rules that guess them. No files."""

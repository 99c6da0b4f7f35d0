"""The table, the user's edits, and the plan with the rules that guess it. No file I/O."""

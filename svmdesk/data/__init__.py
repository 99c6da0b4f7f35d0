"""The table, the user's edits and choices, and the rules that guess the choices. No file I/O."""

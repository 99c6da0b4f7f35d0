"""Practice: an exercise's question in place of the side panel, with Check, hints and solution."""

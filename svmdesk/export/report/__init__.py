"""The report on a model: its content, and its rendering as HTML."""

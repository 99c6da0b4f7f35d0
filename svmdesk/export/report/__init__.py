"""A report on a model: what it says, and that as HTML."""

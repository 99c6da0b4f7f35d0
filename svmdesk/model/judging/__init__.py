"""How good a model is on rows that it has not seen, and the search for a better one."""

"""Each kind of column, with the Python and the formula that read its cells as the model does."""

"""Model selection: scores candidate settings on folds, and chooses among them."""

"""Cross-validation, and the scores, intervals and explanations that follow from it."""

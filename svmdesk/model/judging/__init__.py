"""Evaluation of a model on rows that it has not seen, and tuning."""

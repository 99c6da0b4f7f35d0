"""The Predict page: predictions for new rows, and their reasons."""

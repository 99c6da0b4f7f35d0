"""What follows from a document: its classifier, predictions and verdicts. No sentences."""

"""Encodes rows, trains a task's machines on them, and predicts new rows."""

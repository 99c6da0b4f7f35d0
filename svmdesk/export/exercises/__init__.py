"""A set of exercises: for each its points, its question and its solution; and one answer key."""

"""Sets of exercises: each exercise's points, question and solution, and one answer key."""

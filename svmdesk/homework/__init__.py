"""Homework: generated problems, question and solution sheets, and sets of exercises."""

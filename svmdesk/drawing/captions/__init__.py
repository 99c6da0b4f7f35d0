"""Captions: formulas as outlines, and lines of words and formulas as shapes."""

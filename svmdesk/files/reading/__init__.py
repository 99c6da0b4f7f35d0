"""Turns a file or pasted text into a Table."""

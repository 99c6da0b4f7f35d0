"""Bytes to a Table or a Document, and back. `registry` is the door for tables."""

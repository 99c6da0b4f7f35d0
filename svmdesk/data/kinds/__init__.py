"""The kinds of column. Each recognises, reads, saves and describes its cells."""

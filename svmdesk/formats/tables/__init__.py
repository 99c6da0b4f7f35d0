"""Readers that turn a file into a Table, with one module or package for each format."""

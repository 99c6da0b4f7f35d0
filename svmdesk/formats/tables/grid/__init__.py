"""Builds a Table from rows of cells. Delimited text and workbooks share this code."""

"""Rows of cells to a Table: what delimited text and workbooks share."""

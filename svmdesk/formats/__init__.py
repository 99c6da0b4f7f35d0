"""Reads tables, and saves and loads projects and models. To read a table, start at `registry`."""

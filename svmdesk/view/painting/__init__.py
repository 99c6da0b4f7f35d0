"""Shapes painted with QPainter, on the screen and into files."""

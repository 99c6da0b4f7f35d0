"""Marking: reads a class's responses, judges each answer, and writes the gradebook."""

"""Sentences about an evaluation. Each task has a subclass of `Phrasing`, in a module of its own."""

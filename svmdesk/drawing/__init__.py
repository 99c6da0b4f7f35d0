"""Lays out pictures as plain shapes, which the window, the exports and TikZ all paint."""

"""What to draw, laid out as plain shapes that the screen, the exports and TikZ all paint."""

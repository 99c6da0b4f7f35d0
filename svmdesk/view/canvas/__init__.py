"""The picture in the middle of the window, and what the hand does to it."""

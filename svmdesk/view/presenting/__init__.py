"""Lecturing: the scenes, their captions and controls, full screen, and slides."""

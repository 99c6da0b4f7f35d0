"""The theme, the icons and the small widgets that all pages share."""

"""The Picture page: the plot, and the banner, panels and table around it."""

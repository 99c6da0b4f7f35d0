"""Small problems whose optimum can be worked out by hand."""

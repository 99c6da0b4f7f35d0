"""The controls and read-outs beside and below the canvas."""

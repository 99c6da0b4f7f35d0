"""The widget that shows the dual, the loss or the lift beside the canvas."""

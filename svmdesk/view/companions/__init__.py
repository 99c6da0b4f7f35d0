"""The widget that shows the Dual, Loss or Lift view beside the canvas."""

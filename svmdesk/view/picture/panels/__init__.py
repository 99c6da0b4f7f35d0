"""The sections of the side panel: the model's settings, its result, a point, and your answer."""

"""How each task is scored. Each has a subclass of `Metric`, in a module of its own."""

"""What an evaluation holds. Each task has a subclass of `Evaluation`, in a module of its own."""

"""What is learned from the rows. Each task is a subclass of `Task`, in a module of its own."""

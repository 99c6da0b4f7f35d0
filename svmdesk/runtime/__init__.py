"""Progress and cancelling, child processes, and threads."""

"""The certified optimum of one two-class problem under a kernel."""

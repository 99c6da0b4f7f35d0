"""Arrays in, numbers out: no sentences, no tables, no Qt."""

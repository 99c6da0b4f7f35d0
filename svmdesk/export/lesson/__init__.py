"""A lesson as one web page, which works offline."""

"""Text whose cells are split by a separator."""

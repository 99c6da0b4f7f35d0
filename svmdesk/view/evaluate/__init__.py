"""The Evaluate page: how good the model is, and the search for a better one."""

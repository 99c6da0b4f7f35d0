"""Number formats, and the sentences about a table and its result."""

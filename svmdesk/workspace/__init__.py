"""The open document, its undo history and its background jobs. This package has no widgets."""

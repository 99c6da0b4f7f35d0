"""The open document, its history and its background work. No widgets."""

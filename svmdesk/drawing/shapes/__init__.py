"""Drawing primitives, with their style, geometry and layout."""

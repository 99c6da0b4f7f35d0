"""From rows with classes to a classifier, and from its scores to classes."""

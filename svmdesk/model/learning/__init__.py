"""From rows with classes to a classifier, and how well it does on rows held out."""

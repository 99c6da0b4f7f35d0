"""The icon, the help page and the example data sets."""

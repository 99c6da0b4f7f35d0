"""The views beside the picture: the same optimum as its dual, its loss and its lift."""

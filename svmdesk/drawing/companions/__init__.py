"""The companion views beside the picture, which show the optimum's dual, loss and lift."""

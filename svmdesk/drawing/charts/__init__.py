"""Small charts as plain shapes, for the window and for paper."""

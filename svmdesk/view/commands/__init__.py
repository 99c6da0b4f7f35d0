"""The window's commands, its menus and its toolbar."""

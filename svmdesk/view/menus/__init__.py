"""The commands of each menu in the menu bar."""

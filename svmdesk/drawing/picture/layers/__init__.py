"""The layers of the picture. Each module draws one kind of thing from a Scene."""

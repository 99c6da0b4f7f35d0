"""The main picture: an analysis projected onto a plane and laid out as shapes."""

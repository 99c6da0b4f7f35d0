"""What the user leaves with, where it needs no Qt. `registry` lists the kinds."""

"""The Points table, and the drawer that holds it."""

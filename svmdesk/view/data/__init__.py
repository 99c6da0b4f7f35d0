"""The controls that choose how a table is read, and which columns and classes are used."""

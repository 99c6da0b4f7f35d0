"""A table's plan: what is predicted, each column's role, and how rows are held out."""

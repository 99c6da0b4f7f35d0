"""A question and its worked solution, written once and set as LaTeX or as HTML for PDF."""

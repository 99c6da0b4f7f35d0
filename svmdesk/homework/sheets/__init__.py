"""Question and solution sheets, built from blocks and rendered as LaTeX or as HTML for PDF."""

"""Generates small SVM problems whose optimum is simple fractions, to be solved by hand."""

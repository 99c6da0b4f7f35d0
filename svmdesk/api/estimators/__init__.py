"""Replacements for scikit-learn's estimators. No other package imports scikit-learn."""

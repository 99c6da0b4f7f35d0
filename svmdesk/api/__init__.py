"""The Python interface: `fit`, `load` and the scikit-learn estimator."""

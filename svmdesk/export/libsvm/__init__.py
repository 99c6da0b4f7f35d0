"""A model for LIBSVM's svm-predict, and the ranges for its svm-scale."""

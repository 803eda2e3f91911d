"""The compiled survival forest and its estimator."""

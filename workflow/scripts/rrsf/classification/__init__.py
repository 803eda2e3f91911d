"""Feature ranking and incremental selection for class labels."""

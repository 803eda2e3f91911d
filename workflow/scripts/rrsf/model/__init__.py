"""A fitted model with its preprocessing, stored as versioned arrays."""

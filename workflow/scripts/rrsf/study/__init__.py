"""Building a study's training and held-out datasets from its cohorts."""

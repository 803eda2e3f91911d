"""Nearest-neighbour classifiers of stage and recurrence."""

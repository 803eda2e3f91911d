"""Survival learners that any method can use."""

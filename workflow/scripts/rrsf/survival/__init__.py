"""Outcomes and the statistics of censored data."""

"""The cohort and study settings that all methods share."""

"""The result tables of a meta-analysis."""

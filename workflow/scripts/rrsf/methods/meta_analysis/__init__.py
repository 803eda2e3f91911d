"""Genes screened across cohorts, then a lasso and a pruned forest."""

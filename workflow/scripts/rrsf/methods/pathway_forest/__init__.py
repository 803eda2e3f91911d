"""A survival forest on one supergene for each gene set."""

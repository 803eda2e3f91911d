"""Gene networks, the random walk and enrichment."""

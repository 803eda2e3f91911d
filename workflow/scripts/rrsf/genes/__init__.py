"""Gene identifiers: the index, matching across sources, and probe re-annotation."""

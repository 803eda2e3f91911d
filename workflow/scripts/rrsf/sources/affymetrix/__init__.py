"""Raw Affymetrix arrays."""

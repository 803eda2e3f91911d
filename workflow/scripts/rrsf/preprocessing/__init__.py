"""Transforms of expression values: scales, TMM, RMA, ComBat and standardisation."""

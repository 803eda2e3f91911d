"""Compilation, random streams, logging, digests and errors, for every other package."""

"""Figures and the HTML page, built only from result tables."""

"""The figure style, and the panels common to several figures."""

"""The Gene Expression Omnibus."""

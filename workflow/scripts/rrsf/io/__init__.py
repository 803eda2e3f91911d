"""Downloads, the readers of tables, and result files."""

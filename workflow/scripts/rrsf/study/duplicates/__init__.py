"""Detection of patients who occur more than once."""

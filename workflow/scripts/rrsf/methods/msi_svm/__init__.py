"""A support vector machine for MSI status, tested against survival."""

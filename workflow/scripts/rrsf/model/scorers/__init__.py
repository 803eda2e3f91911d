"""The fitted models that can be stored, as dataclasses of arrays."""

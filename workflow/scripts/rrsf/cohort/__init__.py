"""Loading a `Cohort` from a source: joining tables, outcomes, covariates and quality control."""

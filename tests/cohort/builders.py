"""Cohorts built from data frames, and invariants of every cohort."""

import pandas as pd

from rrsf.cohort.cohort import FILTER_LOG_COLUMNS, Cohort
from rrsf.preprocessing.combat import BatchAdjustment
from tests.synthetic_cohorts import generate_patients

EXPRESSION, CLINICAL = generate_patients(24, events=15, genes=8)
GENES = EXPRESSION.T.rename_axis("gene")
DAY = 12 / 365.25
COHORTS_IN_MONTHS = {
    "gse4412",
    "gse4271",
    "gse53622",
    "gse53624",
    "gse14333",
    "gse17537",
    "tcga_stad",
    "gse62254",
}


def build_cohort(name, clinical, expression=None):
    """`clinical` holds `time` in months, `event`, and any covariates."""
    outcome = clinical[["time", "event"]].astype(float)
    outcome[outcome.isna().any(axis=1)] = None
    covariates = clinical.drop(columns=["time", "event"])
    covariates = covariates.astype(
        dict.fromkeys(covariates.select_dtypes([object, "str"]), "category")
    )
    expression = clinical[[]] if expression is None else expression
    log_table = pd.DataFrame([("samples", "read", len(clinical), 0, "")], None, FILTER_LOG_COLUMNS)
    return Cohort(
        name, expression, {"os": outcome}, covariates, clinical[[]], pd.DataFrame(), log_table
    )


def read_real_tables(shared, name, genes=None):
    directory = shared / "cohorts" / name
    clinical = pd.read_table(directory / "clinical.tsv", index_col=0)
    clinical["time"] *= 1 if name in COHORTS_IN_MONTHS else DAY
    expression = pd.read_table(directory / "expression.tsv.gz", index_col=0, nrows=genes).T
    return clinical, expression.loc[clinical.index].rename(columns=str)


def assert_log_matches_shape(cohort):
    """Assert that the filter log's changes sum to the shape of `cohort.expression`."""
    totals = cohort.filter_log.groupby("unit")["change"].sum()
    assert (totals["samples"], totals["genes"]) == cohort.expression.shape


def get_log_step(cohort, name):
    """The only row of the filter log whose step starts with `name`."""
    (row,) = cohort.filter_log[cohort.filter_log["step"].str.startswith(name)].itertuples()
    return row


def apply_combat(batches, reference):
    """Each batch (samples by genes), adjusted with parameters from all its samples."""
    target = batches[reference]
    return {
        name: batch if name == reference else BatchAdjustment.fit(batch, target).apply(batch)
        for name, batch in batches.items()
    }

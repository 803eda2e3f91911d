"""Detecting, from outcomes, that a column of z-scores was computed from a cohort's patients.

This reads held-out outcomes, so a caller may refuse on its result, but never alter a prior.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.linalg import solve

from rrsf._utils.errors import InputError
from rrsf._utils.frames import find_positions, mask_members
from rrsf.cohort.cohort import Cohort
from rrsf.preprocessing.standardise import GeneScaler
from rrsf.prior.columns import get_column_projects
from rrsf.survival.outcome import make_outcome
from rrsf.survival.risk_sets import RiskSets

MIN_GENE_CORRELATION = 0.95
MIN_PATIENT_CORRELATION = 0.4
"""For the lower confidence bound. `benchmarks/prior_overlap.py` measures both thresholds."""
BOUND_STANDARD_ERRORS = 3
RIDGE_PENALTY = 0.1
"""As a multiple of the mean diagonal of the patients' Gram matrix."""
MIN_GENES = 20
MIN_EVENTS = 5
BLOCK_GENES = 4096
"""Standardised at a time, so that the only whole copy has single precision."""


class Overlap(NamedTuple):
    """A column whose z-scores reproduce the outcomes of a cohort."""

    column: str
    description: str


def compute_agreement(
    expression: pd.DataFrame, outcome: pd.DataFrame, z_scores: pd.DataFrame
) -> pd.DataFrame:
    """By column of `z_scores`, two absolute correlations with a cohort. 0 if data are too few.

    `genes` compares the column with the cohort's z-scores. Those are nearly the product of the
    patients' martingale residuals and the expression matrix, so regressing a column on the
    patients' profiles recovers the residuals of the patients in it. `patients` is the lower
    confidence bound of the correlation of the recovered and true residuals. It stays high for a
    subset of the column's patients, and low for a cohort that shares only the biology.
    """
    outcome = outcome.dropna()
    X = expression.reindex(outcome.index)
    scaler = GeneScaler.fit(X)
    genes = X.columns[mask_members(X.columns, z_scores.index) & (scaler.std > 0).to_numpy()]
    agreement = pd.DataFrame(0.0, z_scores.columns, ["genes", "patients"])
    if len(genes) < MIN_GENES or outcome["event"].sum() < MIN_EVENTS:
        return agreement
    columns = (
        z_scores.iloc[find_positions(genes, z_scores.index)].astype(float).reset_index(drop=True)
    )
    is_usable = (columns.count() >= MIN_GENES) & (columns.std() > 0)
    columns = columns.loc[:, is_usable]
    centred_columns = (columns - columns.mean()).fillna(0).to_numpy(np.float32)
    risk_sets = RiskSets(make_outcome(outcome["time"], outcome["event"]))
    cohort_z_scores = np.empty(len(genes))
    values = np.empty((len(X), len(genes)), np.float32, order="F")
    for start in range(0, len(genes), BLOCK_GENES):
        block = slice(start, start + BLOCK_GENES)
        standardised = scaler.select_genes(genes[block]).standardise(X).to_numpy()
        cohort_z_scores[block] = risk_sets.compute_score_tests(standardised)
        values[:, block] = standardised
    agreement["genes"] = columns.corrwith(pd.Series(cohort_z_scores)).abs()

    # Single precision halves the time, and the penalty keeps the system well conditioned.
    values -= values.mean(axis=1, keepdims=True)
    gram = (values @ values.T).astype(float)
    gram += RIDGE_PENALTY * gram.diagonal().mean() * np.eye(len(gram))
    projections = values @ centred_columns
    recovered = pd.DataFrame(solve(gram, projections, assume_a="pos"), columns=columns.columns)
    residuals = pd.Series(risk_sets.compute_likelihood(np.zeros(len(values)))[1])
    correlations = recovered.corrwith(residuals).abs().clip(upper=1 - 1e-9)
    margin = BOUND_STANDARD_ERRORS / np.sqrt(len(values) - 3)
    agreement["patients"] = np.tanh(np.arctanh(correlations) - margin)
    return agreement.fillna(0)


def find_overlap(cohort: Cohort, z_scores: pd.DataFrame) -> Overlap | None:
    """The column that reproduces one of the endpoints of `cohort`, if any.

    `z_scores` must name its genes as `cohort` does.
    """
    for outcome in cohort.endpoints.values():
        agreement = compute_agreement(cohort.expression, outcome, z_scores)
        genes = agreement["genes"]
        patients = agreement["patients"]
        if genes.max() >= MIN_GENE_CORRELATION:
            return Overlap(genes.idxmax(), f"their z-scores correlate at {genes.max():.2f}")
        if patients.max() >= MIN_PATIENT_CORRELATION:
            description = "the column reproduces the outcomes of single patients"
            return Overlap(patients.idxmax(), description)
    return None


def check_no_overlap(cohort: Cohort, z_scores: pd.DataFrame) -> None:
    """Raise if a column of `z_scores` was computed from the patients of `cohort`."""
    overlap = find_overlap(cohort, z_scores)
    if overlap is None:
        return
    if projects := get_column_projects(overlap.column):
        codes = ", ".join(sorted({*projects, *cohort.tcga_projects}))
        advice = (
            f"If they are TCGA's, add `tcga_project: [{codes}]` to the cohort's entry, which "
            "leaves the column out"
        )
    else:
        advice = (
            "Remove the column from the table. If the patients are TCGA's, you may instead name "
            "it after their project, and add that code to the cohort's entry as `tcga_project`"
        )
    raise InputError(
        f"Column {overlap.column!r} of the prior seems to be computed from patients of cohort "
        f"{cohort.name}: {overlap.description}. {advice}. `prior: none` turns the prior off."
    )

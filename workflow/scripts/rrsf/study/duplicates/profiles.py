"""Tumours that two cohorts measured separately, found by expression alone.

Tumours of one subtype correlate strongly, so the variation that a cohort's samples share is removed
first. What remains is specific to a tumour, such as its copy number changes, and persists across
platforms.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri

from rrsf._utils.arrays import compute_doubled_ranks, iter_column_blocks
from rrsf._utils.frames import find_positions, mask_members
from rrsf._utils.threads import map_concurrently
from rrsf.cohort.quality import MAD_TO_SD
from rrsf.preprocessing.standardise import GeneScaler

MAX_GENES = 8000
MIN_SHARED_GENES = 1000
MIN_SAMPLES = 20
MAX_BLOCK_SAMPLES = 1500  # the eigendecomposition takes cubic time
MIN_CORRELATION = 0.35
MIN_MARGIN = 10.0
"""By which a pair must exceed the runner-up of both samples, in standard deviations of all pairs.

Samples of a rare histology can correlate as duplicates do, but with several samples.
"""
MIN_MARGIN_IF_OVERLAPPING = 8.0
"""Replaces both limits once a pair meets them, which shows that the cohorts share a source."""
MAX_UNRELATED_SCORE = 3.0  # in the same standard deviations


class Profiles(NamedTuple):
    """The tumour-specific expression of a cohort's samples."""

    genes: pd.Index
    residuals: np.ndarray
    """Of shape (n_samples, n_genes)."""


class ProfileMatch(NamedTuple):
    """Masks of shape (n_first, n_second)."""

    pairs: np.ndarray
    """The samples that come from one tumour."""
    unrelated: np.ndarray
    """The samples that do not. Empty without `pairs`, which show that profiles are comparable."""


def compute_profiles(expressions: Sequence[pd.DataFrame]) -> list[Profiles]:
    """The profiles of each table (samples by genes), on its most variable shared genes."""
    genes = pd.Index([], str).append([table.columns for table in expressions])
    shared_genes = genes[genes.duplicated()]
    return map_concurrently(
        lambda table: _compute_cohort_profiles(table, shared_genes), expressions
    )


def _compute_cohort_profiles(expression: pd.DataFrame, shared_genes: pd.Index) -> Profiles:
    names = expression.columns
    is_shared = mask_members(names, shared_genes)
    if len(expression) < MIN_SAMPLES or is_shared.sum() < MIN_SHARED_GENES:
        return Profiles(pd.Index([]), np.empty((len(expression), 0)))
    deviations = GeneScaler.fit(expression).std.reset_index(drop=True)
    indices = deviations[is_shared & (deviations > 0)].nlargest(MAX_GENES).index
    values = expression.to_numpy()[:, indices].astype(np.float32)
    if np.isnan(values).any():
        values = np.where(np.isnan(values), np.nanmean(values, axis=0), values)
    blocks = np.array_split(values, -(-len(values) // MAX_BLOCK_SAMPLES))
    residuals = np.concatenate([_remove_shared_variation(block) for block in blocks])
    return Profiles(names[indices], residuals)


def _remove_shared_variation(values: np.ndarray) -> np.ndarray:
    """Normal scores of `values` (n_samples, n_genes), less their large principal components."""
    if not values.size:
        return values
    quantiles = ndtri(np.arange(1, 2 * len(values), dtype=np.float32) / (2 * len(values)))
    ranks = (compute_doubled_ranks(block.T) for block in iter_column_blocks(values))
    scores = np.vstack([quantiles[block] for block in ranks]).T
    scores = _normalize_rows(scores - scores.mean(axis=1, keepdims=True))
    eigenvalues, eigenvectors = np.linalg.eigh(scores @ scores.T)
    # Dividing by the eigenvalues gives each sample's residual from a regression on the others.
    # The floor keeps the smallest components, which are noise, from being amplified.
    floor = max(np.median(eigenvalues), 1e-3)
    inverse = (eigenvectors / np.maximum(eigenvalues, floor)) @ eigenvectors.T
    return (scores.T @ inverse.T).T  # each gene is contiguous, for a fast selection of genes


def _normalize_rows(values: np.ndarray) -> np.ndarray:
    norms = np.sqrt(np.einsum("ij,ij->i", values, values))
    return values / np.maximum(norms, 1e-12)[:, None]


def match_profiles(first: Profiles, second: Profiles) -> ProfileMatch:
    """Compare every sample of `first` with every sample of `second`."""
    shape = (len(first.residuals), len(second.residuals))
    match = ProfileMatch(np.zeros(shape, bool), np.zeros(shape, bool))
    positions = find_positions(first.genes, second.genes)
    is_shared = positions >= 0
    if is_shared.sum() < MIN_SHARED_GENES:
        return match
    first_values = _normalize_rows(first.residuals[:, is_shared])
    second_values = _normalize_rows(second.residuals[:, positions[is_shared]])
    correlations = first_values @ second_values.T
    rows = np.arange(len(correlations))
    columns = correlations.argmax(axis=1)
    best = correlations[rows, columns]
    # A pair that is not its column's best has a margin of zero or less.
    runner_up = np.maximum(
        np.partition(correlations, -2, axis=1)[:, -2],
        np.partition(correlations, -2, axis=0)[-2, columns],
    )
    deviation = max(MAD_TO_SD * np.median(np.abs(correlations)), 1e-3)
    margins = (best - runner_up) / deviation
    if np.any((best >= MIN_CORRELATION) & (margins >= MIN_MARGIN)):
        match.pairs[rows, columns] = margins >= MIN_MARGIN_IF_OVERLAPPING
        match.unrelated[:] = correlations < MAX_UNRELATED_SCORE * deviation
    return match

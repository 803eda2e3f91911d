"""Several samples of one patient in one cohort, whose entry has no `patient` key."""

import numpy as np
import pandas as pd

from rrsf.cohort.cohort import Cohort
from rrsf.study.duplicates.records import exceeds_expected

MAX_COMPARED_GENES = 1000
MIN_COMPARED_GENES = 10
MIN_SAMPLES = 10
MAX_TIE_FRACTION = 0.1
"""An outcome that a larger fraction of the cohort shares, such as the end of the study, is no
evidence."""
MAX_DISTANCE_RATIO = 0.4
"""A replicate pair this much closer than any two different patients needs no other pair."""


def find_replicates(cohort: Cohort) -> np.ndarray:
    """Samples by samples: the pairs with one outcome that are nearest neighbours in expression."""
    sample_count, gene_count = cohort.expression.shape
    pairs = np.zeros((sample_count, sample_count), bool)
    if not cohort.endpoints or sample_count < MIN_SAMPLES or gene_count < MIN_COMPARED_GENES:
        return pairs
    time, event = next(iter(cohort.endpoints.values()))[["time", "event"]].to_numpy(float).T
    same_outcome = (time[:, None] == time) & (event[:, None] == event)
    np.fill_diagonal(same_outcome, True)
    tie_fraction = (same_outcome.sum(axis=1) - 1) / (sample_count - 1)
    is_candidate = (tie_fraction > 0) & (tie_fraction <= MAX_TIE_FRACTION)
    if not is_candidate.any():
        return pairs

    distance = _compute_distances(cohort.expression)
    nearest_other = np.where(same_outcome, np.inf, distance).min(axis=1)
    pairs = (
        same_outcome & is_candidate & (distance < np.minimum.outer(nearest_other, nearest_other))
    )
    np.fill_diagonal(pairs, False)
    # Each pair is counted once for each of its samples.
    observed = int(pairs.any(axis=1).sum()) // 2
    if exceeds_expected(observed, tie_fraction[is_candidate].sum() / 2):
        return pairs
    return pairs & (distance < MAX_DISTANCE_RATIO * nearest_other.min())


def _compute_distances(expression: pd.DataFrame) -> np.ndarray:
    """One minus the correlation of samples' z-scores; 2 for a sample without values."""
    genes = expression.iloc[:, :: expression.shape[1] // MAX_COMPARED_GENES + 1]
    z_scores = np.nan_to_num(((genes - genes.mean()) / genes.std()).to_numpy(), posinf=0, neginf=0)
    with np.errstate(invalid="ignore", divide="ignore"):
        return 1 - np.nan_to_num(np.corrcoef(z_scores), nan=-1)

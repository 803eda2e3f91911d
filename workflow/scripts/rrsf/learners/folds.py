"""Cross-validation folds."""

from collections.abc import Iterator

import numpy as np


def combine_strata(classes: np.ndarray, strata: np.ndarray | None) -> np.ndarray:
    """Encode each pair of class and stratum, so that `split_folds` balances both."""
    return classes if strata is None else classes * (strata.max() + 1) + strata


def split_folds(
    strata: np.ndarray, n_folds: int, rng: np.random.Generator, n_repeats: int = 1
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield the train and test row indices of each fold. Each stratum is divided evenly."""
    n_folds = min(n_folds, len(strata))
    for _ in range(n_repeats):
        shuffled = rng.permutation(len(strata))
        fold = np.empty(len(strata), int)
        fold[shuffled[np.argsort(strata[shuffled], kind="stable")]] = np.arange(len(fold)) % n_folds
        for fold_index in range(n_folds):
            yield np.flatnonzero(fold != fold_index), np.flatnonzero(fold == fold_index)

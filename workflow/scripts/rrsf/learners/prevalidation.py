"""Prevalidated forest risks: both gene selection and fitting exclude the scored patient."""

from collections.abc import Callable, Iterator

import numpy as np

from rrsf._utils.seeds import create_rng
from rrsf.learners.fitted import FittedModel
from rrsf.learners.folds import combine_strata, split_folds
from rrsf.study.dataset import Dataset
from rrsf.survival.alignment import align_times

N_FOLDS = 5


def split_prevalidation_folds(training: Dataset, seed: int) -> Iterator[tuple[Dataset, np.ndarray]]:
    """For each fold, the patients to fit on and the row indices of the others."""
    codes = combine_strata(training.y["event"], training.strata)
    for train_rows, test_rows in split_folds(codes, N_FOLDS, create_rng(seed, "prevalidation")):
        yield training.take(train_rows), test_rows


def prevalidate_forest_risks(
    fit: Callable[[Dataset], FittedModel], training: Dataset, seed: int
) -> np.ndarray:
    """Repeat `fit` in each fold, since out-of-bag risks are optimistic after gene selection."""
    risks = np.empty(len(training))
    for fold, test_rows in split_prevalidation_folds(training, seed):
        scale = compute_forest_scale(training, fold)
        risks[test_rows] = scale * fit(fold).scorer.predict_risk(training.take(test_rows))
    return risks


def compute_forest_scale(training: Dataset, fold: Dataset) -> float:
    """A forest's risk is a sum over its event times, of which `fold` has fewer than `training`."""
    return _count_event_times(training) / _count_event_times(fold)


def _count_event_times(dataset: Dataset) -> int:
    y = align_times(dataset.y, dataset.strata)
    return len(np.unique(y["time"][y["event"]]))

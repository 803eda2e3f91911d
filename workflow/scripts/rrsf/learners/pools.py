"""The recommended signature's weights, fitted within many pools of genes."""

import numpy as np

from rrsf.learners.evidence import TrainingArrays, TrainingData
from rrsf.learners.prior import Prior
from rrsf.learners.signature import distil_weights
from rrsf.study.dataset import Dataset


def fit_pool_weights(
    training: Dataset, pools: np.ndarray, size: int, prior: Prior | None
) -> np.ndarray:
    """Fit a signature of at most `size` genes on each row of `pools`, which holds column indices.

    The result has the shape of `pools`.
    """
    # This selection leaves each gene contiguous, which makes those of the pools fast.
    genes, columns = np.unique(pools, return_inverse=True)
    arrays = TrainingArrays.from_dataset(training, prior).select_genes(genes)
    subsets = (TrainingData.from_arrays(arrays.select_genes(pool)) for pool in columns)
    return np.array([distil_weights(subset, size)[0] for subset in subsets])

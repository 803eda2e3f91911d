"""Z-scores by gene, computed without outcomes."""

from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from rrsf._utils.arrays import iter_blocks, iter_column_blocks
from rrsf._utils.frames import copy_columns, find_positions
from rrsf.preprocessing.combat import ZERO_STD_TOLERANCE, BatchAdjustment

MIN_BATCH_SIZE = 10
"""Smaller batches have too few samples to estimate a gene's mean and standard deviation."""


class GeneScaler(NamedTuple):
    """The mean and standard deviation of each gene."""

    mean: pd.Series
    std: pd.Series

    @classmethod
    def fit(cls, samples: pd.DataFrame) -> Self:
        """Estimate from `samples`, samples by genes. A constant gene has a `std` of 0."""
        blocks = iter_column_blocks(samples.to_numpy(float))
        moments = np.hstack(list(map(_compute_moments, blocks)))
        mean, std = (pd.Series(row, samples.columns) for row in moments)
        return cls(mean, std.where(std > ZERO_STD_TOLERANCE, 0))

    def select_genes(self, genes: pd.Index) -> Self:
        """A gene that was not measured has a `mean` of NaN and a `std` of 0."""
        positions = find_positions(genes, self.mean.index)
        mean = pd.Series(np.append(self.mean, np.nan)[positions], genes)
        return type(self)(mean, pd.Series(np.append(self.std, 0.0)[positions], genes))

    def standardise(self, samples: pd.DataFrame) -> pd.DataFrame:
        """Z-scores of `samples`. Missing values and constant genes become 0, and add no risk."""
        values = copy_columns(samples, self.mean.index)
        mean = self.mean.to_numpy()
        std = self.std.where(self.std > 0).to_numpy()
        for columns in iter_blocks(len(mean), len(values)):
            block = values[:, columns]
            block -= mean[columns]
            block /= std[columns]
            block[np.isnan(block)] = 0
        return pd.DataFrame(values, samples.index, self.mean.index, copy=False)


def _compute_moments(block: np.ndarray) -> np.ndarray:
    """The mean and standard deviation of each column. NumPy is faster where none is missing."""
    if len(block) < 2 or np.isnan(mean := block.mean(axis=0)).any():
        values = pd.DataFrame(block)
        return np.array([values.mean(), values.std()])
    deviations = block - mean
    squares = np.einsum("ij,ij->j", deviations, deviations)
    return np.array([mean, np.sqrt(squares / (len(block) - 1))])


def fit_combat_scalers(batches: dict[str, pd.DataFrame]) -> dict[str, GeneScaler]:
    """Scalers that adjust each batch to the first by ComBat, and then standardise them as one."""
    first, *others = batches
    genes = batches[first].columns
    adjustments = {name: BatchAdjustment.fit(batches[name], batches[first]) for name in others}
    adjustments = {
        first: BatchAdjustment(pd.Series(1.0, genes), pd.Series(0.0, genes))
    } | adjustments
    pooled_scaler = GeneScaler.fit(
        pd.concat(adjustments[name].apply(batch) for name, batch in batches.items())
    )
    return {
        name: GeneScaler(
            (pooled_scaler.mean - adjustment.shift) / adjustment.scale,
            pooled_scaler.std / adjustment.scale,
        )
        for name, adjustment in adjustments.items()
    }

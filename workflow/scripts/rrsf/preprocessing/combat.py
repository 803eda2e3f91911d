"""ComBat (Johnson et al. 2007) towards a reference batch, which stays as it is."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rrsf._utils.errors import InputError

TOLERANCE = 1e-10
MAX_ITERATIONS = 1000
ZERO_STD_TOLERANCE = 1e-9  # a standard deviation this small is rounding error


@dataclass(frozen=True)
class BatchAdjustment:
    """The affine map, by gene, from one batch's values to the reference batch's."""

    scale: pd.Series
    shift: pd.Series

    @classmethod
    def fit(cls, batch: pd.DataFrame, reference: pd.DataFrame) -> BatchAdjustment:
        """Fit the map from `batch` and `reference`, samples by genes, regardless of other batches.

        A gene that is constant in either batch is only shifted to the reference's mean.
        """
        missing_genes = batch.columns.difference(reference.columns)
        if len(missing_genes):
            raise InputError(
                f"ComBat's reference batch lacks {len(missing_genes):,} genes, such as "
                f"{missing_genes[0]}. Use only the genes that all cohorts share."
            )
        reference = reference[batch.columns]
        reference_mean = reference.mean()
        reference_std = reference.std(ddof=0)
        scale = pd.Series(1.0, batch.columns)
        batch_mean = batch.mean()
        is_varying = (reference_std > ZERO_STD_TOLERANCE) & (batch.std() > ZERO_STD_TOLERANCE)
        if is_varying.sum() < 2:
            raise InputError(
                "ComBat needs at least 2 samples in each batch, and 2 genes that vary in it. "
                "Leave out the small batch, or turn ComBat off."
            )
        mean, variance = _estimate_posterior_moments(
            ((batch - reference_mean) / reference_std).loc[:, is_varying]
        )
        scale[is_varying] = variance**-0.5
        batch_mean[is_varying] = reference_mean[is_varying] + reference_std[is_varying] * mean
        return cls(scale, (reference_mean - scale * batch_mean).fillna(0))

    def apply(self, samples: pd.DataFrame) -> pd.DataFrame:
        """Adjust any samples of the batch, each regardless of the others."""
        return samples * self.scale[samples.columns] + self.shift[samples.columns]


def _estimate_posterior_moments(standardised: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Each gene's posterior mean and variance, under normal and inverse gamma priors.

    The priors match the moments of all genes. They are written so that identical moments, which
    give a prior zero variance, need no special case. `standardised` is (n_samples, n_genes).
    """
    n_observed = standardised.count().to_numpy()
    observed_mean = standardised.mean().to_numpy()
    observed_variance = standardised.var().to_numpy()
    prior_mean = observed_mean.mean()
    variance_of_means = observed_mean.var(ddof=1)
    mean_variance = observed_variance.mean()
    variance_of_variances = observed_variance.var(ddof=1)
    prior_weight = variance_of_variances + mean_variance**2
    variance = observed_variance
    for _ in range(MAX_ITERATIONS):
        shrinkage_weight = (
            n_observed * variance_of_means / (n_observed * variance_of_means + variance)
        )
        mean = prior_mean + shrinkage_weight * (observed_mean - prior_mean)
        sum_of_squares = (n_observed - 1) * observed_variance + n_observed * (
            observed_mean - mean
        ) ** 2
        previous = variance
        variance = (variance_of_variances * sum_of_squares / 2 + prior_weight * mean_variance) / (
            variance_of_variances * n_observed / 2 + prior_weight
        )
        if np.abs(variance / previous - 1).max() < TOLERANCE:
            break
    return mean, variance

"""Values that no single scale explains: codes for missing values, and samples on two scales."""

import numpy as np
import pandas as pd

from rrsf._utils.arrays import compute_medians
from rrsf._utils.errors import InputError
from rrsf.io.cells import format_truncated_list

MAX_LOG_VALUE = 40  # no measurement reaches 2 to the power of this
MAX_SAMPLED_GENES = 2000
NINES = (99.0, 999.0, 9999.0, 99999.0, 999999.0)
MIN_CODE_GAP = 2
"""A code lies at least this far from the nearest measured value."""
MIN_CODE_COUNT = 5
MAX_CODED_ZERO_FRACTION = 0.1
MIN_COMPARED_GENES = 10
MAX_GROUP_GAP = 2.0
"""Between two groups of samples, in standard deviations of a typical gene within the groups."""
MAX_OUTLIER_GAP = 4.0
"""The same where one group is under a tenth of the samples. Failed arrays reach about 2.6."""


def sample_genes(values: pd.DataFrame) -> np.ndarray:
    """Samples by evenly spaced genes, without genes that are constant if others vary."""
    genes = values.to_numpy(float)[:, :: values.shape[1] // MAX_SAMPLED_GENES + 1]
    is_varying = np.fmax.reduce(genes, axis=0) > np.fmin.reduce(genes, axis=0)
    if is_varying.any():
        return genes[:, is_varying]
    return values.to_numpy(float)


def check_no_missing_value_code(
    values: pd.DataFrame, observed: np.ndarray, requested: str, source: str
) -> None:
    """Raise for a missing-value code such as -999. `observed` is a subsample of `values`."""
    numbers = values.to_numpy()
    gene_minima = np.fmin.reduce(numbers, axis=0)
    extremes = np.concatenate([gene_minima, np.fmax.reduce(numbers, axis=0)])
    is_log = requested in ("log", "ct") or (
        requested == "auto" and np.mean(observed > MAX_LOG_VALUE) < 0.1 and _is_fractional(observed)
    )
    negatives = np.unique(gene_minima[(gene_minima < 0) & (gene_minima % 1 == 0)])
    # Rounded values that are centred have many whole minima, none of them a code.
    candidates = [*negatives[:3], *NINES]
    if requested == "auto" and is_log and 0 < np.mean(observed == 0) < MAX_CODED_ZERO_FRACTION:
        candidates += [0.0] * bool(observed.min() == 0)
    for code in candidates:
        sampled_count = np.count_nonzero(observed == code)
        if not sampled_count and code not in extremes:
            continue
        others = np.concatenate([observed[observed != code], extremes[extremes != code]])
        nearby_count = np.count_nonzero(np.abs(others - code) <= MIN_CODE_GAP)
        is_code: bool | np.bool_
        if code > 0:
            is_code = sampled_count >= MIN_CODE_COUNT and sampled_count > 2 * nearby_count
            is_code |= is_log and not nearby_count and np.count_nonzero(numbers == code) > 1
        elif is_log:
            is_repeated = code < -MAX_LOG_VALUE or np.count_nonzero(numbers == code) > 1
            is_code = is_repeated and not nearby_count
        else:
            is_code = not np.any((others < 0) & (others % 1 != 0)) and len(negatives) <= 3
            is_code |= code < 2 * np.nanmin(others)
        if is_code:
            sample_indices, gene_indices = np.nonzero(numbers == code)
            raise InputError(
                f"{source}, gene {values.columns[gene_indices[0]]}, sample "
                f"{values.index[sample_indices[0]]}: {code:g} seems to be a code for a missing "
                f"value. It fills {len(gene_indices):,} cells, and does not fit the other values. "
                "Leave such cells empty, or write NA"
                + (". If these zeros were measured, set `scale: log`." if code == 0 else ".")
            )


def _is_fractional(observed: np.ndarray) -> bool:
    return bool(np.any(observed % 1 != 0))


def check_uniform_scale(genes: np.ndarray, samples: pd.Index, scale: str, source: str) -> None:
    """Raise if `genes` (n_samples, n_genes) has two groups, far apart in nearly every gene."""
    if genes.shape[1] < MIN_COMPARED_GENES or len(genes) < 2:
        return
    is_low = np.zeros(len(genes), bool)
    if scale in ("linear", "counts"):
        sample_maxima = np.fmax.reduce(genes, axis=1)
        is_low = (sample_maxima <= MAX_LOG_VALUE / 2) & (sample_maxima > 0)
        if is_low.all() or np.nanmedian(sample_maxima[~is_low]) < 10 * MAX_LOG_VALUE:
            is_low[:] = False
        if scale == "counts":  # a failed library has few reads, but whole ones
            is_low &= np.any(genes % 1 > 0, axis=1)
    if not is_low.any() and scale != "counts":
        is_low = _find_low_group(np.log2(genes.clip(min=0) + 1) if scale == "linear" else genes)
    if is_low.any() and not is_low.all():
        groups = (
            f"{np.nanmedian(genes[mask]):.3g} in {mask.sum():,} "
            f"({format_truncated_list(samples[mask], 3)})"
            for mask in (is_low, ~is_low)
        )
        raise InputError(
            f"{source}: the samples are on mixed scales. The median value is "
            f"{' and '.join(groups)}. Put all samples on one scale, or make each group a cohort "
            "of its own, with its `scale`."
        )


def _find_low_group(log_values: np.ndarray) -> np.ndarray:
    """A mask of the samples below the widest gap in median offset; empty if within the limit."""
    empty_mask = np.zeros(len(log_values), bool)
    offsets = compute_medians(log_values - compute_medians(log_values.T))
    ordered = np.sort(offsets[~np.isnan(offsets)])
    if len(ordered) < MIN_COMPARED_GENES:
        return empty_mask
    gaps = np.diff(ordered)
    is_low = offsets <= ordered[gaps.argmax()]
    larger_group = is_low if is_low.mean() > 0.5 else ~is_low
    typical_std = pd.DataFrame(log_values[larger_group]).std().median()
    max_gap = MAX_GROUP_GAP if larger_group.mean() <= 0.9 else MAX_OUTLIER_GAP
    return is_low if gaps.max() > max(max_gap * typical_std, 1) else empty_mask

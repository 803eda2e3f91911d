"""Array operations for large tables: blocks that fit the CPU's cache, ranks and medians."""

from collections.abc import Iterator

import numpy as np

BLOCK_CELLS = 1 << 18


def iter_blocks(count: int, length: int) -> Iterator[slice]:
    """Yield slices over `count` rows or columns of `length` cells, about `BLOCK_CELLS` each."""
    step = max(BLOCK_CELLS // max(length, 1), 1)
    return (slice(start, start + step) for start in range(0, max(count, 1), step))


def iter_column_blocks(X: np.ndarray) -> Iterator[np.ndarray]:
    """Yield blocks of columns in Fortran order, which may be views of `X`."""
    for columns in iter_blocks(X.shape[1], len(X)):
        block = X[:, columns]
        # After a copy, the values are reordered within the cache.
        yield block if block.flags.f_contiguous else np.asfortranarray(block.copy("K"))


def take_columns(X: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """`X[:, columns]` in Fortran order, in which selecting columns again is fast."""
    if X.flags.f_contiguous:
        return X.T[columns].T
    result = np.empty((len(X), len(columns)), X.dtype, order="F")
    for block in iter_blocks(len(columns), len(X)):
        result[:, block] = X.take(columns[block], axis=1)
    return result


def compute_weighted_sums(
    X: np.ndarray, weights: np.ndarray, columns: np.ndarray | None = None
) -> np.ndarray:
    """`X[:, columns] @ weights`, in which equal rows get equal sums.

    BLAS rounds a row by its position, which would break the ties that a C-index counts as half.
    """
    columns = np.arange(X.shape[1]) if columns is None else columns
    totals = np.zeros(len(X))
    for block in iter_blocks(len(weights), len(X)):
        terms = take_columns(X, columns[block]).astype(float, copy=False)
        terms *= weights[block]
        totals += terms.sum(axis=1)
    return totals


def compute_doubled_ranks(values: np.ndarray) -> np.ndarray:
    """Compute twice the 0-based ranks along the last axis, with ties averaged, so all are integers.

    It is several times faster than `scipy.stats.rankdata`, whose module is also slow to import.
    """
    order = np.argsort(values)
    sorted_values = np.sort(values)
    is_distinct = sorted_values[..., 1:] != sorted_values[..., :-1]
    indices = np.arange(values.shape[-1], dtype=np.int32)
    sorted_ranks = np.broadcast_to(2 * indices, values.shape).copy()
    has_ties = ~is_distinct.all(axis=-1)
    is_distinct = is_distinct[has_ties]
    first, distance_to_end = (
        np.pad(np.maximum.accumulate(mask * indices[1:], axis=1), ((0, 0), (1, 0)))
        for mask in (is_distinct, is_distinct[:, ::-1])
    )
    sorted_ranks[has_ties] = first + indices[-1] - distance_to_end[:, ::-1]
    ranks = np.empty_like(sorted_ranks)
    np.put_along_axis(ranks, order, sorted_ranks, -1)
    return ranks


def compute_medians(values: np.ndarray) -> np.ndarray:
    """Compute the median of the non-NaN values along the last axis; NaN if there are none.

    NumPy vectorises sorting, so this is several times faster than `np.median`.
    """
    sorted_values = np.sort(values)
    n = values.shape[-1]
    medians = (sorted_values[..., (n - 1) // 2] + sorted_values[..., n // 2]) / 2
    has_missing = np.isnan(sorted_values[..., -1])
    incomplete = sorted_values[has_missing]
    n_observed = n - np.isnan(incomplete).sum(axis=1, keepdims=True)
    medians[has_missing] = np.take_along_axis(
        incomplete, np.hstack([n_observed - 1, n_observed]) // 2, 1
    ).mean(axis=1)
    return medians

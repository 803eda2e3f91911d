"""MaxRel and mRMR, which rank features by mutual information, in bits.

Each feature is discretised as low, high (more than one standard deviation from its mean) or
middle. Its low and its high patients are bitsets, so a contingency table is a population count.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import uint64
from scipy.special import xlogy

from rrsf._utils.jit import inlined, kernel
from rrsf._utils.simd import count_set_bits
from rrsf.classification.ranking import DECIMALS, Ranking, rank_by_score
from rrsf.survival.outcome import split_strata

TIE_TOLERANCE = 10.0**-DECIMALS


class _Variables(NamedTuple):
    """Discrete variables. The patients who are in none of a variable's sets form one more class."""

    sets: np.ndarray
    """Bitsets of shape (n_variables, n_sets, n_words), in 64-bit words."""
    sizes: np.ndarray
    """Shape (n_variables, n_sets): the number of patients in each set."""


def rank_by_maxrel(
    X: np.ndarray, classes: np.ndarray, length: int, strata: np.ndarray | None = None
) -> Ranking:
    """Rank the columns of `X` by mutual information with `classes`, conditional on `strata`."""
    return rank_by_score(
        _compute_conditional_relevance(X, classes, np.arange(len(X)), strata), length
    )


def rank_by_mrmr(
    X: np.ndarray,
    classes: np.ndarray,
    samples: Sequence[np.ndarray],
    length: int,
    strata: np.ndarray | None = None,
) -> list[Ranking]:
    """Rank greedily by relevance minus mean redundancy, once for each row set in `samples`."""
    X = np.ascontiguousarray(X)
    rankings = []
    for rows in samples:
        features, target, entropy_terms = _discretise_variables(X, classes, rows)
        if strata is not None and np.ptp(strata[rows]):
            relevance = _compute_conditional_relevance(X, classes, rows, strata)
        else:
            relevance = _compute_relevance(features, target, entropy_terms)
        rankings.append(
            Ranking(
                *_select_mrmr_features(features, relevance, entropy_terms, min(length, X.shape[1]))
            )
        )
    return rankings


def _compute_conditional_relevance(
    X: np.ndarray, classes: np.ndarray, rows: np.ndarray, strata: np.ndarray | None
) -> np.ndarray:
    """The size-weighted mean over strata, so a feature that only marks a stratum has none."""
    weighted = [
        len(members) / len(rows) * _compute_relevance(*_discretise_variables(X, classes, members))
        for members in split_strata(rows, strata)
    ]
    return np.sum(weighted, axis=0)


def _discretise_variables(
    X: np.ndarray, classes: np.ndarray, rows: np.ndarray
) -> tuple[_Variables, _Variables, np.ndarray]:
    """Return the features and classes of `rows` as bitsets, and -p log2(p) for each cell count."""
    members = classes[rows] == np.arange(classes.max())[:, None]
    words = np.packbits(np.pad(members, ((0, 0), (0, -len(rows) % 64))), 1, bitorder="little")
    features, target = (
        _Variables(np.ascontiguousarray(sets), np.bitwise_count(sets).sum(2, np.int64).copy())
        for sets in (
            _pack_low_and_high(np.ascontiguousarray(X), rows).T,
            words.view(np.uint64)[None],
        )
    )
    fractions = np.arange(len(rows) + 1) / len(rows)
    return features, target, -xlogy(fractions, fractions) / np.log(2)


@kernel
def _pack_low_and_high(X: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Pack the low and high patients of each feature into shape (n_words, 2, n_features).

    Shapes: `X` (n_patients, n_features); `rows` (n_rows,).
    """
    n_rows = len(rows)
    n_features = X.shape[1]
    mean = np.zeros(n_features)
    squares = np.zeros(n_features)
    for row in rows:
        mean += X[row]
    mean /= n_rows
    for row in rows:
        for j in range(n_features):
            squares[j] += (X[row, j] - mean[j]) ** 2
    std = np.sqrt(squares / n_rows)
    words = np.zeros(((n_rows + 63) // 64, 2, n_features), np.uint64)
    for index, row in enumerate(rows):
        low = words[index // 64, 0]
        high = words[index // 64, 1]
        bit = uint64(index % 64)
        for j in range(n_features):
            deviation = X[row, j] - mean[j]
            low[j] |= uint64(deviation < -std[j]) << bit
            high[j] |= uint64(deviation > std[j]) << bit
    return words


@inlined
def _compute_mutual_information(
    features: _Variables, j: int, others: _Variables, k: int, entropy_terms: np.ndarray
) -> float:
    """Compute the mutual information of feature `j` and variable `k` of `others`.

    `entropy_terms` has shape (n_patients + 1,), here and in the kernels below.
    """
    n_patients = len(entropy_terms) - 1
    low = features.sizes[j, 0]
    high = features.sizes[j, 1]
    total = _sum_entropy_terms(n_patients, low, high, entropy_terms)
    for set_index in range(others.sets.shape[1]):
        size = others.sizes[k, set_index]
        joint_low = 0
        joint_high = 0
        for word in range(features.sets.shape[2]):
            joint_low += count_set_bits(features.sets[j, 0, word] & others.sets[k, set_index, word])
            joint_high += count_set_bits(
                features.sets[j, 1, word] & others.sets[k, set_index, word]
            )
        total += entropy_terms[size] - _sum_entropy_terms(
            size, joint_low, joint_high, entropy_terms
        )
        n_patients = n_patients - size
        low = low - joint_low
        high = high - joint_high
    return (
        total + entropy_terms[n_patients] - _sum_entropy_terms(n_patients, low, high, entropy_terms)
    )


@inlined
def _sum_entropy_terms(n_patients: int, low: int, high: int, entropy_terms: np.ndarray) -> float:
    return entropy_terms[low] + entropy_terms[high] + entropy_terms[n_patients - low - high]


@kernel
def _compute_relevance(
    features: _Variables, target: _Variables, entropy_terms: np.ndarray
) -> np.ndarray:
    """Compute each feature's mutual information with `target`, into shape (n_features,)."""
    relevance = np.empty(len(features.sets))
    for j in range(len(relevance)):
        relevance[j] = _compute_mutual_information(features, j, target, 0, entropy_terms)
    return relevance


@kernel
def _select_mrmr_features(
    features: _Variables, relevance: np.ndarray, entropy_terms: np.ndarray, length: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return the mRMR order and scores, each of shape (length,). `relevance`: (n_features,).

    Redundancy only increases, so a feature's is updated only while it could still rank first.
    """
    order = np.zeros(length, np.int64)
    scores = np.full(length, -np.inf)
    redundancy = np.zeros(len(relevance))
    n_compared = np.zeros(len(relevance), np.int64)
    for n_selected in range(length):
        for j in range(len(relevance)):
            while (
                relevance[j] - redundancy[j] / max(n_selected, 1)
                > scores[n_selected] + TIE_TOLERANCE
            ):
                if n_compared[j] == n_selected:
                    order[n_selected], scores[n_selected] = (
                        j,
                        relevance[j] - redundancy[j] / max(n_selected, 1),
                    )
                else:
                    redundancy[j] += _compute_mutual_information(
                        features, j, features, order[n_compared[j]], entropy_terms
                    )
                    n_compared[j] += 1
        redundancy[order[n_selected]] = np.inf
    return order, scores

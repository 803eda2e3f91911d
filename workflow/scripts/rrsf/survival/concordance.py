"""Harrell's C, and the weighted pair counts from which it and related indices are computed."""

import numpy as np
from numpy.typing import ArrayLike

from rrsf._utils.arrays import compute_doubled_ranks
from rrsf._utils.errors import InputError
from rrsf._utils.jit import inlined, kernel, view_read_only
from rrsf._utils.simd import (
    DOUBLE_LANES,
    allocate_aligned,
    clear_doubles,
    load_vector,
    store_vector,
)
from rrsf.survival.outcome import check_outcome, encode_strata, order_latest_first, split_strata

MAX_BATCH_SIZE = 64
"""The resamples that share one pass over the patients, whose sums then stay in the CPU's cache."""


def concordance_index(y: ArrayLike, risk: ArrayLike, strata: ArrayLike | None = None) -> float:
    """Compute Harrell's C: the fraction of comparable pairs whose earlier event has more risk.

    Tied risks count a half. An event is comparable with a censoring at the same time, and not with
    another event at that time.

    Parameters
    ----------
    y : structured array of shape (n_patients,)
        A boolean event field and then a time field, as `sksurv.util.Surv` makes.
    risk : array-like of shape (n_patients,)
        Risk scores, none missing. A higher score predicts an earlier event.
    strata : array-like of shape (n_patients,), optional
        Labels, such as cohorts. Only patients with the same label are comparable.

    Returns
    -------
    float
        The C-index: 0.5 for a random ranking, 1 for a perfect one and 0 for a reversed one.

    Raises
    ------
    ValueError
        If an input is malformed, or no pair is comparable.

    Examples
    --------
    >>> from sksurv.util import Surv
    >>> from rrsf import concordance_index
    >>> y = Surv.from_arrays(event=[True, True, False, True], time=[2, 4, 5, 7])
    >>> concordance_index(y, risk=[0.9, 0.3, 0.5, 0.1])
    0.8
    """
    risk = np.asarray(risk, dtype=np.float64)
    if risk.ndim != 1 or np.isnan(risk).any():
        raise InputError("risk must hold one number for each patient, with none missing.")
    codes = encode_strata(strata, len(risk))
    index = compute_concordances(check_outcome(y, len(risk)), risk[None], strata=codes)[0, 0]
    if np.isnan(index):
        raise InputError("No pair of patients is comparable: nobody outlives an event.")
    return float(index)


def compute_concordances(
    y: np.ndarray,
    risks: np.ndarray,
    cases: np.ndarray | None = None,
    controls: np.ndarray | None = None,
    strata: np.ndarray | None = None,
) -> np.ndarray:
    """C for each row of `risks` under each row of weights; NaN where no pair is comparable.

    A pair's weight is the `cases` weight of the patient who had the event times the `controls`
    weight of the one who outlived it. Both default to ones; bootstrap counts go in both. Pairs are
    formed only within a code of `strata`.
    """
    cases = np.ones((1, len(y))) if cases is None else cases
    controls = np.ones(cases.shape) if controls is None else controls
    counts = np.zeros((2, len(risks), len(cases)))
    weights = [view_read_only(np.ascontiguousarray(values)) for values in (cases, controls)]
    for order in split_strata(order_latest_first(y), strata):
        if not len(order):
            continue
        survivor_counts = count_survivors(y["time"][order], y["event"][order])
        ranks = compute_doubled_ranks(risks[:, order]) // 2
        counts += _count_all_pairs(order, survivor_counts, np.ascontiguousarray(ranks), *weights)
    with np.errstate(invalid="ignore"):
        return counts[0] / counts[1]


def compute_concordance_ignoring_nan(y: np.ndarray, risk: np.ndarray, strata: np.ndarray) -> float:
    """Stratified C over the patients whose `risk` is not NaN, as an out-of-bag risk may be."""
    has_risk = ~np.isnan(risk)
    return float(
        compute_concordances(y[has_risk], risk[None, has_risk], strata=strata[has_risk])[0, 0]
    )


@kernel
def _count_all_pairs(
    order: np.ndarray,
    survivor_counts: np.ndarray,
    ranks: np.ndarray,
    cases: np.ndarray,
    controls: np.ndarray,
) -> np.ndarray:
    """Count concordant and comparable pairs, into shape (2, n_models, n_resamples).

    `order` lists the patients of one stratum, latest first. `survivor_counts` and the columns of
    `ranks` follow it. `cases` and `controls` have shape (n_resamples, n_patients).
    """
    width = min(MAX_BATCH_SIZE, (len(cases) + DOUBLE_LANES - 1) & -DOUBLE_LANES)
    case_weights = allocate_aligned(len(order), width, np.float64)
    control_weights = allocate_aligned(len(order), width, np.float64)
    tree = allocate_aligned(len(order) + 1, width, np.float64)
    totals = allocate_aligned(3, width, np.float64)
    counts = np.empty((2, len(ranks), len(cases)))
    for first in range(0, len(cases), MAX_BATCH_SIZE):
        size = min(width, len(cases) - first)
        for k in range(len(order)):
            for lane in range(size):
                case_weights[k, lane] = cases[first + lane, order[k]]
                control_weights[k, lane] = controls[first + lane, order[k]]
        for row in range(len(ranks)):
            _count_batch(ranks[row], survivor_counts, case_weights, control_weights, tree, totals)
            for lane in range(size):
                counts[0, row, first + lane] = totals[0, lane] / 2
                counts[1, row, first + lane] = totals[1, lane]
    return counts


@inlined
def _count_batch(
    ranks: np.ndarray,
    survivor_counts: np.ndarray,
    cases: np.ndarray,
    controls: np.ndarray,
    tree: np.ndarray,
    totals: np.ndarray,
) -> None:
    """Fill `totals` with twice the concordant pairs, the comparable pairs and the survivors.

    The columns of the 2-D arrays are resamples. `tree` is a Fenwick tree of the survivors' weights
    by rank, so all resamples follow one path through it.
    """
    clear_doubles(tree)
    clear_doubles(totals)
    n_entered = 0
    for k in range(len(ranks)):
        if survivor_counts[k] == 0:
            continue
        while n_entered < survivor_counts[k]:
            _add_row(totals[2], controls[n_entered])
            node = ranks[n_entered] + 1
            while node < len(tree):
                _add_row(tree[node], controls[n_entered])
                node += node & -node
            n_entered += 1
        _add_product(totals[1], cases[k], totals[2])
        for end in range(ranks[k], ranks[k] + 2):  # a tied rank is in one sum, so counts a half
            node = end
            while node:
                _add_product(totals[0], cases[k], tree[node])
                node &= node - 1


@inlined
def _add_row(target: np.ndarray, row: np.ndarray) -> None:
    for start in range(0, len(target), DOUBLE_LANES):
        total = load_vector(target, start, DOUBLE_LANES) + load_vector(row, start, DOUBLE_LANES)
        store_vector(target, start, total)


@inlined
def _add_product(target: np.ndarray, left: np.ndarray, right: np.ndarray) -> None:
    for start in range(0, len(target), DOUBLE_LANES):
        product = load_vector(left, start, DOUBLE_LANES) * load_vector(right, start, DOUBLE_LANES)
        store_vector(target, start, load_vector(target, start, DOUBLE_LANES) + product)


@kernel
def rank_risks(risk: np.ndarray) -> np.ndarray:
    """Compute the dense ranks, from 0, of `risk`, which has shape (n_patients,)."""
    order = np.argsort(risk, kind="mergesort")
    ranks = np.zeros(len(risk), np.int32)
    for k in range(1, len(risk)):
        ranks[order[k]] = ranks[order[k - 1]] + (risk[order[k]] != risk[order[k - 1]])
    return ranks


@kernel
def count_survivors(time: np.ndarray, event: np.ndarray) -> np.ndarray:
    """Count the patients who outlive each event; 0 for a censored patient.

    All shapes are (n_patients,), latest first, so each event's survivors are a prefix.
    """
    survivor_counts = np.zeros(len(time), np.int32)
    for k in range(1, len(time)):
        tied = event[k - 1] and time[k - 1] == time[k]
        survivor_counts[k] = event[k] * (survivor_counts[k - 1] if tied else k)
    return survivor_counts

"""A tree's out-of-bag concordant pairs, and their change as some patients move to other leaves."""

from typing import Any, NamedTuple

import numpy as np
from numba import int32, uint64

from rrsf._utils.jit import inlined, kernel
from rrsf._utils.simd import (
    broadcast_scalar,
    get_lane_indices,
    load_vector,
    maximum,
    minimum,
    reduce_sum,
    where,
)
from rrsf.forest.training import TrainingSet
from rrsf.survival.concordance import count_survivors
from rrsf.survival.prefix_sums import add_to_slot, allocate_sums, clear_sums, sum_below

WIDTH = 8


class PairCounter(NamedTuple):
    """Out-of-bag patients by stratum, latest first. Arrays by patient are padded by `WIDTH`."""

    starts: np.ndarray
    """Shape (n_strata + 1,): stratum s has the indices `starts[s]:starts[s + 1]`."""
    strata: np.ndarray
    survivor_counts: np.ndarray
    """The result of `count_survivors` within each stratum."""
    ranks: np.ndarray
    """The rank of each patient's risk."""
    sums: np.ndarray


@kernel
def allocate_pair_counter(n_patients: int, n_strata: int) -> PairCounter:
    return PairCounter(
        np.zeros(n_strata + 1, np.int64),
        np.zeros(n_patients + WIDTH, np.int32),
        np.zeros(n_patients + WIDTH, np.int32),
        np.zeros(n_patients + WIDTH, np.int32),
        allocate_sums(n_patients),
    )


@kernel
def load_patients(counter: PairCounter, data: TrainingSet, patients: np.ndarray) -> int:
    """Stably sort `patients` by stratum in place, and return their number of comparable pairs.

    `patients` has shape (n_out_of_bag,), in ascending order.
    """
    unsorted = patients.copy()
    time = np.empty(len(patients))
    event = np.empty(len(patients), np.bool_)
    comparable = 0
    for stratum in range(len(counter.starts) - 1):
        start = end = counter.starts[stratum]
        for patient in unsorted:
            if data.strata[patient] == stratum:
                patients[end], counter.strata[end] = patient, stratum
                time[end], event[end] = data.time[patient], data.event[patient]
                end += 1
        counter.starts[stratum + 1] = end
        for k, count in enumerate(count_survivors(time[start:end], event[start:end])):
            counter.survivor_counts[start + k] = count
            comparable += count
    return comparable


@kernel
def count_concordant(counter: PairCounter, n_ranks: int) -> float:
    """Count the concordant pairs of `counter.ranks`, which are below `n_ranks`. Ties count half."""
    sums = counter.sums
    twice_concordant = 0.0
    for stratum in range(len(counter.starts) - 1):
        n_levels = clear_sums(sums, n_ranks)
        start = next_survivor = counter.starts[stratum]
        for k in range(start, counter.starts[stratum + 1]):
            if counter.survivor_counts[uint64(k)] == 0:
                continue
            while next_survivor < start + counter.survivor_counts[uint64(k)]:
                add_to_slot(sums, n_levels, np.int64(counter.ranks[uint64(next_survivor)]), 1.0)
                next_survivor += 1
            rank = np.int64(counter.ranks[uint64(k)])
            twice_concordant += sum_below(sums, n_levels, rank)
            twice_concordant += sum_below(sums, n_levels, rank + 1)
    return twice_concordant / 2


@inlined
def count_concordant_gain(counter: PairCounter, k: int, rank: int) -> float:
    """Compute the change in `count_concordant` if patient `k` had `rank`, in one linear pass."""
    stratum = uint64(counter.strata[k])
    start = counter.starts[stratum]
    size = counter.starts[stratum + uint64(1)] - start
    total = broadcast_scalar(int32(0), WIDTH)
    others = get_lane_indices(total)
    for first in range(start, start + size, WIDTH):
        ranks = load_vector(counter.ranks, first, WIDTH)
        change = _compute_sign(rank - ranks) - _compute_sign(counter.ranks[k] - ranks)
        outlives_k = others < counter.survivor_counts[k]
        is_outlived = load_vector(counter.survivor_counts, first, WIDTH) > np.int64(k) - start
        total = (
            total + where(outlives_k, change, 0) - where(is_outlived & (others < size), change, 0)
        )
        others = others + WIDTH
    return reduce_sum(total) / 2


@inlined
def _compute_sign(values: Any) -> Any:
    return maximum(minimum(values, 1), -1)

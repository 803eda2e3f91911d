from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from scipy.stats import chisquare

from rrsf import ReweightedSurvivalForest
from rrsf._utils.jit import kernel
from rrsf.forest.sampling import build_candidate_pool, draw_candidates, generate_tree_seeds
from tests.forest.naive import iter_trees
from tests.simulate import simulate_patients


@kernel
def _draw_pool_indices(pool, n_candidates, repeats):
    rng_state = np.ones(1, np.uint64)
    is_drawn = np.zeros(len(pool.features), np.bool_)
    drawn = np.empty((repeats, n_candidates), np.uint32)
    for row in drawn:
        draw_candidates(pool, rng_state, is_drawn, row)
    return drawn


def draw_features(weights, n_candidates, repeats=40_000):
    pool = build_candidate_pool(np.array(weights, float))
    return pool.features[_draw_pool_indices(pool, n_candidates, repeats)]


def compute_probability(order, weights):
    remaining = list(weights)
    result = 1.0
    for feature in order:
        result *= remaining[feature] / sum(remaining)
        remaining[feature] = 0
    return result


@pytest.mark.parametrize(
    "weights", [[1, 1, 1, 1], [5, 1, 0, 2, 3], [1, 1, 1, 1e12], [2e-12, 1, 1e-12, 1e24, 3e-12]]
)
def test_candidate_frequencies_match_their_weights(weights):
    observed = Counter(map(tuple, draw_features(weights, 3).tolist()))
    probabilities = {
        order: compute_probability(order, weights) for order in permutations(range(len(weights)), 3)
    }
    possible = [order for order in probabilities if probabilities[order] > 1e-9]
    assert set(observed) == set(possible)
    expected = [40_000 * probabilities[order] for order in possible]
    assert chisquare([observed[order] for order in possible], expected).pvalue > 1e-3


def test_all_features_can_be_drawn_over_any_range_of_weights():
    drawn = draw_features(np.logspace(-200, 200, 50), 50, repeats=100)
    assert (np.sort(drawn) == np.arange(50)).all()


def count_splits(forest):
    features = np.concatenate([nodes["feature"] for nodes, _ in iter_trees(forest)])
    return np.bincount(features[features >= 0], minlength=forest.n_features_in_)


def test_a_dominant_weight_leaves_all_other_features_eligible():
    forest = ReweightedSurvivalForest(50, max_features=3, feature_weights=[1, 1, 1, 1e12])
    assert count_splits(forest.fit(*simulate_patients(p=4, effect=0))).min() > 50


def test_zero_weight_features_are_unused_even_if_candidates_are_too_few():
    forest = ReweightedSurvivalForest(20, feature_weights=np.isin(np.arange(100), [3, 7]))
    assert np.flatnonzero(count_splits(forest.fit(*simulate_patients(p=100)))).tolist() == [3, 7]


def test_adjacent_seeds_give_disjoint_tree_seeds():
    assert len(np.unique([generate_tree_seeds(seed, 1000) for seed in range(20)])) == 20_000


@pytest.mark.parametrize(
    ("options", "size", "in_bag_fraction"),
    [
        ({}, 120, 1 - (119 / 120) ** 120),
        ({"max_samples": 30}, 30, 1 - (119 / 120) ** 30),
        ({"max_samples": 0.5, "bootstrap": False}, 60, 0.5),
    ],
)
def test_trees_sample_patients_uniformly(options, size, in_bag_fraction):
    forest = ReweightedSurvivalForest(1500, max_depth=1, **options).fit(*simulate_patients(n=120))
    counts = np.array([counts for _, counts in iter_trees(forest)])
    assert (counts.sum(axis=1) == size).all()
    np.testing.assert_allclose((counts > 0).mean(axis=0), in_bag_fraction, atol=0.05)

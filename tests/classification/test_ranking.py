import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import mutual_info_score

from rrsf.classification.information import rank_by_maxrel, rank_by_mrmr
from rrsf.classification.relief import rank_by_relieff
from tests.simulate import seeds


def simulate_classes(seed, n, p, n_classes):
    rng = np.random.default_rng(seed)
    classes = rng.permutation(np.arange(n) % n_classes * (rng.random(n) < 0.8))
    X = rng.normal(size=(n, p)) * rng.uniform(0.1, 9, p) + np.outer(classes, rng.normal(size=p))
    X[:, 0] = 7
    X[:, 1] = X[:, 2]
    return X, classes


def draw_row_subsets(seed, n):
    """All rows, and two folds that lack some features' extremes."""
    rng = np.random.default_rng(seed)
    return [np.arange(n), *(np.sort(rng.permutation(n)[n // 4 :]) for _ in range(2))]


def compute_mutual_information(a, b):
    return mutual_info_score(a, b) / np.log(2)


def discretise_feature(x):
    return [-1 if v < x.mean() - x.std() else 1 if v > x.mean() + x.std() else 0 for v in x]


def rank_by_naive_mrmr(X, classes):
    columns = [discretise_feature(x) for x in X.T]
    order = []
    scores = []

    def compute_selection_score(j):
        redundancy = (
            np.mean([compute_mutual_information(columns[j], columns[k]) for k in order])
            if order
            else 0
        )
        return round(compute_mutual_information(columns[j], classes) - redundancy, 12)

    while len(order) < len(columns):
        best = max((j for j in range(len(columns)) if j not in order), key=compute_selection_score)
        scores.append(compute_selection_score(best))
        order.append(best)
    return order, scores


def compute_naive_relieff(X, classes, k):
    """Kononenko's algorithm, with every patient drawn once."""
    n, p = X.shape
    ranges = X.max(axis=0) - X.min(axis=0)

    def compute_difference(f, a, b):
        return abs(X[a, f] - X[b, f]) / ranges[f] if ranges[f] else 0

    def compute_distance(a, b):
        return round(sum(compute_difference(f, a, b) for f in range(p)), 9)

    weights = np.zeros(p)
    for i in range(n):
        for c in set(classes):
            members = [j for j in range(n) if j != i and classes[j] == c]
            nearest = sorted(members, key=lambda j, i=i: compute_distance(i, j))[:k]
            prior = np.mean(classes == c) / np.mean(classes != classes[i])
            for f in range(p):
                for j in nearest:
                    weights[f] += (
                        (-1 if c == classes[i] else prior)
                        * compute_difference(f, i, j)
                        / len(nearest)
                    )
    return weights / n


@settings(max_examples=6)
@given(seeds, st.sampled_from([15, 64, 65, 290]), st.integers(2, 4))
def test_mrmr_and_maxrel_match_naive_implementations(seed, n, n_classes):
    X, classes = simulate_classes(seed, n, 8, n_classes)
    rankings = rank_by_mrmr(X, classes, draw_row_subsets(seed, n), 500)
    for rows, ranking in zip(draw_row_subsets(seed, n), rankings, strict=True):
        order, scores = rank_by_naive_mrmr(X[rows], classes[rows])
        assert list(ranking.order) == order
        assert ranking.scores == pytest.approx(scores, abs=1e-10)
    relevance = np.round(
        [compute_mutual_information(discretise_feature(x), classes) for x in X.T], 12
    )
    assert (
        list(rank_by_maxrel(X, classes, 5).order)
        == sorted(range(8), key=lambda j: -relevance[j])[:5]
    )


def test_mrmr_skips_a_duplicate_feature_that_maxrel_keeps():
    X, classes = simulate_classes(0, 200, 10, 2)
    X[:, 1] = X[:, 2] = X[:, 2] / X[:, 2].std() + 2 * classes
    assert list(rank_by_maxrel(X, classes, 2).order) == [1, 2]
    assert list(rank_by_mrmr(X, classes, [np.arange(200)], 2)[0].order) != [1, 2]


@settings(max_examples=15)
@given(seeds, st.integers(12, 40), st.integers(2, 4), st.sampled_from([1, 3, 10]), st.booleans())
def test_relieff_matches_a_naive_implementation(seed, n, n_classes, k, wide_and_tied):
    X, classes = simulate_classes(seed, n, 150 if wide_and_tied else 6, n_classes)
    X = np.digitize(X, [-2, 0, 2]) + 1000.0 if wide_and_tied else X
    rankings = rank_by_relieff(X, classes, draw_row_subsets(seed, n), k)
    for rows, (order, weights) in zip(draw_row_subsets(seed, n), rankings, strict=True):
        assert weights == pytest.approx(
            compute_naive_relieff(X[rows], classes[rows], k)[order], abs=1e-12
        )


def test_relieff_finds_a_pure_interaction():
    X = np.random.default_rng(0).normal(size=(200, 10))
    (ranking,) = rank_by_relieff(X, (X[:, 3] * X[:, 7] > 0).astype(int), [np.arange(200)], 10)
    assert set(ranking.order[:2]) == {3, 7}

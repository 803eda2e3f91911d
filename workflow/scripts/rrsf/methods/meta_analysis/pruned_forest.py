"""A forest that is iteratively tuned by out-of-bag error and pruned by minimal depth."""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np
import pandas as pd

from rrsf._utils.seeds import create_rng
from rrsf.forest.estimator import ReweightedSurvivalForest
from rrsf.survival.alignment import align_times
from rrsf.survival.concordance import compute_concordance_ignoring_nan

CANDIDATE_MULTIPLES = (0.25, 0.5, 1, 2, 4)
"""The values of `max_features` to try, as multiples of the square root of the gene count."""
NSPLIT = 10


class PruningRound(NamedTuple):
    forest: ReweightedSurvivalForest
    grid: pd.DataFrame
    """`leaf_size`, `candidates`, the out-of-bag `error` and `chosen`."""
    depths: pd.DataFrame
    """`gene`, `minimal_depth`, `threshold` and `kept`, by ascending minimal depth."""


def prune_forest(
    X: pd.DataFrame,
    y: np.ndarray,
    leaf_sizes: Sequence[int],
    trees: int,
    min_genes: int,
    seed: int,
    strata: np.ndarray | None = None,
) -> list[PruningRound]:
    """Drop the genes whose minimal depth exceeds its null expectation, until none is dropped.

    That threshold is near the mean depth of any gene list, so the `min_genes` genes of smallest
    depth are always kept.
    """
    strata = np.zeros(len(y), int) if strata is None else strata
    y = align_times(y, strata)
    rounds: list[PruningRound] = []
    while not rounds or not rounds[-1].depths["kept"].all():
        forest, grid = tune_forest(X, y, strata, leaf_sizes, trees, seed)
        depths = forest.minimal_depth().sort_values(kind="stable").rename_axis("gene").reset_index()
        depths["threshold"] = forest.minimal_depth_threshold()
        is_shallow = depths["minimal_depth"] <= depths["threshold"]
        depths["kept"] = is_shallow | (depths.index < min_genes)
        rounds.append(PruningRound(forest, grid, depths))
        X = X.loc[:, X.columns.isin(depths["gene"][depths["kept"]])]
    return rounds


def tune_forest(
    X: pd.DataFrame,
    y: np.ndarray,
    strata: np.ndarray,
    leaf_sizes: Sequence[int],
    trees: int,
    seed: int,
) -> tuple[ReweightedSurvivalForest, pd.DataFrame]:
    """Return the forest with the lowest out-of-bag error, and the table of the grid search.

    All forests share their bootstrap samples, so that their errors are comparable.
    """
    n_genes = X.shape[1]
    candidate_counts = {
        int(np.clip(round(multiple * sqrt(n_genes)), 1, n_genes))
        for multiple in CANDIDATE_MULTIPLES
    }
    # A leaf of more than half the patients would allow no split.
    capped_leaf_sizes = {min(size, len(X) // 3) for size in leaf_sizes}
    random_state = int(create_rng(seed, "pruned forest", n_genes).integers(2**63))

    def grow_forest(leaf_size: int, candidates: int) -> ReweightedSurvivalForest:
        tree_params = {"min_samples_leaf": leaf_size, "min_events_leaf": 0, "nsplit": NSPLIT}
        forest = ReweightedSurvivalForest(trees, max_features=candidates, random_state=random_state)
        return forest.set_params(**tree_params).fit(X, y)

    grid_points = [
        (leaf_size, count)
        for leaf_size in sorted(capped_leaf_sizes)
        for count in sorted(candidate_counts)
    ]
    grid = pd.DataFrame(grid_points, columns=["leaf_size", "candidates"])
    grid["error"] = [
        1 - compute_concordance_ignoring_nan(y, grow_forest(*point).oob_prediction_, strata)
        for point in grid_points
    ]
    best = grid["error"].fillna(1).idxmin()
    return grow_forest(*grid_points[best]), grid.assign(chosen=grid.index == best)

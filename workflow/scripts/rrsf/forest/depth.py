"""Minimal depth: how near the root a feature first splits (Ishwaran et al., JASA 2010)."""

import numpy as np

from rrsf._utils.jit import kernel
from rrsf.forest.tree import LEAF, Trees, get_tree_nodes


@kernel
def sum_minimal_depths(trees: Trees, n_features: int, n_eligible: int) -> np.ndarray:
    """Sum each feature's minimal depth over `trees`.

    The result has shape (n_features + 1,). Its last element is the expected sum if each split draws
    one of `n_eligible` features uniformly. The root has depth 0, and a feature that a tree does not
    use has the height of that tree.
    """
    totals = np.zeros(n_features + 1)
    miss_probability = 1 - 1 / n_eligible
    for tree in range(len(trees.seeds)):
        nodes = get_tree_nodes(trees, tree)
        depths = np.zeros(len(nodes), np.int64)
        splits_by_depth = np.zeros(len(nodes), np.int64)
        for index, node in enumerate(nodes):
            if node.feature != LEAF:
                depths[node.left] = depths[node.left + 1] = depths[index] + 1
                splits_by_depth[depths[index]] += 1
        height = depths.max()
        minimal_depths = np.full(n_features, height)
        for index, node in enumerate(nodes):
            if node.feature != LEAF:
                minimal_depths[node.feature] = min(minimal_depths[node.feature], depths[index])
        for feature in range(n_features):
            totals[feature] += minimal_depths[feature]
        n_splits = 0
        for depth in range(height):
            n_splits += splits_by_depth[depth]
            totals[-1] += miss_probability**n_splits
    return totals

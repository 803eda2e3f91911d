"""A naive survival tree, written from the textbook formulas, on repeated rows."""

import numpy as np

from rrsf._utils.jit import kernel
from rrsf.forest.tree import LEAF, allocate_traversal, select_bag


def compute_log_rank(y, left):
    """The chi-square statistic of each row of `left` against the rest."""
    event_times = np.unique(y["time"][y["event"]])
    at_risk = y["time"][:, None] >= event_times
    has_event = (y["time"][:, None] == event_times) & y["event"][:, None]
    n = at_risk.sum(axis=0)
    d = has_event.sum(axis=0)
    left_fraction = left.astype(float) @ at_risk / n
    observed_minus_expected = (left.astype(float) @ has_event - d * left_fraction).sum(axis=-1)
    variance = (d * left_fraction * (1 - left_fraction) * (n - d) / np.maximum(n - 1, 1)).sum(
        axis=-1
    )
    return np.where(variance > 1e-12, observed_minus_expected**2 / np.maximum(variance, 1e-12), 0)


def compute_cumulative_hazard(y, times):
    """Compute the Nelson-Aalen estimate at `times`."""
    event_times = y["time"][y["event"]]
    steps = 1 / (y["time"][:, None] >= event_times).sum(axis=0)
    return (np.asarray(times)[:, None] >= event_times) @ steps


def find_allowed_splits(X, y, min_samples=1, min_events=3):
    """Every way to send patients left, with missing values on either side, and its statistic."""
    below = np.vstack([x <= np.append(np.unique(x), -np.inf)[:, None] for x in X.T])
    missing = np.vstack([np.tile(np.isnan(x), (len(np.unique(x)) + 1, 1)) for x in X.T])
    left = np.vstack([below, (below | missing)[missing.any(axis=1)]])
    sides = np.stack([left, ~left])
    is_large_enough = (sides.sum(2) >= min_samples) & ((sides & y["event"]).sum(2) >= min_events)
    left = left[is_large_enough.all(axis=0)]
    return left, compute_log_rank(y, left)


def compute_tree_risks(X, y, event_times, **leaf_limits):
    """Each row's risk in the tree that tries every cut of every column."""
    left, statistics = find_allowed_splits(X, y, **leaf_limits)
    risks = np.full(len(y), compute_cumulative_hazard(y, event_times).sum())
    if statistics.max(initial=0) > 1e-9:
        for side in (left[statistics.argmax()], ~left[statistics.argmax()]):
            risks[side] = compute_tree_risks(X[side], y[side], event_times, **leaf_limits)
    return risks


def is_sent_left(node, x):
    if np.isnan(x) or np.isnan(node["value"]):
        return bool(int(node["left_codes"]) >> int(np.nan_to_num(x)) & 1)
    return x <= node["value"]


def find_leaf(nodes, row):
    index = 0
    while nodes[index]["feature"] != LEAF:
        index = nodes[index]["left"] + (
            not is_sent_left(nodes[index], row[nodes[index]["feature"]])
        )
    return index


@kernel
def _count_bag_copies(block, tree, n):
    traversal = allocate_traversal(n)
    select_bag(block, tree, True, traversal)
    return traversal.counts


def iter_trees(estimator):
    """Each tree's nodes, and how often it drew each row of the training data."""
    order = estimator.forest_.data.order
    for block in estimator.forest_.blocks:
        for tree in range(len(block.seeds)):
            counts = _count_bag_copies(block, tree, len(order))[np.argsort(order)]
            yield block.nodes[block.starts[tree] : block.starts[tree + 1]], counts

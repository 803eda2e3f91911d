"""Risks and curves. Leaves store a risk alone; their curves are rebuilt from the training set."""

import numpy as np

from rrsf._utils.jit import inlined, kernel
from rrsf.forest.logrank import MEMBER, fill_hazards
from rrsf.forest.training import TrainingSet
from rrsf.forest.tree import Trees, allocate_traversal, find_leaves, get_tree_nodes, select_bag


@kernel
def sum_risks(trees: Trees, values: np.ndarray, out_of_bag: bool) -> np.ndarray:
    """Sum each patient's risk over `trees` into row 0, and count the trees in row 1.

    Shapes: `values` (n_features, n_patients); result (2, n_patients). With `out_of_bag`, `values`
    is the training set's, and each tree skips its in-bag patients.
    """
    size = values.shape[1]
    traversal = allocate_traversal(size)
    totals = np.zeros((2, size))
    for tree in range(len(trees.seeds)):
        nodes = get_tree_nodes(trees, tree)
        if out_of_bag:
            size = select_bag(trees, tree, False, traversal)
        find_leaves(nodes, values, traversal, size)
        for k in range(size):
            totals[0, traversal.patients[k]] += nodes[traversal.node_indices[k]].value
            totals[1, traversal.patients[k]] += 1
    return totals


@kernel
def sum_curve_steps(
    trees: Trees, data: TrainingSet, values: np.ndarray, bins: np.ndarray, survival: bool
) -> np.ndarray:
    """Sum the Kaplan-Meier decrements if `survival`, else the Nelson-Aalen increments.

    Shapes: `values` (n_features, n_new); `bins` (n_patients + 1,); result (n_new, n_bins). `bins`
    holds the bin of each training patient's time, and then the last bin.
    """
    n_patients = len(data.time)
    n_new = values.shape[1]
    bag = allocate_traversal(n_patients)
    new_patients = allocate_traversal(n_new)
    steps = np.zeros((n_new, bins[-1] + 1))
    members = np.empty(n_patients, MEMBER)
    by_leaf = np.empty(n_patients, np.uint32)
    step_bins = np.empty(n_patients, np.uint32)
    step_sizes = np.empty(n_patients)
    for tree in range(len(trees.seeds)):
        nodes = get_tree_nodes(trees, tree)
        size = select_bag(trees, tree, True, bag)
        find_leaves(nodes, data.values, bag, size)
        starts = _group_by_leaf(bag.patients[:size], bag.node_indices, len(nodes), by_leaf)
        ends = starts.copy()
        for leaf in range(len(nodes)):
            patients = by_leaf[starts[leaf] : starts[leaf + 1]]
            start = starts[leaf]
            fill_hazards(data, patients, bag.counts, members)
            ends[leaf] += _fill_leaf_steps(
                patients, members, bins, survival, step_bins[start:], step_sizes[start:]
            )
        find_leaves(nodes, values, new_patients, n_new)
        for k in range(n_new):
            for step in range(
                starts[new_patients.node_indices[k]], ends[new_patients.node_indices[k]]
            ):
                steps[k, step_bins[step]] += step_sizes[step]
    return steps


@kernel
def _group_by_leaf(
    patients: np.ndarray, node_indices: np.ndarray, n_nodes: int, grouped: np.ndarray
) -> np.ndarray:
    """Stably sort `patients` by node into `grouped`, and return each node's start index.

    `patients` has shape (n_in_bag,); `node_indices` and `grouped` are at least as long. The result
    has shape (n_nodes + 2,).
    """
    starts = np.zeros(n_nodes + 2, np.int64)
    for k in range(len(patients)):
        starts[node_indices[k] + 2] += 1
    starts = np.cumsum(starts)
    for k in range(len(patients)):
        grouped[starts[node_indices[k] + 1]] = patients[k]
        starts[node_indices[k] + 1] += 1
    return starts


@inlined
def _fill_leaf_steps(
    patients: np.ndarray,
    members: np.ndarray,
    bins: np.ndarray,
    survival: bool,
    step_bins: np.ndarray,
    step_sizes: np.ndarray,
) -> int:
    """Fill `step_bins` and `step_sizes` with a leaf's curve, and return the number of steps.

    `patients` has shape (leaf_size,); the other arrays are 1-D and at least as long.
    """
    survival_probability = 1.0
    n_steps = 0
    for k in range(len(patients) - 1, -1, -1):
        step_bins[n_steps], step_sizes[n_steps] = (
            bins[patients[k]],
            survival_probability * members[k].hazard,
        )
        survival_probability -= step_sizes[n_steps] * survival
        n_steps += members[k].hazard > 0
    return n_steps

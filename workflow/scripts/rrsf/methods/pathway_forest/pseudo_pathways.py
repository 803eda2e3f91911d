"""The gene sets of a pathway forest, and clusters of the genes that are in no set."""

from collections.abc import Mapping, Set

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans

from rrsf._utils.errors import InputError
from rrsf._utils.seeds import create_rng
from rrsf.model.scorers.supergenes import Pathways

N_REFERENCES = 10
N_INITIALISATIONS = 3
GAP_COLUMNS = ["clusters", "gap", "se", "chosen"]


def group_genes(
    expression: pd.DataFrame,
    gene_sets: Mapping[str, Set[str]],
    min_set_size: int,
    max_set_size: int,
    max_clusters: int,
    seed: int,
) -> tuple[Pathways, pd.DataFrame]:
    """Assign every non-constant gene to a pathway, and return the gap statistics.

    No outcome is used. Of `gene_sets` with the same genes, only the first by name is kept.
    """
    varying = frozenset(expression.columns[expression.std() > 0])
    name_by_members = dict[frozenset, str]()
    for name in sorted(gene_sets):
        if min_set_size <= len(members := varying & gene_sets[name]) <= max_set_size:
            name_by_members.setdefault(members, name)
    if gene_sets and not name_by_members:
        raise InputError(
            f"No set of `gene_sets` has {min_set_size} to {max_set_size} of the study's genes. "
            "Change `min_set_size` or `max_set_size`, or cluster all genes with `gene_sets: null`."
        )
    annotated = {name: sorted(members) for members, name in name_by_members.items()}
    unannotated = pd.Index(sorted(varying.difference(*name_by_members)))
    if unannotated.empty:
        return Pathways(annotated, {}), pd.DataFrame(columns=GAP_COLUMNS)
    cluster_limit = max(min(max_clusters, len(unannotated) // min_set_size), 1)
    labels, gaps = cluster_by_gap(
        expression[unannotated].to_numpy().T, cluster_limit, create_rng(seed, "gap")
    )
    groups = sorted(unannotated.groupby(labels).values(), key=lambda genes: (-len(genes), genes[0]))
    clusters = {f"Pseudo-pathway {k}": list(genes) for k, genes in enumerate(groups, 1)}
    return Pathways(annotated, clusters), gaps


def cluster_by_gap(
    points: np.ndarray, max_clusters: int, rng: np.random.Generator
) -> tuple[np.ndarray, pd.DataFrame]:
    """Return K-means labels for the first k whose gap is within a standard error of the next gap.

    The reference samples are uniform in the bounding box along the principal axes of `points`
    (Tibshirani, Walther and Hastie 2001).
    """
    centred = points - points.mean(axis=0)
    rotated = centred @ np.linalg.svd(centred, full_matrices=False)[2].T
    low = rotated.min(axis=0)
    high = rotated.max(axis=0)
    references = [
        rng.uniform(low, high, rotated.shape).astype(np.float32) for _ in range(N_REFERENCES)
    ]
    rows: list[tuple[int, float, float]] = []
    for k in range(1, min(max_clusters, len(np.unique(points, axis=0))) + 1):
        fit = _fit_k_means(rotated, k, N_INITIALISATIONS, rng)
        expected = [
            _compute_log_inertia(_fit_k_means(reference, k, 1, rng)) for reference in references
        ]
        gap = float(np.mean(expected)) - _compute_log_inertia(fit)
        standard_error = float(np.std(expected) * np.sqrt(1 + 1 / N_REFERENCES))
        rows.append((k, gap, standard_error))
        if k > 1 and rows[-2][1] >= gap - standard_error:
            break
        selected_k = k
        labels = fit.labels_
    return labels, pd.DataFrame([(*row, row[0] == selected_k) for row in rows], columns=GAP_COLUMNS)


def _fit_k_means(points: np.ndarray, k: int, n_init: int, rng: np.random.Generator) -> KMeans:
    return KMeans(k, n_init=n_init, random_state=rng.integers(2**32)).fit(points)


def _compute_log_inertia(fit: KMeans) -> float:
    return float(np.log(max(fit.inertia_, 1e-12)))

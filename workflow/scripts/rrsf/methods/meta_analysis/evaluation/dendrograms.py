"""Each cohort's dendrogram of samples, the meta-analysis paper's method of outlier detection."""

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, leaves_list, linkage
from scipy.spatial.distance import squareform

from rrsf._utils.arrays import compute_medians, iter_column_blocks
from rrsf.cohort.cohort import Cohort
from rrsf.cohort.quality import score_outliers

PAPER_CUT_HEIGHT = 0.2


def build_dendrogram(cohort: Cohort) -> pd.DataFrame:
    """Cluster by average linkage on 1 - Pearson's r. Return a row per sample, then per merge.

    A row has its `position` and `height` and those of its parent. A sample is an `outlier` by
    `score_outliers`, and `beyond_cut` if a cut at `PAPER_CUT_HEIGHT` separates it from the largest
    cluster.
    """
    values = cohort.expression
    n_samples = len(cohort.expression)
    blocks = iter_column_blocks(values.to_numpy(float))
    imputed = np.hstack(
        [np.where(np.isnan(block), compute_medians(block.T), block) for block in blocks]
    )
    distance = np.clip(1 - np.nan_to_num(np.corrcoef(imputed)), 0, 2)
    merges = linkage(squareform(distance, checks=False), "average")
    position = np.empty(2 * n_samples - 1)
    parent = np.arange(2 * n_samples - 1)
    position[leaves_list(merges)] = np.arange(n_samples)
    for node, children in enumerate(merges[:, :2].astype(int), n_samples):
        position[node] = position[children].mean()
        parent[children] = node
    height = np.append(np.zeros(n_samples), merges[:, 2])
    cluster = fcluster(merges, PAPER_CUT_HEIGHT, "distance")
    samples = {
        "sample": values.index,
        "outlier": score_outliers(cohort.expression)["outlier"].to_numpy(),
        "beyond_cut": cluster != np.bincount(cluster).argmax(),
    }
    coordinates = {"position": position, "height": height}
    parents = {f"parent_{name}": coordinate[parent] for name, coordinate in coordinates.items()}
    return pd.DataFrame({"cohort": cohort.name} | coordinates | parents).join(pd.DataFrame(samples))

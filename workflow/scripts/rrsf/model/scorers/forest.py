"""A fitted forest as NumPy arrays, without its training patients."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from rrsf.forest.ensemble import Forest, compute_mean_risks
from rrsf.forest.training import to_feature_major
from rrsf.forest.tree import NODE, Trees
from rrsf.study.dataset import Patients


@dataclass(frozen=True)
class StoredTrees:
    """Concatenated trees, with an array for each field of a node."""

    sizes: np.ndarray
    value: np.ndarray
    left_codes: np.ndarray
    feature: np.ndarray
    left: np.ndarray

    @classmethod
    def from_forest(cls, forest: Forest) -> Self:
        nodes = np.concatenate([block.nodes for block in forest.blocks])
        sizes = np.concatenate([np.diff(block.starts) for block in forest.blocks])
        return cls(sizes, **{field: nodes[field].copy() for field in NODE.names or ()})

    def predict_risk(self, features: np.ndarray) -> np.ndarray:
        """The risks for `features` (n_patients, n_features), with columns in training order."""
        nodes = np.empty(len(self.value), NODE)
        for field in NODE.names or ():
            nodes[field] = getattr(self, field)
        starts = np.append(0, np.cumsum(self.sizes))
        seeds = np.zeros(len(self.sizes), np.uint64)
        return compute_mean_risks(
            [Trees(nodes, starts, seeds, 0, True)], to_feature_major(features)
        )


@dataclass(frozen=True)
class ForestScore:
    """A forest on genes."""

    genes: np.ndarray
    trees: StoredTrees

    @classmethod
    def from_forest(cls, genes: Iterable[str], forest: Forest) -> Self:
        return cls(np.array(list(genes), str), StoredTrees.from_forest(forest))

    def predict_risk(self, patients: Patients) -> np.ndarray:
        return self.trees.predict_risk(patients.expression[self.genes].to_numpy())

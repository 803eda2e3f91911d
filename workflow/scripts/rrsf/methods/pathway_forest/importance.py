"""Importance and interactions of supergenes and clinical variables, over bootstrap samples."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from rrsf._utils.seeds import create_rng
from rrsf._utils.threads import map_concurrently
from rrsf.forest.ensemble import Forest
from rrsf.learners.folds import combine_strata
from rrsf.methods.pathway_forest.models import PathwayForestParams, fit_predictors
from rrsf.model.scorers.supergenes import Pathways
from rrsf.study.dataset import Dataset
from rrsf.survival.outcome import split_strata

PERMUTATIONS = 19
"""Outcome permutations behind the adjusted P-values, whose minimum is therefore 0.05."""


@dataclass(frozen=True)
class BootstrapForests:
    """A forest for each bootstrap sample. Forests are regrown on demand and not stored."""

    X: np.ndarray
    y: np.ndarray
    forest_params: PathwayForestParams
    samples: int
    strata: np.ndarray | None = None

    def compute_importance(self) -> pd.DataFrame:
        columns = np.arange(self.X.shape[1])
        return self._standardise_measure(lambda forest: forest.compute_importance(columns))

    def compute_interactions(self, top: np.ndarray) -> pd.DataFrame:
        """For each pair in `top`, compute the joint importance minus the two single importances."""
        first, second = np.triu_indices(len(top), 1)

        def measure_interactions(forest: Forest) -> np.ndarray:
            single_importance = forest.compute_importance(top)
            return (
                forest.compute_importance(top[first], top[second])
                - single_importance[first]
                - single_importance[second]
            )

        return self._standardise_measure(measure_interactions).assign(
            first=top[first], second=top[second]
        )

    def sample_patients(self, replicate: int) -> np.ndarray:
        """Return the distinct patient indices of bootstrap sample `replicate`.

        Duplicates are dropped, because an out-of-bag copy of an in-bag patient would reward
        overfitting. Sampling is stratified by cohort and by event, so that no sample lacks events.
        """
        rng = create_rng(self.forest_params.seed, "importance", replicate)
        groups = split_strata(np.arange(len(self.y)), combine_strata(~self.y["event"], self.strata))
        return np.unique(np.concatenate([rng.choice(rows, len(rows)) for rows in groups]))

    def _standardise_measure(self, measure: Callable[[Forest], np.ndarray]) -> pd.DataFrame:
        def measure_replicate(replicate: int) -> np.ndarray:
            rows = self.sample_patients(replicate)
            strata = None if self.strata is None else self.strata[rows]
            return measure(
                self.forest_params.grow_forest(self.X[rows], self.y[rows], replicate, strata)
            )

        values = np.array(map_concurrently(measure_replicate, range(1, self.samples + 1)))
        mean = values.mean(axis=0)
        sd = values.std(axis=0, ddof=1)
        ratio = np.divide(mean, sd, out=np.zeros(len(mean)), where=sd > 1e-12)
        return pd.DataFrame({"mean": mean, "sd": sd, "standardised": ratio})


def compute_adjusted_p(
    patients: Dataset, pathways: Pathways, forest_params: PathwayForestParams
) -> np.ndarray:
    """Each predictor's importance against the maximum importance under permuted outcomes.

    Outcomes are permuted within cohorts, and supergenes are refitted to each permutation, so the
    null includes their overfitting. The maximum controls the family-wise error rate.
    """
    stratum_rows = split_strata(np.arange(len(patients)), patients.strata)

    def measure_importance(permutation: int) -> np.ndarray:
        """Permutation 0 is the observed data."""
        rng = create_rng(forest_params.seed, "importance null", permutation)
        order = np.arange(len(patients))
        for rows in stratum_rows if permutation else []:
            order[rows] = rng.permutation(rows)
        outcomes = patients.outcome.iloc[order].set_axis(patients.outcome.index)
        permuted = replace(patients, outcome=outcomes)
        X = fit_predictors(permuted, pathways).compute_values(permuted)
        return forest_params.grow_forest(X, permuted.y, strata=patients.strata).compute_importance(
            np.arange(X.shape[1])
        )

    observed, *null = map_concurrently(measure_importance, range(PERMUTATIONS + 1))
    n_exceeding = (np.max(null, axis=1) >= observed[:, None]).sum(axis=1)
    return (1 + n_exceeding) / (1 + PERMUTATIONS)


def rank_predictors(
    patients: Dataset,
    pathways: Pathways,
    forest_params: PathwayForestParams,
    importance_samples: int,
    top_predictors: int,
) -> dict[str, pd.DataFrame]:
    """Return the tables of importance, interactions and supergenes, the strongest first."""
    predictors = fit_predictors(patients, pathways)
    names = np.array(predictors.names, object)
    X = predictors.compute_values(patients)
    forests = BootstrapForests(X, patients.y, forest_params, importance_samples, patients.strata)
    terms = predictors.supergenes.build_term_table()
    terms.insert(2, "symbol", terms["gene"].map(patients.genes["symbol"]))

    annotations = pd.DataFrame({"set_size": map(len, pathways.all_sets.values())}, dtype="Int64")
    annotations["kind"] = [
        "cluster" if name in pathways.clusters else "set" for name in pathways.all_sets
    ]
    annotations["genes"] = (
        terms.groupby("predictor", sort=False)["symbol"].agg(", ".join).to_numpy()
    )
    ranking = forests.compute_importance().join(annotations).fillna({"kind": "clinical"})
    ranking.insert(0, "predictor", names)
    ranking["adjusted_p"] = compute_adjusted_p(patients, pathways, forest_params)
    ranking = ranking.sort_values("standardised", ascending=False, kind="stable")

    pairs = forests.compute_interactions(ranking.index[:top_predictors].to_numpy())
    for side in ("second", "first"):
        pairs.insert(0, side, names[pairs.pop(side)])
    pairs = pairs.sort_values("standardised", key=np.abs, ascending=False, kind="stable")
    return {"pathway_importance": ranking, "pathway_interactions": pairs, "supergenes": terms}

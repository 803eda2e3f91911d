"""Each model's C-index and risk groups on each cohort, and the differences between models."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, permutations
from typing import Any

import numpy as np
import pandas as pd

from rrsf._utils.seeds import create_rng
from rrsf._utils.threads import map_concurrently
from rrsf.evaluation.hazards import fit_log_hazard_ratios, format_hazard_ratio
from rrsf.evaluation.scores import POOLED, Scores, group_by_patients, score_models
from rrsf.learners.fitted import FittedModel
from rrsf.study.dataset import Dataset
from rrsf.survival.bootstrap import bootstrap_concordances
from rrsf.survival.curves import compute_survival_quantiles
from rrsf.survival.logrank import run_logrank_test
from rrsf.survival.pooling import Estimate, pool_estimates

COHORT_COLUMNS = ["cohort", "role", "patients", "events", "independent"]
HETEROGENEITY_COLUMNS = ["i_squared", "tau", "heterogeneity_p"]
SUMMARY_COLUMNS = [
    *("model", "cohort", "n_genes", "c_index", "ci_low", "ci_high", "independent", "role"),
    *("patients", "events", "high_risk", "hazard_ratio", "hr_low", "hr_high", "logrank_p"),
    *("median_low_risk", "median_high_risk", *HETEROGENEITY_COLUMNS, "hr_i_squared"),
]
DIFFERENCE_COLUMNS = [
    *("model", "reference", *COHORT_COLUMNS, "difference", "ci_low", "ci_high", "p"),
    *HETEROGENEITY_COLUMNS,
]


def summarise_models(
    models: list[FittedModel], datasets: list[Dataset], bootstraps: int, seed: int
) -> pd.DataFrame:
    """Return a row for each model on each dataset, and a `pooled` row if several are poolable.

    A dataset has no row if no patient has both a risk and an observed outcome.
    """
    return build_summary_table(score_models(models, datasets), Resampler(bootstraps, seed))


@dataclass(frozen=True)
class Resampler:
    """Bootstrap replicates of the C-index, seeded by dataset only so that models are paired."""

    bootstraps: int
    seed: int
    _cache: dict[tuple[str, str, bytes], np.ndarray] = field(default_factory=dict)

    def create_rng(self, dataset: Dataset) -> np.random.Generator:
        return create_rng(self.seed, "bootstrap", dataset.name)

    def get_replicates(self, scores: Scores) -> np.ndarray:
        self.compute_replicates([scores])
        return self._cache[_get_cache_key(scores)]

    def compute_replicates(self, members: Iterable[Scores]) -> None:
        """Fill the cache. Models that score the same patients share one pass over the resamples."""
        missing = (member for member in members if _get_cache_key(member) not in self._cache)
        if groups := group_by_patients(missing):
            results = map_concurrently(self._bootstrap_group, groups)
            keys = map(_get_cache_key, chain(*groups))
            self._cache.update(zip(keys, chain(*results), strict=True))

    def _bootstrap_group(self, group: list[Scores]) -> np.ndarray:
        first = group[0]
        risks = np.array([member.risk for member in group])
        rng = self.create_rng(first.dataset)
        return bootstrap_concordances(first.y, risks, self.bootstraps, rng, first.strata)


def _get_cache_key(scores: Scores) -> tuple[str, str, bytes]:
    return scores.model.name, scores.dataset.name, scores.is_evaluable.tobytes()


def build_summary_table(scores: list[list[Scores]], resampler: Resampler) -> pd.DataFrame:
    resampler.compute_replicates(member for member in chain(*scores) if member.is_evaluable.any())
    rows = []
    for model_scores in scores:
        usable = [member.is_evaluable.any() for member in model_scores]
        for indices in _group_dataset_indices(usable, [member.poolable for member in model_scores]):
            members = [model_scores[index] for index in indices]
            estimate, heterogeneity = pool_estimates(
                [
                    Estimate.from_replicates(resampler.get_replicates(member), member.events)
                    for member in members
                ]
            )
            low, high = np.clip([estimate.low, estimate.high], 0, 1)
            model = {"model": members[0].model.name, "n_genes": len(members[0].model.scorer.genes)}
            accuracy = {"c_index": estimate.value, "ci_low": low, "ci_high": high} | heterogeneity
            rows.append(
                model
                | _describe_cohorts(members)
                | accuracy
                | _compare_risk_groups(members)
                | _compute_median_survival(members)
            )
    return pd.DataFrame(rows, columns=SUMMARY_COLUMNS)


def build_difference_table(scores: list[list[Scores]], resampler: Resampler) -> pd.DataFrame:
    """Return the difference in C for each ordered model pair, on held-out patients both score."""
    rows = []
    for model_scores, reference_scores in permutations(scores, 2):
        pairs = [
            (a.restrict_patients(b.is_evaluable), b.restrict_patients(a.is_evaluable))
            for a, b in zip(model_scores, reference_scores, strict=True)
        ]
        usable = [a.is_evaluable.any() and a.dataset.role != "train" for a, _ in pairs]
        for indices in _group_dataset_indices(
            usable, [a.poolable and b.poolable for a, b in pairs]
        ):
            model_members, reference_members = zip(
                *(pairs[index] for index in indices), strict=True
            )
            estimate, heterogeneity = pool_estimates(
                [
                    Estimate.from_replicates(
                        resampler.get_replicates(a) - resampler.get_replicates(b), a.events
                    )
                    for a, b in zip(model_members, reference_members, strict=True)
                ]
            )
            is_independent = all(member.independent for member in model_members + reference_members)
            rows.append(
                {"model": model_members[0].model.name, "reference": reference_members[0].model.name}
                | _describe_cohorts(model_members)
                | {"independent": is_independent}
                | {"difference": estimate.value, "ci_low": estimate.low, "ci_high": estimate.high}
                | {"p": estimate.p}
                | heterogeneity
            )
    return pd.DataFrame(rows, columns=DIFFERENCE_COLUMNS)


def _group_dataset_indices(usable: Sequence[Any], poolable: Sequence[bool]) -> Iterator[list[int]]:
    """Yield the dataset indices of each table row: each `usable` one, then all `poolable` ones."""
    yield from ([index] for index, is_included in enumerate(usable) if is_included)
    if sum(poolable) > 1:
        yield [index for index, is_included in enumerate(poolable) if is_included]


def _describe_cohorts(members: Sequence[Scores]) -> dict[str, Any]:
    dataset = members[0].dataset
    is_single = len(members) == 1
    return {
        "cohort": dataset.name if is_single else POOLED,
        "role": dataset.role if is_single else POOLED,
        "patients": sum(member.is_evaluable.sum() for member in members),
        "events": sum(member.events for member in members),
        "independent": all(member.independent for member in members),
    }


def _compare_risk_groups(members: Sequence[Scores]) -> dict[str, float]:
    """Return the hazard ratio and log-rank P of high against low risk, stratified by cohort."""
    fits = (
        fit_log_hazard_ratios(member.high[:, None], member.y, member.strata)[0]
        for member in members
    )
    estimate, heterogeneity = pool_estimates([Estimate.from_standard_error(*fit) for fit in fits])
    is_high = np.concatenate([member.high for member in members])
    strata = np.concatenate(
        [member.strata * len(members) + index for index, member in enumerate(members)]
    )
    return format_hazard_ratio(estimate) | {
        "hr_i_squared": heterogeneity.get("i_squared", np.nan),
        "high_risk": is_high.sum(),
        "logrank_p": run_logrank_test(
            np.concatenate([member.y for member in members]), is_high, strata
        ).p,
    }


def _compute_median_survival(members: Sequence[Scores]) -> dict[str, float]:
    """Return each risk group's median months to event, for a single cohort only.

    Cohorts differ too much in prognosis to pool medians.
    """
    scores, *others = members
    if others or np.ptp(scores.strata):
        return {}
    groups = {"median_low_risk": ~scores.high, "median_high_risk": scores.high}
    return {
        name: float(compute_survival_quantiles(scores.y[rows], 0.5))
        for name, rows in groups.items()
    }

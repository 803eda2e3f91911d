"""A model's risk scores, paired with the outcomes that they are evaluated against."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from rrsf.learners.fitted import FittedModel
from rrsf.study.dataset import Dataset
from rrsf.survival.outcome import make_outcome

HEAT_MAP_GENES = 50
MIN_COHORT_EVENTS = 5
"""A cohort with fewer events has no usable standard error, so it is neither pooled nor cited."""
POOLED = "pooled"
"""The `cohort` and `role` of a row that pools the independent validation cohorts."""


@dataclass(frozen=True)
class Scores:
    """One model on one dataset. `y` and `risk` cover the patients in `is_evaluable`."""

    model: FittedModel
    dataset: Dataset
    all_risks: np.ndarray
    is_evaluable: np.ndarray
    """A mask of the patients who have both a risk and an outcome."""

    @classmethod
    def from_model(cls, model: FittedModel, dataset: Dataset) -> Self:
        risk = np.asarray(model.predict_risk(dataset), float)
        return cls(
            model, dataset, risk, ~np.isnan(risk) & dataset.outcome["time"].notna().to_numpy()
        )

    @cached_property
    def y(self) -> np.ndarray:
        return make_outcome(
            *(self.dataset.outcome[key].to_numpy()[self.is_evaluable] for key in ("time", "event"))
        )

    @cached_property
    def risk(self) -> np.ndarray:
        return self.all_risks[self.is_evaluable]

    @cached_property
    def strata(self) -> np.ndarray:
        return self.dataset.strata[self.is_evaluable]

    @property
    def high(self) -> np.ndarray:
        return self.risk > self.model.cutoff

    @cached_property
    def events(self) -> int:
        return int(self.y["event"].sum())

    @property
    def independent(self) -> bool:
        return self.dataset.independent and self.dataset.name not in self.model.leaked_datasets

    @property
    def poolable(self) -> bool:
        is_external = self.independent and self.dataset.role == "validation"
        return is_external and self.events >= MIN_COHORT_EVENTS

    @property
    def key(self) -> dict[str, str]:
        return {"model": self.model.name, "cohort": self.dataset.name}

    def restrict_patients(self, mask: np.ndarray) -> Self:
        is_unchanged = mask[self.is_evaluable].all()
        return self if is_unchanged else replace(self, is_evaluable=self.is_evaluable & mask)


def score_models(models: Iterable[FittedModel], datasets: list[Dataset]) -> list[list[Scores]]:
    """Return the scores, indexed by model and then by dataset."""
    return [[Scores.from_model(model, dataset) for dataset in datasets] for model in models]


def group_by_patients(members: Iterable[Scores]) -> list[list[Scores]]:
    """Group the `members` that evaluate the same patients of one dataset."""
    groups: dict[tuple[str, bytes], list[Scores]] = {}
    for member in members:
        groups.setdefault((member.dataset.name, member.is_evaluable.tobytes()), []).append(member)
    return list(groups.values())


def build_risk_table(scores: Scores) -> pd.DataFrame:
    """Return a row for each patient who has a risk, with or without an observed outcome."""
    risk = scores.all_risks
    outcome = scores.dataset.outcome
    columns = {
        "sample": scores.dataset.expression.index,
        "risk": risk,
        "group": np.where(risk > scores.model.cutoff, "high", "low"),
        "time": outcome["time"].to_numpy(float),
        "event": outcome["event"].to_numpy(float),
        "origin": scores.dataset.origin.to_numpy(),
    }
    return pd.DataFrame(scores.key | columns)[~np.isnan(risk)]

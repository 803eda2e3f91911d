"""The input of models (`Patients`), and the datasets into which a study divides its patients."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np
import pandas as pd

from rrsf.survival.outcome import make_outcome

Role = Literal["train", "test", "validation"]


@dataclass(frozen=True)
class Patients:
    """All that a model may read to score patients. It holds no outcome."""

    expression: pd.DataFrame
    """Samples by genes, as z-scores. A missing value is 0."""
    genes: pd.DataFrame
    """By column of `expression`: `symbol` (or else its identifier), `kind` and `measured_as`."""
    covariates: pd.DataFrame
    origin: pd.Series
    """Each sample's cohort."""
    mean: pd.DataFrame
    """Cohorts by genes: the log-scale mean used in standardisation."""
    std: pd.DataFrame
    """Cohorts by genes: the log-scale standard deviation used in standardisation.
    Both are NaN where a cohort lacks a gene."""

    def __len__(self) -> int:
        return len(self.expression)

    @cached_property
    def strata(self) -> np.ndarray:
        """Each sample's cohort as an integer code. Statistics compare patients within one code."""
        return self.origin.factorize()[0]

    def to_log_values(self) -> pd.DataFrame:
        """Invert the standardisation, giving log-scale expression."""
        mean_values, std_values = (
            table.loc[self.origin].to_numpy() for table in (self.mean, self.std)
        )
        return self.expression * std_values + mean_values

    def select_genes(self, genes: Iterable[str]) -> Self:
        names = pd.Index(genes, name="gene")
        return replace(
            self,
            expression=self.expression[names],
            genes=self.genes.loc[names],
            mean=self.mean[names],
            std=self.std[names],
        )


@dataclass(frozen=True)
class Dataset(Patients):
    """The training patients, the test split or a validation cohort."""

    name: str
    role: Role
    outcome: pd.DataFrame
    """`time` in months and `event`. Only a study that learns a label keeps unknown outcomes."""
    endpoint: str | None
    """The endpoint type of `outcome`."""
    endpoints: dict[str, pd.DataFrame]
    """The outcomes of every recorded endpoint type, NaN where unknown."""
    labels: pd.DataFrame
    independent: bool
    """False if these patients were used in training or in preselecting the candidate genes."""

    @property
    def y(self) -> np.ndarray:
        return make_outcome(self.outcome["time"], self.outcome["event"])

    def to_patients(self) -> Patients:
        """The same patients without outcomes and labels, for a stage that must not see them."""
        return Patients(**{field.name: getattr(self, field.name) for field in fields(Patients)})

    def take(self, rows: np.ndarray) -> Self:
        """Select patients by the indices or mask `rows`, without standardising again."""
        return replace(
            self,
            expression=self.expression.iloc[rows],
            covariates=self.covariates.iloc[rows],
            origin=self.origin.iloc[rows],
            outcome=self.outcome.iloc[rows],
            endpoints={
                endpoint_type: table.iloc[rows] for endpoint_type, table in self.endpoints.items()
            },
            labels=self.labels.iloc[rows],
        )

    def drop_unknown_outcomes(self) -> Self:
        is_observed = self.outcome["time"].notna().to_numpy()
        return self if is_observed.all() else self.take(is_observed)

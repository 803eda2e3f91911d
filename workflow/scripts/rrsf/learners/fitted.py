"""The result of every method: fitted models that predict a risk for each patient."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, Self

import numpy as np

from rrsf._utils.arrays import compute_weighted_sums
from rrsf._utils.frames import convert_to_list, find_positions
from rrsf.io.results import Tables
from rrsf.study.dataset import Dataset, Patients


class Scorer(Protocol):
    """A frozen dataclass of arrays, numbers, text and such dataclasses, so it can be stored."""

    @property
    def genes(self) -> np.ndarray:
        """The genes that it reads, as text."""

    def predict_risk(self, patients: Patients) -> np.ndarray:
        """Higher means an earlier event. NaN for patients whom it cannot score."""


@dataclass(frozen=True)
class LinearScore:
    """The sum of each gene's z-score times its coefficient."""

    genes: np.ndarray
    coefficients: np.ndarray

    @classmethod
    def from_coefficients(cls, genes: Iterable[str], coefficients: Iterable[float]) -> Self:
        """Keep the genes with non-zero `coefficients`."""
        names = np.array(convert_to_list(genes), str)
        values = np.fromiter(coefficients, float)
        return cls(names[values != 0], values[values != 0])

    def predict_risk(self, patients: Patients) -> np.ndarray:
        positions = find_positions(self.genes.tolist(), patients.expression.columns)
        if (positions < 0).any():
            raise KeyError(self.genes[positions < 0].tolist())
        return compute_weighted_sums(patients.expression.to_numpy(), self.coefficients, positions)


@dataclass(frozen=True)
class FittedModel:
    """A model of a study. The one named `signature` is recommended, and is stored for users."""

    name: str
    label: str
    """Its name in the report."""
    scorer: Scorer
    training_risk: np.ndarray
    """The risks of the training dataset: out of bag for a forest."""
    cutoff: float
    """Patients above it are the high-risk group."""
    leaked_datasets: frozenset[str] = frozenset()
    """The held-out datasets whose outcomes influenced the fit, which only `as_published` allows."""
    prevalidated: np.ndarray | None = None
    """Training risks, each from a fit without that patient, if the method has them."""

    @classmethod
    def from_scorer(
        cls, name: str, label: str, scorer: Scorer, training: Dataset, **fields: Any
    ) -> Self:
        """By default, the training risks are the scorer's and the cut-off is their mean."""
        risk = fields.pop("training_risk", None)
        risk = scorer.predict_risk(training) if risk is None else risk
        fields.setdefault("cutoff", float(np.nanmean(risk)))
        return cls(name, label, scorer, risk, **fields)

    def predict_risk(self, dataset: Dataset) -> np.ndarray:
        return self.training_risk if dataset.role == "train" else self.scorer.predict_risk(dataset)


class FitResult(NamedTuple):
    """The result of a stage that fits models."""

    models: list[FittedModel]
    tables: Tables

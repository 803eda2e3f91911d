"""Cox models on the clinical variables, alone and with the signature.

Cohorts record different variables, so each dataset is scored by a model on those that it has in
common with the training patients.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from rrsf._utils.arrays import compute_weighted_sums
from rrsf._utils.frames import format_categories
from rrsf.learners.fitted import FittedModel, Scorer
from rrsf.learners.ridge import fit_ridge
from rrsf.study.dataset import Dataset, Patients

MIN_OBSERVED_FRACTION = 0.5
"""A dataset has a variable if at least this fraction of its patients has an encodable value."""
PRIOR_PRECISION = 2.0
"""Of a standardised coefficient: the information of about two events. It shrinks rare classes."""
MAX_CATEGORICAL_VALUES = 5
"""A numeric variable with at most this many distinct values, such as a grade, is categorical."""


def is_continuous(column: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(column) and column.nunique() > MAX_CATEGORICAL_VALUES


@dataclass(frozen=True)
class CovariateEncoder:
    """A covariate as z-scores: of its value, or of an indicator for each of its classes."""

    name: str
    classes: np.ndarray
    """Empty for a continuous variable."""
    mean: np.ndarray
    std: np.ndarray

    @classmethod
    def fit(cls, column: pd.Series) -> Self:
        is_numeric = pd.api.types.is_numeric_dtype(column)
        classes = np.array(
            [] if is_numeric else sorted(_normalize_classes(column).dropna().unique()), str
        )
        values = _encode_column(column.dropna(), classes)
        return cls(str(column.name), classes, values.mean(axis=0), values.std(axis=0))

    def is_observed_in(self, patients: Patients) -> bool:
        if self.name not in patients.covariates:
            return False
        values = _encode_column(patients.covariates[self.name], self.classes)
        return bool(np.isfinite(values[:, 0]).mean() >= MIN_OBSERVED_FRACTION)

    def find_unseen(self, patients: Patients) -> np.ndarray:
        """Mask the patients whose value is recorded, but is not encodable as in training."""
        column = patients.covariates[self.name]
        return column.notna().to_numpy() & np.isnan(_encode_column(column, self.classes)[:, 0])

    def encode_z_scores(self, patients: Patients) -> np.ndarray:
        """Encode as z-scores. A missing value, or a class absent from training, becomes 0."""
        values = _encode_column(patients.covariates[self.name], self.classes)
        return np.nan_to_num((values - self.mean) / self.std)


@dataclass(frozen=True)
class ClinicalCox:
    variables: tuple[CovariateEncoder, ...]
    coefficients: np.ndarray
    slope: float
    """The coefficient of the signature's risk."""
    signature_mean: float
    """Centres the signature, so that one cut-off serves the models on every set of variables."""

    def predict_risk(self, patients: Patients, signature: np.ndarray | float) -> np.ndarray:
        """NaN for a patient in a class that training lacks, whose risk is unknown."""
        risk = compute_weighted_sums(
            _build_design_matrix(self.variables, patients), self.coefficients
        )
        is_unseen = np.any([variable.find_unseen(patients) for variable in self.variables], axis=0)
        return np.where(is_unseen, np.nan, risk + self.slope * (signature - self.signature_mean))


@dataclass(frozen=True)
class ClinicalScore:
    """Scores patients by the largest of `models` whose variables they have."""

    models: tuple[ClinicalCox, ...]
    """Sorted by descending number of variables."""
    signature: Scorer | None
    signature_training_risk: np.ndarray | float = 0.0
    """The signature's risks that the models were fitted on."""

    @property
    def genes(self) -> np.ndarray:
        return self.signature.genes if self.signature else np.array([], str)

    def select_model(self, patients: Patients) -> ClinicalCox | None:
        for model in self.models:
            if all(variable.is_observed_in(patients) for variable in model.variables):
                return model
        return None

    def predict_risk(self, patients: Patients) -> np.ndarray:
        if (model := self.select_model(patients)) is None:
            return np.full(len(patients), np.nan)
        return model.predict_risk(
            patients, self.signature.predict_risk(patients) if self.signature else 0
        )


def fit_clinical_models(
    training: Dataset, held_out: Sequence[Patients], signature: FittedModel
) -> list[FittedModel]:
    """`clinical` and `clinical_signature`, or nothing if training has no variable that varies."""
    varying = [
        column if is_continuous(column) else column.astype("category")
        for _, column in training.covariates.items()
        if column.nunique() > 1
    ]
    variables = [
        variable
        for variable in map(CovariateEncoder.fit, varying)
        if variable.is_observed_in(training)
    ]
    if not variables:
        return []
    observed_subsets = (
        [variable for variable in variables if variable.is_observed_in(dataset)]
        for dataset in [training, *held_out]
    )
    distinct = {
        tuple(variable.name for variable in subset): tuple(subset)
        for subset in observed_subsets
        if subset
    }
    subsets = sorted(distinct.values(), key=len, reverse=True)
    # In-sample risks are overfitted, and would shrink the clinical coefficients towards 0.
    risk = signature.training_risk if signature.prevalidated is None else signature.prevalidated
    clinical_only = ClinicalScore(
        tuple(_fit_clinical_cox(subset, training) for subset in subsets), None
    )
    combined = ClinicalScore(
        tuple(_fit_clinical_cox(subset, training, risk) for subset in subsets),
        signature.scorer,
        risk,
    )
    return [
        FittedModel.from_scorer("clinical", "Clinical variables", clinical_only, training),
        FittedModel.from_scorer(
            "clinical_signature",
            "Clinical variables and signature",
            combined,
            training,
            training_risk=combined.models[0].predict_risk(training, signature.training_risk),
            leaked_datasets=signature.leaked_datasets,
        ),
    ]


def match_training_risks(fitted: FittedModel, training: Dataset, patients: Patients) -> FittedModel:
    """`fitted`, with the training risks of the clinical model that scores `patients`, if any."""
    scorer = fitted.scorer
    if not isinstance(scorer, ClinicalScore) or not (model := scorer.select_model(patients)):
        return fitted
    return replace(
        fitted, training_risk=model.predict_risk(training, scorer.signature_training_risk)
    )


def _fit_clinical_cox(
    variables: tuple[CovariateEncoder, ...], training: Dataset, risk: np.ndarray | None = None
) -> ClinicalCox:
    """Fit a ridge Cox model on `variables`, and on `risk` if its coefficient is positive."""
    rows = training.outcome["time"].notna().to_numpy()
    rows = rows if risk is None else rows & ~np.isnan(risk)
    X = _build_design_matrix(variables, training)[rows]
    y = training.select_genes([]).take(rows).y
    strata = training.strata[rows]
    penalty = PRIOR_PRECISION / len(y)
    if risk is not None and (risk_std := risk[rows].std()) > 0:
        coefficients = fit_ridge(np.column_stack([X, risk[rows] / risk_std]), y, penalty, strata)
        if coefficients[-1] > 0:
            return ClinicalCox(
                variables, coefficients[:-1], coefficients[-1] / risk_std, risk[rows].mean()
            )
    return ClinicalCox(variables, fit_ridge(X, y, penalty, strata), 0.0, 0.0)


def _build_design_matrix(variables: Sequence[CovariateEncoder], patients: Patients) -> np.ndarray:
    return np.hstack([variable.encode_z_scores(patients) for variable in variables])


def _encode_column(column: pd.Series, classes: np.ndarray) -> np.ndarray:
    """Encode `column` as numbers, or as one indicator per class; NaN for other values."""
    if not len(classes):
        return pd.to_numeric(column.astype(object), errors="coerce").to_numpy(float)[:, None]
    indicators = _normalize_classes(column).to_numpy()[:, None] == classes.astype(object)
    return np.where(indicators.any(axis=1, keepdims=True), indicators, np.nan)


def _normalize_classes(column: pd.Series) -> pd.Series:
    """Convert values to case-folded text, so that `2` matches 2.0 and `Male` matches `male`."""
    # Not `normalize_text`: stored models record these classes, and it would turn `true` into `yes`.
    return format_categories(column, str.casefold)

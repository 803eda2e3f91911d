"""The coefficients of the clinical model that scores each cohort, and its omitted variables."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from rrsf.learners.clinical import ClinicalCox, ClinicalScore
from rrsf.learners.fitted import FittedModel
from rrsf.study.dataset import Dataset

COLUMNS = ["model", "cohort", "term", "contrast", "coefficient", "missing", "unscored", "left_out"]
SIGNATURE_TERM = "risk score"
Rows = Iterator[dict[str, Any]]


def build_coefficient_table(models: list[FittedModel], datasets: list[Dataset]) -> pd.DataFrame:
    """Return a row for each clinical model, dataset and term. `datasets[0]` is the training set."""
    rows = [
        {"model": model.name, "cohort": dataset.name} | row
        for model in models
        if isinstance(model.scorer, ClinicalScore)
        for dataset in datasets
        for row in _describe_model(model.scorer, dataset, datasets[0])
    ]
    return pd.DataFrame(rows, columns=COLUMNS)


def _describe_model(scorer: ClinicalScore, dataset: Dataset, training: Dataset) -> Rows:
    model = scorer.select_model(dataset)
    if model:
        yield from _describe_variables(model, dataset)
    if model and scorer.signature:
        if model.slope > 0:
            yield {"term": SIGNATURE_TERM, "contrast": "per unit", "coefficient": model.slope}
        else:
            yield {"term": SIGNATURE_TERM, "left_out": "no positive weight in training"}
    used_names = {variable.name for variable in model.variables} if model else set()
    for name in dict.fromkeys([*training.covariates, *dataset.covariates]):
        if name not in used_names:
            yield {"term": name, "left_out": _explain_omission(name, scorer, dataset, training)}


def _describe_variables(model: ClinicalCox, dataset: Dataset) -> Rows:
    """Yield coefficients converted from per z-score to per unit, or against the first level."""
    end_indices = np.cumsum([len(variable.std) for variable in model.variables])
    for variable, weights in zip(
        model.variables, np.split(model.coefficients, end_indices[:-1]), strict=True
    ):
        row = {
            "term": variable.name,
            "missing": dataset.covariates[variable.name].isna().sum(),
            "unscored": variable.find_unseen(dataset).sum(),
        }
        first, *others = weights / variable.std
        if not len(variable.classes):
            yield row | {"contrast": "per unit", "coefficient": first}
        for level, weight in zip(variable.classes[1:], others, strict=True):
            contrast = f"{level} against {variable.classes[0]}"
            yield row | {"contrast": contrast, "coefficient": weight - first}


def _explain_omission(name: str, scorer: ClinicalScore, dataset: Dataset, training: Dataset) -> str:
    if name not in training.covariates:
        return "not recorded in training"
    variable = next(
        (candidate for candidate in scorer.models[0].variables if candidate.name == name), None
    )
    if variable is None:
        is_constant = training.covariates[name].nunique() == 1
        return "constant in training" if is_constant else "mostly missing in training"
    if name not in dataset.covariates:
        return "not recorded"
    return "values that training lacks" if variable.find_unseen(dataset).any() else "mostly missing"

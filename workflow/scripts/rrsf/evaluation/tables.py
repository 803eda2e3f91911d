"""The result tables that every method has, from a study's models and datasets."""

from functools import partial

import numpy as np
import pandas as pd

from rrsf._utils.errors import InputError
from rrsf.evaluation.added_value import build_added_value_table
from rrsf.evaluation.characteristics import build_characteristics_table
from rrsf.evaluation.clinical_coefficients import build_coefficient_table
from rrsf.evaluation.horizons import (
    SurvivalFunction,
    build_auc_table,
    build_horizon_tables,
    calibrate_survival,
)
from rrsf.evaluation.multivariable import build_multivariable_table
from rrsf.evaluation.scores import HEAT_MAP_GENES, build_risk_table, score_models
from rrsf.evaluation.summary import Resampler, build_difference_table, build_summary_table
from rrsf.learners.fitted import FittedModel, LinearScore
from rrsf.study.dataset import Dataset


def evaluate_models(
    models: list[FittedModel],
    datasets: list[Dataset],
    featured: str,
    horizons: list[float],
    bootstraps: int,
    seed: int,
    predict_survival: SurvivalFunction | None = None,
) -> dict[str, pd.DataFrame]:
    """Return the result tables by name. `datasets[0]` is the training dataset.

    For a frozen model there is none, and `predict_survival` takes the place of its calibration.
    """
    training = datasets[0] if predict_survival is None else None
    predict_survival = predict_survival or partial(calibrate_survival, datasets[0])
    names = [model.name for model in models]
    if featured not in names:
        raise InputError(
            f"`featured` is {featured!r}, but the study's models are {', '.join(names)}."
        )
    scores = score_models(models, datasets)
    resampler = Resampler(bootstraps, seed)
    all_scores = [dataset_scores for model_scores in scores for dataset_scores in model_scores]
    reported_models = {featured, "signature"}
    genes = pd.concat(_build_gene_table(model, datasets[0]) for model in models)
    heat_map_genes = (
        genes[genes["model"].isin(reported_models)].groupby("model").head(HEAT_MAP_GENES)
    )
    return {
        "cohorts": pd.DataFrame(map(_describe_cohort, datasets)),
        "models": pd.DataFrame(map(_describe_model, models)),
        "model_genes": genes,
        "summary": build_summary_table(scores, resampler),
        "differences": build_difference_table(scores, resampler),
        "risks": pd.concat(map(build_risk_table, all_scores)),
        **build_horizon_tables(scores, training, horizons, resampler, predict_survival),
        "roc_auc": build_auc_table(
            [member for member in all_scores if member.model.name == "signature"],
            horizons,
            resampler,
        ),
        "characteristics": build_characteristics_table(datasets, seed),
        "multivariable": build_multivariable_table(
            [
                dataset_scores
                for dataset_scores in all_scores
                if dataset_scores.model.name in reported_models
            ]
        ),
        "added_value": build_added_value_table(
            [
                model_scores
                for model_scores in scores
                if model_scores[0].model.name in reported_models
            ],
            list(datasets[0].covariates),
        ),
        "clinical_coefficients": build_coefficient_table(models, datasets),
        "z_scores": pd.concat(
            _build_z_score_table(dataset, heat_map_genes["gene"]) for dataset in datasets
        ),
    }


def _describe_cohort(dataset: Dataset) -> dict[str, object]:
    return {
        "cohort": dataset.name,
        "role": dataset.role,
        "endpoint": dataset.endpoint,
        "patients": len(dataset),
        "events": int(dataset.outcome["event"].sum()),
        "independent": dataset.independent,
    }


def _describe_model(model: FittedModel) -> dict[str, object]:
    gene_count = len(model.scorer.genes)
    return {
        "model": model.name,
        "label": model.label,
        "n_genes": gene_count,
        "cutoff": model.cutoff,
    }


def _build_gene_table(model: FittedModel, training: Dataset) -> pd.DataFrame:
    """Return the model's genes; for a linear model, by descending absolute coefficient."""
    scorer = model.scorer
    genes = pd.Series(scorer.genes.astype(object))
    symbols = genes.map(training.genes["symbol"])  # NaN for a compared signature's other genes
    columns = {
        "model": model.name,
        "gene": genes,
        "symbol": symbols.where(symbols.notna(), genes),
        "coefficient": scorer.coefficients if isinstance(scorer, LinearScore) else np.nan,
    }
    return pd.DataFrame(columns).sort_values("coefficient", key=lambda c: -c.abs(), kind="stable")


def _build_z_score_table(dataset: Dataset, genes: pd.Series) -> pd.DataFrame:
    values = dataset.expression[genes.unique()].astype(float).round(4)
    index = pd.MultiIndex.from_product(
        [[dataset.name], *values.axes], names=["cohort", "sample", "gene"]
    )
    return pd.DataFrame({"z": values.to_numpy().ravel()}, index).reset_index()

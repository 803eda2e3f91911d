"""Accuracy and calibration at fixed times."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from rrsf.evaluation.discrimination import compute_discriminations
from rrsf.evaluation.scores import Scores
from rrsf.evaluation.summary import Resampler
from rrsf.learners.clinical import match_training_risks
from rrsf.model.calibration import calibrate_risks
from rrsf.study.dataset import Dataset
from rrsf.survival.curves import compute_survival_interval
from rrsf.survival.horizon import compute_brier_scores
from rrsf.survival.outcome import split_strata

MIN_PATIENTS_AT_RISK = 5
"""A horizon is truncated so that this many patients are followed beyond it."""
PATIENTS_PER_BIN = 30
MAX_BINS = 5
KEY_COLUMNS = ["model", "cohort", "independent", "horizon", "months"]
HORIZON_COLUMNS = [
    *(
        *KEY_COLUMNS,
        "cases",
        "controls",
        "uno_c",
        "uno_low",
        "uno_high",
        "auc",
        "auc_low",
        "auc_high",
    ),
    *("brier", "brier_null", "predicted", "observed"),
]
CALIBRATION_COLUMNS = [
    *KEY_COLUMNS,
    "bin",
    "patients",
    "predicted",
    "observed",
    "ci_low",
    "ci_high",
    "origin",
]
AUC_COLUMNS = [*KEY_COLUMNS[:-1], "cases", "controls", "auc", "auc_low", "auc_high"]
SurvivalFunction = Callable[[Scores, np.ndarray], np.ndarray]
"""Predicts survival at the given months, with shape (n_horizons, n_patients); NaN if it cannot."""


def build_horizon_tables(
    scores: list[list[Scores]],
    training: Dataset | None,
    horizons: list[float],
    resampler: Resampler,
    predict_survival: SurvivalFunction,
) -> dict[str, pd.DataFrame]:
    """Return the tables `horizons` and `calibration` for the held-out datasets."""
    held_out = [member for member in chain(*scores) if member.dataset.role != "train"]
    accuracy = []
    calibration = []
    datasets = {member.dataset.name: member.dataset for member in held_out}
    truncated = {
        name: truncate_horizons(np.array(horizons, float), dataset, training)
        for name, dataset in datasets.items()
    }
    held_out = [
        member
        for member in held_out
        if member.events and not np.isnan(truncated[member.dataset.name]).any()
    ]
    discriminations = compute_discriminations(
        held_out, lambda member: truncated[member.dataset.name], ["uno", "auc"], resampler
    )
    for dataset_scores in held_out:
        months = truncated[dataset_scores.dataset.name]
        survival = predict_survival(dataset_scores, months)
        for horizon, time, predicted in zip(horizons, months, survival, strict=True):
            key = dataset_scores.key | {
                "independent": dataset_scores.independent,
                "horizon": horizon,
                "months": time,
            }
            accuracy.append(
                key
                | discriminations[dataset_scores.model.name, dataset_scores.dataset.name, time]
                | _compute_prediction_error(dataset_scores, predicted, time)
            )
            for origin, rows in _split_origins(dataset_scores).items():
                bins = _compute_calibration_bins(
                    dataset_scores.y[rows], dataset_scores.risk[rows], predicted[rows], time
                )
                calibration += [key | {"origin": origin} | row for row in bins]
    return {
        "horizons": pd.DataFrame(accuracy, columns=HORIZON_COLUMNS),
        "calibration": pd.DataFrame(calibration, columns=CALIBRATION_COLUMNS),
    }


def build_auc_table(
    scores: list[Scores], horizons: list[float], resampler: Resampler
) -> pd.DataFrame:
    """Return the AUC at exactly `horizons`, wherever `MIN_PATIENTS_AT_RISK` are followed longer.

    It needs no baseline hazard, so the training patients' follow-up does not limit it.
    """

    def list_horizons(member: Scores) -> list[float]:
        return [
            horizon
            for horizon in sorted(set(horizons))
            if member.events and (member.y["time"] > horizon).sum() >= MIN_PATIENTS_AT_RISK
        ]

    discriminations = compute_discriminations(scores, list_horizons, ["auc"], resampler)
    rows = [
        member.key
        | {"independent": member.independent, "horizon": horizon}
        | discriminations[member.model.name, member.dataset.name, horizon]
        for member in scores
        for horizon in list_horizons(member)
    ]
    return pd.DataFrame(rows, columns=AUC_COLUMNS).dropna(subset="auc")


def truncate_horizons(
    horizons: np.ndarray, dataset: Dataset, training: Dataset | None
) -> np.ndarray:
    """Truncate `horizons` to the follow-up of `training` and of each cohort in `dataset`.

    Returns NaN if no cohort in `dataset` is large enough for `MIN_PATIENTS_AT_RISK`.
    """
    follow_ups = [times.dropna() for _, times in dataset.outcome["time"].groupby(dataset.strata)]
    # A smaller cohort would truncate the horizons of all others to less than its median follow-up.
    large_follow_ups = [times for times in follow_ups if len(times) >= 2 * MIN_PATIENTS_AT_RISK]
    limits = []
    for follow_up in large_follow_ups or follow_ups:
        times = np.sort(follow_up.to_numpy(float))
        usable_times = (
            times[times < times[-MIN_PATIENTS_AT_RISK]] if len(times) > MIN_PATIENTS_AT_RISK else []
        )
        if len(usable_times):
            limits.append(
                np.where(horizons < times[-MIN_PATIENTS_AT_RISK], horizons, usable_times[-1])
            )
    if not limits:
        return np.full(len(horizons), np.nan)
    if training is None:
        return np.min(limits, axis=0)
    last_times = training.outcome["time"].groupby(training.origin.to_numpy()).max()
    common_last_times = last_times[last_times.index.isin(dataset.origin)]
    return np.fmin(
        np.min(limits, axis=0),
        common_last_times.min() if len(common_last_times) else last_times.max(),
    )


def _split_origins(scores: Scores) -> dict[str, np.ndarray]:
    """Return the indices into `scores.y` of each cohort's patients, by cohort name."""
    origins = scores.dataset.origin.to_numpy()[scores.is_evaluable]
    return {origins[rows[0]]: rows for rows in split_strata(np.arange(len(origins)), scores.strata)}


def calibrate_survival(training: Dataset, scores: Scores, months: np.ndarray) -> np.ndarray:
    """Return survival probabilities of shape (n_horizons, n_patients).

    A patient from a training cohort gets that cohort's baseline hazard.
    """
    model = match_training_risks(scores.model, training, scores.dataset)
    survival = np.empty((len(months), len(scores.risk)))
    for origin, rows in _split_origins(scores).items():
        cohort = origin if (training.origin == origin).any() else None
        slope, hazards = calibrate_risks(model, training, months, cohort)
        ratios = np.exp(slope * (scores.risk[rows] - model.cutoff))
        survival[:, rows] = np.exp(-np.outer(hazards, ratios))
    return survival


def _compute_prediction_error(
    scores: Scores, predicted: np.ndarray, months: float
) -> dict[str, Any]:
    """Return Brier scores and mean survival. The null model predicts each cohort's Kaplan-Meier."""
    y = scores.y
    observed = np.empty(len(y))
    for rows in _split_origins(scores).values():
        observed[rows] = compute_survival_interval(y[rows], months)[0]
    brier, null = compute_brier_scores(y, np.stack([predicted, observed]), months, scores.strata)
    means = {"predicted": predicted.mean(), "observed": observed.mean()}
    return {"brier": brier, "brier_null": null} | means


def _compute_calibration_bins(
    y: np.ndarray, risk: np.ndarray, predicted: np.ndarray, months: float
) -> Iterator[dict[str, Any]]:
    """Yield a row for each quantile bin of `risk`, in ascending order. Ties are in one bin."""
    bin_count = np.clip(len(predicted) // PATIENTS_PER_BIN, 2, MAX_BINS)
    bins = np.searchsorted(np.quantile(risk, np.arange(1, bin_count) / bin_count), risk)
    for bin_number, code in enumerate(np.unique(bins), 1):
        observed, low, high = compute_survival_interval(y[is_member := bins == code], months)
        row = {
            "bin": bin_number,
            "patients": is_member.sum(),
            "predicted": predicted[is_member].mean(),
        }
        yield row | {"observed": observed, "ci_low": low, "ci_high": high}

"""A multivariable Cox model of the risk score and the clinical variables in each cohort.

These fits are for inference only and are never used for prediction.
"""

from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from rrsf._utils.frames import format_categories
from rrsf.evaluation.hazards import compute_hazard_ratio, fit_log_hazard_ratios
from rrsf.evaluation.scores import Scores
from rrsf.learners.clinical import is_continuous
from rrsf.survival.cox import compute_wald_p

COLUMNS = [
    *("model", "cohort", "independent", "form", "patients", "events", "term", "contrast"),
    *("clinical", "hazard_ratio", "hr_low", "hr_high", "p", "unadjusted", "left_out"),
]
MIN_LEVEL_COUNT = 5
EVENTS_PER_TERM = 5
MIN_COMPLETE_FRACTION = 0.7
Terms = dict[tuple[str, str], np.ndarray]
"""Columns of a Cox model, by variable and contrast."""


def build_multivariable_table(scores: list[Scores]) -> pd.DataFrame:
    """Fit two models per cohort: with the risk as a `score`, and as the high-risk `group`."""
    rows = []
    for dataset_scores in scores:
        if dataset_scores.events and np.ptp(dataset_scores.risk):
            risk_encodings = {
                "score": encode_risk_score(dataset_scores),
                "group": {("risk group", "high against low"): dataset_scores.high.astype(float)},
            }
            for risk_encoding, term in risk_encodings.items():
                key = dataset_scores.key | {
                    "independent": dataset_scores.independent,
                    "form": risk_encoding,
                }
                rows += [key | row for row in _fit_adjusted_model(term, dataset_scores)]
    return pd.DataFrame(rows, columns=COLUMNS)


def encode_risk_score(scores: Scores) -> Terms:
    return {("risk score", "per SD"): scores.risk / scores.risk.std(ddof=1)}


def select_terms(risk_terms: Terms, scores: Scores) -> tuple[Terms, dict[Hashable, str]]:
    """Add covariates to `risk_terms` in column order. Also return why each other is excluded."""
    terms = risk_terms
    excluded = {}
    for name, values in scores.dataset.covariates[scores.is_evaluable].items():
        if values.nunique() < 2:
            continue
        new_terms = encode_terms(str(name), values)
        reason = (
            _find_exclusion_reason(terms | new_terms, scores)
            if new_terms
            else "its levels are too rare"
        )
        if reason and values.dtype.kind == "f" and not is_continuous(values):
            # A numeric code whose levels are not separately estimable may enter as a linear trend.
            new_terms = {(str(name), "per unit"): values.to_numpy()}
            reason = _find_exclusion_reason(terms | new_terms, scores)
        if reason:
            excluded[name] = reason
        else:
            terms = terms | new_terms
    return terms, excluded


def _fit_adjusted_model(risk_terms: Terms, scores: Scores) -> Iterator[dict[str, Any]]:
    """Yield a row per term, and then one per excluded covariate."""
    terms, excluded = select_terms(risk_terms, scores)
    if len(terms) > 1:
        X, y, strata = _select_complete_cases(terms, scores)
        for term_index, (coef, se) in enumerate(fit_log_hazard_ratios(X, y, strata)):
            term, contrast = list(terms)[term_index]
            # Alone, a level's indicator would contrast it with all others, not with the reference.
            columns = [index for index, (variable, _) in enumerate(terms) if variable == term]
            variable_fit = fit_log_hazard_ratios(X[:, columns], y, strata)
            unadjusted = np.exp(variable_fit[columns.index(term_index), 0])
            row = {
                "patients": len(y),
                "events": y["event"].sum(),
                "term": term,
                "contrast": contrast,
            }
            test = {
                "clinical": term_index > 0,
                "p": compute_wald_p(coef / se),
                "unadjusted": unadjusted,
            }
            yield row | compute_hazard_ratio(coef, se) | test
    yield from (
        {"term": name, "clinical": True, "left_out": exclusion_reason}
        for name, exclusion_reason in excluded.items()
    )


def encode_terms(name: str, values: pd.Series) -> Terms:
    """Encode the variable `name` as Cox terms. A level below `MIN_LEVEL_COUNT` counts as missing.

    The first level in sorted order is the reference, so that contrasts agree across cohorts.
    """
    if is_continuous(values):
        return {(name, f"per SD of {values.std():.3g}"): (values / values.std()).to_numpy()}
    codes, names = pd.factorize(format_categories(values).to_numpy(), sort=True)
    frequent_codes = np.flatnonzero(np.bincount(codes[codes >= 0]) >= MIN_LEVEL_COUNT)
    is_frequent = np.isin(codes, frequent_codes)
    return {
        (name, f"{names[code]} against {names[frequent_codes[0]]}"): np.where(
            is_frequent, codes == code, np.nan
        )
        for code in frequent_codes[1:]
    }


def _find_exclusion_reason(terms: Terms, scores: Scores) -> str | None:
    X, y, strata = _select_complete_cases(terms, scores)
    if len(y) < MIN_COMPLETE_FRACTION * scores.is_evaluable.sum():
        return "too many missing values"
    if y["event"].sum() < EVENTS_PER_TERM * len(terms):
        return "too few events"
    return "no finite estimate" if np.isnan(fit_log_hazard_ratios(X, y, strata)).any() else None


def _select_complete_cases(
    terms: Terms, scores: Scores
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the design matrix, outcomes and strata of the complete cases."""
    X = np.column_stack(list(terms.values()))
    is_complete = ~np.isnan(X).any(axis=1)
    return X[is_complete], scores.y[is_complete], scores.strata[is_complete]

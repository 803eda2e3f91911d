"""The check of proportional hazards, for the signature alone and in the multivariable model."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from rrsf.evaluation.clinical_coefficients import SIGNATURE_TERM
from rrsf.evaluation.multivariable import encode_risk_score, select_terms
from rrsf.evaluation.scores import Scores
from rrsf.survival.multiplicity import adjust_holm
from rrsf.survival.proportional_hazards import ScoreTest, run_proportional_hazards_tests

MIN_EVENTS = 10
GLOBAL_TERM = "all terms"
COLUMNS = [
    *("cohort", "independent", "adjusted", "term", "clinical", "events"),
    *(*ScoreTest._fields, "p_holm"),
]


def build_proportional_hazards_table(scores: list[Scores]) -> pd.DataFrame:
    """Return the tests of each dataset that has `MIN_EVENTS` and a risk that varies.

    `p_holm` corrects two families over all datasets: the signature alone, and the single terms of
    the adjusted models.
    """
    rows = [
        {"cohort": dataset_scores.dataset.name, "independent": dataset_scores.independent} | row
        for dataset_scores in scores
        if dataset_scores.events >= MIN_EVENTS and np.ptp(dataset_scores.risk)
        for row in _test_dataset(dataset_scores)
    ]
    table = pd.DataFrame(rows, columns=COLUMNS)
    single_terms = table.dropna(subset="clinical")
    return table.assign(p_holm=single_terms.groupby("adjusted")["p"].transform(adjust_holm))


def _test_dataset(scores: Scores) -> Iterator[dict[str, Any]]:
    signature = {"term": SIGNATURE_TERM, "clinical": False}
    (test,) = run_proportional_hazards_tests(scores.risk[:, None], scores.y, [[0]], scores.strata)
    yield signature | {"adjusted": False, "events": scores.events} | test._asdict()
    if not (variables := _encode_adjusted_variables(scores)):
        return
    blocks = [scores.risk[:, None], *variables.values()]
    X = np.hstack(blocks)
    is_complete = ~np.isnan(X).any(axis=1)
    y = scores.y[is_complete]
    columns = np.arange(X.shape[1])
    groups = np.split(columns, np.cumsum([block.shape[1] for block in blocks])[:-1])
    tests = run_proportional_hazards_tests(
        X[is_complete], y, [list(group) for group in (*groups, columns)], scores.strata[is_complete]
    )
    clinical = [{"term": name, "clinical": True} for name in variables]
    terms: list[dict[str, Any]] = [signature, *clinical, {"term": GLOBAL_TERM}]
    for term, test in zip(terms, tests, strict=True):
        yield term | {"adjusted": True, "events": y["event"].sum()} | test._asdict()


def _encode_adjusted_variables(scores: Scores) -> dict[str, np.ndarray]:
    """Return, by variable, the columns of the model that the table `multivariable` reports."""
    risk_terms = encode_risk_score(scores)
    columns = defaultdict(list)
    for term, values in select_terms(risk_terms, scores)[0].items():
        if term not in risk_terms:
            columns[term[0]].append(values)
    return {name: np.column_stack(values) for name, values in columns.items()}

"""Two groups of patients on each endpoint, and the log-rank test between them."""

import numpy as np
import pandas as pd

from rrsf.evaluation.hazards import compute_hazard_ratio, fit_log_hazard_ratios
from rrsf.survival.logrank import run_logrank_test
from rrsf.survival.outcome import make_outcome
from rrsf.survival.permutation_tests import TrendTest, compute_logrank_scores, run_trend_test

KEY_COLUMNS = ["model", "cohort", "endpoint", "independent"]
PATIENT_COLUMNS = [*KEY_COLUMNS, "sample", "group", "time", "event", "origin"]
TEST_COLUMNS = [
    *(*KEY_COLUMNS, "patients", "events", "high", "one_group"),
    *("hazard_ratio", "hr_low", "hr_high", "logrank_p", *TrendTest._fields),
]


def build_group_table(
    endpoint: pd.DataFrame, is_high: np.ndarray, origin: pd.Series, key: tuple[str, str, str, bool]
) -> pd.DataFrame:
    """Return the patients with an observed outcome, grouped `high` or `low` by `is_high`.

    `key` holds the values of `KEY_COLUMNS`.
    """
    table = endpoint.assign(
        group=np.where(is_high, "high", "low"), **dict(zip(KEY_COLUMNS, key, strict=True))
    )
    table["origin"] = origin.to_numpy()
    return table.dropna(subset="time").reset_index(names="sample")[PATIENT_COLUMNS]


def compare_groups(blocks: list[pd.DataFrame]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Concatenate the tables from `build_group_table`, and run a stratified test for each key.

    Returns the patients and the tests. A key with only one group has no P-value.
    """
    blocks = [block for block in blocks if not block.empty]
    patients = pd.concat(blocks or [pd.DataFrame(columns=PATIENT_COLUMNS)])
    rows = []
    for key, key_patients in patients.groupby(KEY_COLUMNS, sort=False):
        y = make_outcome(key_patients["time"], key_patients["event"])
        is_high = (key_patients["group"] == "high").to_numpy()
        counts = len(y), y["event"].sum(), is_high.sum(), is_high.all() or not is_high.any()
        strata = key_patients["origin"].factorize()[0]
        ratio = compute_hazard_ratio(*fit_log_hazard_ratios(is_high[:, None], y, strata)[0])
        trend = run_trend_test(is_high, compute_logrank_scores(y, strata), strata)
        rows.append(
            (*key, *counts, *ratio.values(), run_logrank_test(y, is_high, strata).p, *trend)
        )
    return patients, pd.DataFrame(rows, columns=TEST_COLUMNS)

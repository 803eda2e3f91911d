"""A dataset of several cohorts, against frozen values from R's survival package."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given

from rrsf.evaluation.tables import evaluate_models
from rrsf.learners.clinical import fit_clinical_models
from rrsf.model.calibration import calibrate_risks
from rrsf.survival.bootstrap import Z, run_bootstrap
from rrsf.survival.curves import compute_survival_interval
from rrsf.survival.horizon import compute_aucs, compute_roc_curve
from rrsf.survival.outcome import make_outcome
from tests.evaluation.generated import build_dataset, build_model
from tests.simulate import seeds, simulate_outcomes, simulate_patients

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
ORACLES = Path(__file__).with_name("oracles")
EXPECTED = pd.read_table(ORACLES / "survival.tsv", index_col="statistic")["value"]
HORIZON = 8


@pytest.fixture(scope="module")
def training():
    table = pd.read_table(ORACLES / "patients.tsv")
    return build_dataset(
        "training",
        make_outcome(table["time"], table["event"]),
        table["risk"].to_numpy(),
        "train",
        table["cohort"].to_numpy(),
        age=table["age"].to_numpy(float),
        grade=table["grade"].to_numpy(float),
    )


@pytest.fixture(scope="module")
def tables(training):
    split = replace(training, name="test", role="test", independent=True)
    model = build_model(training, cutoff=0.0)
    tables = evaluate_models([model], [training, split], "signature", [HORIZON], 1000, 1)
    return {
        name: rows[rows["cohort"] == "test"] for name, rows in tables.items() if "cohort" in rows
    }


def test_summary_matches_r(tables):
    row = tables["summary"].iloc[0]
    columns = ["c_index", "logrank_p", "hazard_ratio", "hr_low", "hr_high"]
    assert list(row[columns]) == pytest.approx(list(EXPECTED[columns]), rel=1e-6)
    assert row["ci_high"] - row["ci_low"] == pytest.approx(2 * Z * EXPECTED["c_index_se"], rel=0.1)
    assert row[["median_low_risk", "median_high_risk"]].isna().all()
    assert tables["horizons"]["uno_c"].item() == pytest.approx(EXPECTED["uno_c"])


def test_multivariable_model_matches_r(tables):
    rows = tables["multivariable"].query("form == 'score'")
    assert list(rows["contrast"][2:]) == ["2 against 1", "3 against 1"]
    for column, pattern in (("hazard_ratio", r"adjusted_\d"), ("p", r"adjusted_p_\d")):
        np.testing.assert_allclose(rows[column], EXPECTED.filter(regex=pattern), rtol=1e-6)


def test_calibration_uses_the_baseline_of_each_cohort(training, tables):
    model = build_model(training, cutoff=0.0)
    for cohort in "abc":
        slope, (hazard,) = calibrate_risks(model, training, np.array([HORIZON]), cohort)
        assert (slope, hazard) == pytest.approx(list(EXPECTED[["slope", f"hazard_{cohort}"]]))
        bins = tables["calibration"].query("origin == @cohort")
        risk = model.training_risk[training.origin == cohort]
        expected = np.exp(-hazard * np.exp(slope * risk)).mean()
        assert np.average(bins["predicted"], weights=bins["patients"]) == pytest.approx(expected)


def test_baseline_hazard_differences_between_cohorts_do_not_inflate_accuracy():
    rng = np.random.default_rng(0)

    def simulate_pooled_dataset(name, role):
        shift = np.repeat([0.0, 2.0], 300)
        gene, age = shift + rng.normal(0, 0.5, (2, 600))
        origin = np.repeat(["a", "b"], 300)
        return build_dataset(name, simulate_outcomes(rng, shift - 1), gene, role, origin, age=age)

    datasets = [
        simulate_pooled_dataset("training", "train"),
        simulate_pooled_dataset("test", "test"),
    ]
    signature = build_model(datasets[0])
    models = [signature, *fit_clinical_models(datasets[0], datasets[1:], signature)]
    tables = evaluate_models(models, datasets, "signature", [0.4], 30, 1)
    # Without strata, either variable would predict the outcome through the cohort.
    np.testing.assert_allclose(tables["summary"]["c_index"], 0.5, atol=0.05)
    np.testing.assert_allclose(tables["horizons"][["auc", "uno_c"]], 0.5, atol=0.07)
    np.testing.assert_allclose(*tables["horizons"][["brier", "brier_null"]].T.to_numpy(), atol=0.01)
    assert tables["clinical_coefficients"]["coefficient"].abs().max() < 0.25
    assert tables["summary"]["logrank_p"].min() > 0.01 and tables["added_value"]["p"].item() > 0.01


def test_resamples_keep_the_size_of_each_stratum():
    strata = np.arange(30) % 3 // 2
    counts = run_bootstrap(np.transpose, 30, 50, np.random.default_rng(0), strata)
    assert (counts[strata == 1].sum(axis=0) == 10).all() and (counts.sum(axis=0) == 30).all()
    assert counts.std(axis=1).min() > 0.5


@given(seeds)
def test_stratified_auc_weights_cohorts_by_their_pairs(seed):
    X, y = simulate_patients(seed, n=90, distinct_times=20)
    risk = X[:, 0].round(1)
    strata = np.arange(90) % 3 // 2
    areas = []
    pair_counts = []
    for rows in (strata == 0, strata == 1):
        areas.append(compute_aucs(y[rows], risk[None, rows], 10)[0, 0])
        survival = compute_survival_interval(y[rows], 10)[0]
        pair_counts.append(rows.sum() ** 2 * survival * (1 - survival))
    expected = np.average(areas, weights=pair_counts)
    assert compute_aucs(y, risk[None], 10, strata=strata)[0, 0] == pytest.approx(expected)
    false_positive_rates, true_positive_rates = compute_roc_curve(y, risk, 10, strata)
    assert np.trapezoid(true_positive_rates, false_positive_rates) == pytest.approx(expected)

import numpy as np
import pandas as pd
import pytest

from rrsf.evaluation.added_value import build_added_value_table
from rrsf.evaluation.scores import score_models
from tests import oracles
from tests.evaluation.generated import build_dataset, build_model, simulate_dataset
from tests.simulate import simulate_outcomes

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
LOG_HAZARDS = {
    "unequal steps": lambda age, grade, sex: 1.5 * (grade == 3),
    "threshold": lambda age, grade, sex: 1.5 * (age > 65),
    "U shape": lambda age, grade, sex: (age - 60) ** 2 / 200,
    "interaction": lambda age, grade, sex: 2.0 * ((grade == 3) & (sex == "male")),
}


def evaluate_dataset(dataset, expected=()):
    return build_added_value_table(score_models([build_model(dataset)], [dataset]), expected).iloc[
        0
    ]


def simulate_redundant_score(rng, effect_shape, noise_std):
    covariates = {
        "age": rng.normal(60, 10, 400),
        "grade": rng.integers(1, 4, 400).astype(float),
        "sex": rng.choice(["female", "male"], 400),
    }
    log_hazard = LOG_HAZARDS[effect_shape](**covariates)
    gene = log_hazard + rng.normal(0, noise_std, 400)
    return build_dataset("b", simulate_outcomes(rng, log_hazard), gene, **covariates)


@pytest.mark.parametrize("effect_shape", LOG_HAZARDS)
def test_score_derived_from_covariates_has_no_added_value(effect_shape):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(
        evaluate_dataset(simulate_redundant_score(rng, effect_shape, 0.4)) for _ in range(25)
    )
    assert rows["hr_low"].notna().all() and (rows["hr_low"] > 1).sum() <= 3
    assert rows["hazard_ratio"].median() == pytest.approx(1, abs=0.1)
    noiseless_row = evaluate_dataset(simulate_redundant_score(rng, effect_shape, 0))
    assert noiseless_row["untested"] == "the score only restates the variables"


def test_independent_effect_matches_cox_hazard_ratio():
    dataset = simulate_dataset(np.random.default_rng(0), "b", 0.5, 2000)
    gene = dataset.expression["G"]
    fit = oracles.fit_cox(dataset.covariates.assign(gene=gene / gene.std()), dataset.y)
    expected = np.exp([fit.params[1], *fit.conf_int()[1]])
    row = evaluate_dataset(dataset)
    assert list(row[["hazard_ratio", "hr_low", "hr_high"]]) == pytest.approx(expected, rel=0.005)


def test_every_variable_is_adjusted_for_or_has_an_exclusion_reason():
    rng = np.random.default_rng(0)
    index = np.arange(80)
    dataset = build_dataset(
        "b",
        simulate_outcomes(rng, np.zeros(80), censoring=5),
        rng.normal(size=80),
        age=np.where(index < 8, np.nan, rng.normal(60, 10, 80)),
        stage=rng.choice(["I", "II", "III", "IV"], 80),
        grade=np.where(index % 2, np.nan, index % 3),
        site=(index % 20).astype(str),
        sex="female",
    )
    row = evaluate_dataset(dataset, ["age", "size"])
    assert row["events"] < 20 and row["patients"] == 72 and row["p"] > 0
    assert row["adjusted_for"] == "age, stage"
    assert row["left_out"] == (
        "grade (too many missing values); site (too few patients); sex (constant); "
        "size (not recorded)"
    )

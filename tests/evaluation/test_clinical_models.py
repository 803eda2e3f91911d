"""The coefficient table of the clinical models, and the calibration of each model type."""

from dataclasses import replace

import numpy as np
import pytest

from rrsf.evaluation.clinical_coefficients import build_coefficient_table
from rrsf.evaluation.tables import evaluate_models
from rrsf.learners.clinical import fit_clinical_models
from rrsf.model.calibration import calibrate_risks
from tests import oracles
from tests.evaluation.generated import build_dataset, build_model, simulate_dataset
from tests.simulate import simulate_outcomes

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def simulate_graded_dataset(seed, name, role="validation"):
    """Simulate a gene correlated with `grade`, with a mean far from 0 like a forest's risk."""
    rng = np.random.default_rng(seed)
    age = rng.normal(60, 10, 3000)
    grade = rng.integers(1, 4, 3000).astype(float)
    y = simulate_outcomes(rng, 0.04 * (age - 60) + 2 * (grade == 3) - 0.7)
    gene = 10 + (grade == 3) + rng.normal(0, 0.5, 3000)
    return build_dataset(name, y, gene, role, age=age, grade=grade)


@pytest.fixture(scope="module")
def training():
    return simulate_graded_dataset(0, "a", "train")


def test_coefficients_match_a_cox_model_and_omissions_have_reasons(training):
    validation = simulate_graded_dataset(1, "b")
    recoded = validation.covariates.assign(grade=validation.covariates["grade"] + 10, smoker=1.0)
    datasets = [training, validation, replace(validation, name="c", covariates=recoded)]
    signature = build_model(training, prevalidated=training.covariates["grade"].to_numpy() * 0)
    table = build_coefficient_table(
        fit_clinical_models(training, datasets[1:], signature), datasets
    )
    rows = table.query("model == 'clinical' and cohort == 'b'")
    age, grade = training.covariates.T.to_numpy()
    expected = oracles.fit_cox(np.column_stack([age, grade == 2, grade == 3]), training.y).params
    assert list(rows["contrast"]) == ["per unit", "2 against 1", "3 against 1"]
    assert list(rows["coefficient"]) == pytest.approx(expected, rel=0.01, abs=0.001)
    rows = table.query("model == 'clinical_signature' and cohort == 'c'").set_index("term")
    assert rows["left_out"].dropna().to_dict() == {
        "risk score": "no positive weight in training",
        "grade": "values that training lacks",
        "smoker": "not recorded in training",
    }


def test_signature_with_zero_weight_has_no_p_value():
    rng = np.random.default_rng(0)
    datasets = [
        simulate_dataset(rng, "a", -1, role="train"),
        *(simulate_dataset(rng, name, 0) for name in "bc"),
    ]
    signature = build_model(datasets[0])
    models = [signature, *fit_clinical_models(datasets[0], datasets[1:], signature)]
    rows = evaluate_models(models, datasets, "signature", [1], 20, 1)["differences"]
    rows = rows.query("model == 'clinical_signature' and reference == 'clinical'")
    assert list(rows["difference"]) == [0, 0, 0] and rows["p"].isna().all()


def test_cohort_with_fewer_variables_is_calibrated_by_the_reduced_model(training):
    cohort = simulate_graded_dataset(1, "b")
    datasets = [training, replace(cohort, covariates=cohort.covariates[["age"]])]
    signature = build_model(training)
    models = [signature, *fit_clinical_models(training, datasets[1:], signature)]
    rows = evaluate_models(models, datasets, "signature", [0.7], 20, 1)["horizons"]
    np.testing.assert_allclose(rows["predicted"], rows["observed"], atol=0.025)


def test_calibration_keeps_shrinkage_unless_risks_are_prevalidated():
    training = simulate_dataset(np.random.default_rng(0), "a", 0.9, 400, role="train")
    cox_coefficient = oracles.fit_cox(training.expression, training.y).params[0]

    def get_slope(model):
        return calibrate_risks(model, training, np.array([1.0]))[0]

    shrunk = build_model(training, 0.3)
    assert get_slope(shrunk) == 1
    assert get_slope(replace(shrunk, prevalidated=shrunk.training_risk)) == pytest.approx(
        cox_coefficient / 0.3
    )
    assert get_slope(build_model(training, 20)) == pytest.approx(cox_coefficient / 20)


def test_a_patient_in_a_class_that_training_lacks_is_not_scored(training):
    cohort = simulate_graded_dataset(1, "b")
    index = np.arange(3000)
    grade = cohort.covariates["grade"].mask(index < 50, 4.0).mask(index < 20)
    datasets = [training, replace(cohort, covariates=cohort.covariates.assign(grade=grade))]
    models = fit_clinical_models(training, datasets[1:], build_model(training))
    for model in models:
        assert list(np.flatnonzero(np.isnan(model.predict_risk(datasets[1])))) == list(
            range(20, 50)
        )
    rows = build_coefficient_table(models, datasets).query("cohort == 'b' and term == 'grade'")
    assert rows[["missing", "unscored"]].drop_duplicates().to_numpy().tolist() == [[20, 30]]


@pytest.mark.parametrize("seed", range(6))
def test_patients_with_equal_covariates_have_exactly_equal_risks(seed):
    rng = np.random.default_rng(seed)
    size = 101 + seed
    covariates = {name: rng.integers(4, size=size).astype(float) for name in ("stage", "grade")}
    y = simulate_outcomes(rng, 0.3 * covariates["stage"])
    dataset = build_dataset("a", y, rng.normal(size=size), "train", **covariates)
    clinical, _ = fit_clinical_models(dataset, [], build_model(dataset))
    risks = clinical.scorer.predict_risk(dataset)
    assert len(np.unique(risks)) == len(dataset.covariates.drop_duplicates())

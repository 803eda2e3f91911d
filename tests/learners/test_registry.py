from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sksurv.linear_model import CoxPHSurvivalAnalysis

from rrsf.learners.clinical import PRIOR_PRECISION, fit_clinical_models
from rrsf.learners.fitted import FittedModel, LinearScore
from rrsf.learners.registry import LEARNERS, fit_learner, fit_signed_sum
from rrsf.methods.rrsf.screen import screen_genes
from rrsf.survival.concordance import concordance_index
from tests import simulated_cohorts


@pytest.fixture(scope="module")
def study():
    training, (validation,), _ = simulated_cohorts.simulate_study(n=200)
    scorer = LinearScore.from_coefficients(
        simulated_cohorts.get_causal_genes(40), [0.5] * simulated_cohorts.N_CAUSAL
    )
    return training, validation, FittedModel.from_scorer("signature", "", scorer, training)


def replace_covariates(dataset, **columns):
    return replace(dataset, covariates=pd.DataFrame(columns, dataset.expression.index))


def predict_reference_risks(X, y, new):
    """The risks of scikit-survival's ridge model on z-scores."""
    X, new = (np.nan_to_num((x - np.nanmean(X, 0)) / np.nanstd(X, 0)) for x in (X, new))
    return CoxPHSurvivalAnalysis(alpha=PRIOR_PRECISION, ties="efron").fit(X, y).predict(new)


def test_each_dataset_is_scored_on_the_variables_in_common_with_training(study):
    training, full, signature = study
    age_only = replace_covariates(full, age=full.covariates["age"], sex=np.nan, smoker=1.0)
    neither = replace_covariates(full, smoker=1.0)
    clinical_only, combined = fit_clinical_models(training, [full, age_only, neither], signature)

    def encode_covariates(dataset):
        return pd.get_dummies(dataset.covariates, dtype=float).to_numpy()

    expected = predict_reference_risks(
        encode_covariates(training), training.y, encode_covariates(full)
    )
    np.testing.assert_allclose(clinical_only.predict_risk(full), expected, atol=1e-4)
    expected = predict_reference_risks(
        encode_covariates(training)[:, :1], training.y, encode_covariates(full)[:, :1]
    )
    np.testing.assert_allclose(clinical_only.predict_risk(age_only), expected, atol=1e-4)
    assert np.isnan([clinical_only.predict_risk(neither), combined.predict_risk(neither)]).all()


def test_a_missing_value_is_imputed_with_the_mean(study):
    training, validation, signature = study
    grade = np.resize(["1", "2", "High", None], 200)
    training = replace_covariates(training, grade=pd.Categorical(grade))
    validation = replace_covariates(
        validation, grade=np.resize(np.array([1.0, 2.0, "HIGH", None], object), 200)
    )
    clinical_only, _ = fit_clinical_models(training, [validation], signature)
    np.testing.assert_allclose(clinical_only.predict_risk(validation), clinical_only.training_risk)
    assert clinical_only.training_risk[3] == 0
    assert len(set(clinical_only.training_risk)) == 4


@pytest.mark.parametrize("validation_grades", [["G1", "G2"], [np.nan, np.nan, 1.0]])
def test_a_differently_coded_or_mostly_missing_variable_is_unused(study, validation_grades):
    training, validation, signature = study
    training = replace_covariates(training, grade=np.resize([1.0, 2.0], 200))
    validation = replace_covariates(validation, grade=np.resize(validation_grades, 200))
    assert np.isnan(
        fit_clinical_models(training, [validation], signature)[0].predict_risk(validation)
    ).all()


@pytest.mark.parametrize("columns", [{}, {"stage": "II"}, {"age": np.nan}])
def test_there_is_no_model_without_a_variable_that_varies(study, columns):
    training, validation, signature = study
    assert (
        fit_clinical_models(replace_covariates(training, **columns), [validation], signature) == []
    )


def test_the_signature_enters_by_its_prevalidated_risks_and_is_never_flipped(study):
    training, validation, signature = study
    clinical_only, combined = fit_clinical_models(training, [validation], signature)
    concordances = [
        concordance_index(validation.y, model.predict_risk(validation))
        for model in (clinical_only, combined)
    ]
    assert concordances[1] > concordances[0] + 0.1
    inverted = replace(signature, prevalidated=-signature.training_risk)
    _, combined = fit_clinical_models(training, [validation], inverted)
    np.testing.assert_array_equal(
        combined.predict_risk(validation), clinical_only.predict_risk(validation)
    )


def test_held_out_outcomes_are_never_read(study):
    training, validation, signature = study
    without_outcomes = replace(validation, outcome=None, endpoints=None)
    models, blinded_models = (
        fit_clinical_models(training, [dataset], signature)
        for dataset in (validation, without_outcomes)
    )
    np.testing.assert_array_equal(
        models[1].predict_risk(validation), blinded_models[1].predict_risk(validation)
    )


@pytest.mark.parametrize("name", LEARNERS)
def test_learners_skip_patients_without_an_outcome_and_still_score_them(study, name):
    training, validation, _ = study
    is_observed = np.arange(200) >= 20
    incomplete = replace(
        training, outcome=training.outcome[is_observed].reindex(training.outcome.index)
    )
    model = fit_learner(name, incomplete, seed=1)
    expected = fit_learner(name, training.take(is_observed), seed=1).predict_risk(validation)
    np.testing.assert_array_equal(model.predict_risk(validation), expected)
    assert np.isfinite(model.training_risk).sum() == 200


def test_a_signed_sum_adds_harmful_genes_and_subtracts_protective_ones(study):
    training, *_ = study
    harmful, protective = simulated_cohorts.get_causal_genes(40)[:2]
    z = training.expression
    flipped = replace(training, expression=z.assign(**{protective: -z[protective]}))
    model = fit_signed_sum("sum", "", screen_genes(flipped).loc[[harmful, protective]], flipped)
    np.testing.assert_allclose(model.training_risk, z[harmful] + z[protective])

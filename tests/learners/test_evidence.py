from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import combine_pvalues, norm

from rrsf._utils.seeds import create_rng
from rrsf.learners.evidence import (
    RIDGE_PENALTY,
    TrainingData,
    combine_evidence,
    compute_prior_scores,
)
from rrsf.learners.folds import split_folds
from rrsf.learners.prior import Prior
from rrsf.learners.signature import (
    N_FOLDS,
    explain_signatures,
    fit_signature,
    fit_unscaled_signatures,
)
from rrsf.survival.concordance import concordance_index
from rrsf.survival.cox import cox_screen
from tests.learners.factor_datasets import build_dataset, simulate_factor_dataset, simulate_prior


def compute_mean_gain(mean_z, n_patients):
    """The gain in the C-index of new patients from a prior, averaged over training cohorts."""
    new = simulate_factor_dataset(0, 600)
    gains = []
    for seed in range(1, 7):
        training = simulate_factor_dataset(seed, n_patients)
        with_prior, without_prior = (
            concordance_index(new.y, fit_signature(training, 10, 1, prior).scorer.predict_risk(new))
            for prior in (simulate_prior(100 + seed, mean_z), None)
        )
        gains.append(with_prior - without_prior)
    return np.mean(gains)


def test_an_informative_prior_improves_a_small_cohorts_signature():
    assert compute_mean_gain(mean_z=3, n_patients=40) > 0.02


@pytest.mark.parametrize("mean_z", [0, -3])
def test_an_uninformative_or_inverted_prior_costs_little(mean_z):
    assert compute_mean_gain(mean_z, n_patients=150) > -0.015


def test_the_prior_weight_follows_its_agreement_with_the_training_outcomes():
    training = simulate_factor_dataset(1, 300)
    weights = [
        combine_evidence(training, simulate_prior(2, mean_z))["prior_weight"].iloc[0]
        for mean_z in (3, -3)
    ]
    assert weights == [1, 0]


def test_unscaled_signatures_differ_from_the_full_fits_by_a_positive_factor():
    training = simulate_factor_dataset(1, 80)
    prior = simulate_prior(2)
    unscaled = fit_unscaled_signatures(training, 10, prior)
    for model, model_prior in zip(unscaled, [prior, None], strict=True):
        expected = fit_signature(training, 10, 1, model_prior).scorer
        assert list(model.scorer.genes) == list(expected.genes)
        ratios = model.scorer.coefficients / expected.coefficients
        np.testing.assert_allclose(ratios, abs(ratios[0]))


def test_the_dual_solution_equals_ridge_regression_over_genes():
    data = TrainingData.from_dataset(
        simulate_factor_dataset(1, 60, n_genes=80), simulate_prior(2, n_genes=80)
    )
    rows = np.arange(10, 60)
    (evidence,) = data.compute_evidence([rows])
    assert evidence.prior_weight > 0
    scale = ((data.X * data.reliability) ** 2).sum() / len(data.X)
    gram = data.X[rows].T @ data.X[rows] * data.reliability**2 / scale
    expected = np.linalg.solve(
        gram + RIDGE_PENALTY * np.eye(80), evidence.training + evidence.prior
    )
    np.testing.assert_allclose(evidence.coefficients, expected, atol=1e-9)


def test_a_folds_outcomes_do_not_affect_its_prevalidated_risks_beyond_the_slope():
    training = simulate_factor_dataset(1, 80, effect=0.1)
    prior = simulate_prior(2)
    assert 0 < combine_evidence(training, prior)["prior_weight"].iloc[0] < 1
    folds = split_folds(training.y["event"].astype(int), N_FOLDS, create_rng(1, "signature"))
    _, test_rows = next(folds)
    outcome = training.outcome.copy()
    outcome.loc[test_rows, "time"] = outcome["time"].max() - outcome["time"][test_rows]
    before, after = (
        fit_signature(dataset, 10, 1, prior).prevalidated
        for dataset in (training, replace(training, outcome=outcome))
    )
    ratios = after / before
    np.testing.assert_allclose(ratios[test_rows], ratios[test_rows[0]])
    assert not np.allclose(ratios, ratios[test_rows[0]])


def test_combined_z_is_stouffers_weighted_z():
    training = simulate_factor_dataset(1, 200)
    table = combine_evidence(training, simulate_prior(2))
    wald_z = cox_screen(training.expression, training.y)["z"]
    np.testing.assert_allclose(table["training_z"], wald_z, rtol=0.05, atol=0.02)
    row = table.iloc[100]
    weights = np.sqrt([training.y["event"].sum(), row["prior_events"]])
    p_values = norm.sf([row["training_z"], row["prior_z"]])
    expected = combine_pvalues(p_values, "stouffer", weights).statistic
    assert row["combined_z"] == pytest.approx(expected)


def test_the_explanation_credits_a_gene_that_the_prior_lacks_to_the_patients():
    training = simulate_factor_dataset(1, 200)
    prior = simulate_prior(2)
    signature = fit_signature(training, 10, 1, prior)
    gene = signature.scorer.genes[0]
    incomplete = replace(prior, z_scores=prior.z_scores.drop(gene))
    table = explain_signatures([signature], training, incomplete)[0].set_index("gene")
    assert table.index.tolist() == signature.scorer.genes.tolist()
    assert table.loc[gene, "prior_fraction"] == 0
    assert table.loc[gene, "combined_z"] == pytest.approx(table.loc[gene, "training_z"])
    assert table["prior_fraction"].drop(gene).between(0.1, 0.9).all()


def test_prior_scores_ignore_a_columns_shift_and_scale_and_the_order_of_genes():
    training = simulate_factor_dataset(1, 30)
    prior = simulate_prior(2)
    transformed = replace(prior, z_scores=(prior.z_scores * [1, 5, 2] + [3, 0, -1])[::-1])
    scores = compute_prior_scores(training, prior)
    pd.testing.assert_series_equal(compute_prior_scores(training, transformed), scores)
    correlations = prior.z_scores.corrwith(scores)
    assert correlations["target"] > 2 * correlations["second"] > 0


def test_a_list_of_harmful_genes_keeps_its_prior_scores():
    training = simulate_factor_dataset(1, 30)
    prior = simulate_prior(2)
    harmful = training.genes.index[:40:2]
    scores = compute_prior_scores(training.select_genes(harmful), prior)
    np.testing.assert_array_equal(scores, compute_prior_scores(training, prior)[harmful])
    assert scores.mean() > 1


@pytest.mark.parametrize(
    "z_scores",
    [pd.DataFrame(index=["G000"]), pd.DataFrame({"a": [1.0, 2.0]}, ["absent", "other"])],
    ids=["no column", "no shared gene"],
)
def test_a_prior_without_information_changes_nothing(z_scores):
    training = simulate_factor_dataset(1, 50)
    with_prior = fit_signature(training, 10, 1, Prior(z_scores, ()))
    np.testing.assert_array_equal(
        with_prior.prevalidated, fit_signature(training, 10, 1).prevalidated
    )


def test_a_constant_gene_is_not_chosen_for_its_prior_evidence():
    training = simulate_factor_dataset(1, 50)
    values = training.to_log_values().to_numpy(copy=True)
    values[:, 0] = 5
    prior = simulate_prior(2)
    prior.z_scores.iloc[0] = 50
    assert "G000" not in fit_signature(build_dataset(values, training.y), 10, 1, prior).scorer.genes


def test_a_gene_that_one_cohort_lacks_has_the_other_cohorts_evidence():
    complete = simulate_factor_dataset(1, 300)
    values = complete.to_log_values().to_numpy(copy=True)
    values[1::2, :40] = np.nan
    training = build_dataset(values, complete.y, cohorts="ab")
    table = combine_evidence(training, Prior(pd.DataFrame(), ()))
    alone = combine_evidence(training.take(np.arange(0, 300, 2)), Prior(pd.DataFrame(), ()))
    np.testing.assert_allclose(table["combined_z"][:40], alone["combined_z"][:40])
    assert (fit_signature(training, 10, 1).scorer.genes < "G040").mean() > 0.5

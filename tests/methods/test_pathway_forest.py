from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score
from sksurv.metrics import concordance_index_censored

from rrsf import ReweightedSurvivalForest, concordance_index
from rrsf._utils.errors import InputError
from rrsf._utils.threads import use_threads
from rrsf.config.preparation import PreparationConfig
from rrsf.methods.meta_analysis.screen import compute_logrank_z
from rrsf.methods.pathway_forest.config import PathwayForestStudy
from rrsf.methods.pathway_forest.evaluation import compare_splits, compute_split_errors
from rrsf.methods.pathway_forest.importance import BootstrapForests, rank_predictors
from rrsf.methods.pathway_forest.models import (
    PathwayForestParams,
    fit_compared_models,
    fit_pathway_signature,
    fit_predictors,
    select_reported_models,
)
from rrsf.methods.pathway_forest.pseudo_pathways import cluster_by_gap, group_genes
from rrsf.model.model import Model
from rrsf.model.scorers.pathway import PathwayScore
from rrsf.model.scorers.supergenes import Supergenes
from rrsf.study.prepare import prepare_study
from tests import simulated_cohorts
from tests.simulate import simulate_outcomes

FOREST_PARAMS = PathwayForestParams(trees=80, nsplit=10, min_events_leaf=3, seed=1)
GENES = simulated_cohorts.make_gene_names(120)
GENE_SETS = {f"set {k:02}": frozenset(GENES[10 * k : 10 * k + 10]) for k in range(10)}
CAUSAL_GENES = list(GENES[30:34])


def simulate_pathway_cohort(effect=1.2):
    """Four genes of `set 03` load on a latent factor whose log hazard ratio is `effect`."""
    cohort = simulated_cohorts.simulate_cohort("a", n=240, n_genes=len(GENES))
    rng = np.random.default_rng(0)
    factor = rng.normal(size=240)
    expression = cohort.expression.copy()
    expression[CAUSAL_GENES] += 2 * np.outer(factor, [1, -1, 1, 1])
    y = simulate_outcomes(rng, effect * factor + 0.1 * (cohort.covariates["age"].to_numpy() - 60))
    outcome = pd.DataFrame({"time": 40 * y["time"], "event": 1.0 * y["event"]}, expression.index)
    return replace(cohort, expression=expression, endpoints={"os": outcome})


def prepare_split(cohort):
    training, (test,), _ = prepare_study(
        [cohort], PreparationConfig(train=["a"], test_fraction=1 / 3)
    )
    return training, test, group_genes(training.expression, GENE_SETS, 3, 500, 3, seed=1)[0]


@pytest.fixture(scope="module")
def study():
    return prepare_split(simulate_pathway_cohort())


@pytest.fixture(scope="module")
def models(study):
    return fit_compared_models(study[0], study[2], FOREST_PARAMS, folds=5)


@pytest.mark.parametrize("k", [1, 3, 5])
def test_the_gap_statistic_recovers_simulated_clusters(k):
    rng = np.random.default_rng(k)
    expected_labels = np.arange(150) % k
    points = 12 * np.eye(8)[expected_labels] + rng.normal(size=(150, 8))
    labels, gaps = cluster_by_gap(points, 8, rng)
    assert gaps.loc[gaps["chosen"], "clusters"].item() == k
    assert adjusted_rand_score(expected_labels, labels) == 1


def test_the_gap_of_a_normal_sample_matches_its_analytic_value():
    points = np.random.default_rng(0).normal(size=(4000, 1))
    gaps = cluster_by_gap(points, 1, np.random.default_rng(1))[1]
    uniform_variance = np.ptp(points) ** 2 / 12
    assert gaps["gap"].item() == pytest.approx(np.log(uniform_variance / points.var()), abs=0.02)


def test_every_gene_that_varies_is_in_a_set_or_in_one_cluster(study):
    expression = study[0].expression.assign(G000=0.0)
    sets = GENE_SETS | {
        "set 01 copy": GENE_SETS["set 01"],
        "too small": set(GENES[-2:]),
        "too large": set(GENES),
    }
    pathways, _ = group_genes(expression, sets, 3, 50, 3, seed=1)
    assert list(pathways.annotated) == list(GENE_SETS)
    assert pathways.annotated["set 00"] == list(GENES[1:10])
    assert sorted(np.concatenate(list(pathways.clusters.values()))) == list(GENES[100:])
    assert group_genes(expression.iloc[:, :100], GENE_SETS, 3, 50, 3, seed=1)[0].clusters == {}
    assert sum(map(len, group_genes(expression, {}, 3, 50, 2, seed=1)[0].all_sets.values())) == 119
    with pytest.raises(InputError, match="min_set_size"):
        group_genes(expression, GENE_SETS, 11, 50, 3, seed=1)


@pytest.mark.parametrize("screen", [True, False])
def test_a_supergene_is_the_training_component_of_its_best_genes(study, screen):
    training, test, pathways = study
    supergenes = Supergenes.fit(training, pathways.annotated, screen)
    for genes, values in zip(
        pathways.annotated.values(), supergenes.compute_values(test).T, strict=True
    ):
        X = training.expression[genes].to_numpy()
        X_test = test.expression[genes].to_numpy()
        ranked = np.argsort(-np.abs(compute_logrank_z(X, training.y)))
        candidates = []
        for size in (2, 3, 5, 8, 10) if screen else (10,):
            pca = PCA(1, whiten=True).fit(X[:, ranked[:size]])
            z = compute_logrank_z(pca.transform(X[:, ranked[:size]]), training.y)[0]
            candidates.append((abs(z), np.sign(z) * pca.transform(X_test[:, ranked[:size]])[:, 0]))
        np.testing.assert_allclose(
            values, max(candidates, key=lambda candidate: candidate[0])[1], atol=1e-9
        )


def test_importance_ranks_the_causal_set_and_variable_first(study):
    tables = rank_predictors(study[0], study[2], FOREST_PARAMS, 30, 4)
    top = tables["pathway_importance"].iloc[:2]
    assert top[["predictor", "kind"]].to_numpy().tolist() == [
        ["set 03", "set"],
        ["age", "clinical"],
    ]
    assert set(tables["pathway_importance"].query("adjusted_p <= 0.05")["predictor"]) == {
        "set 03",
        "age",
    }
    assert top["set_size"].iloc[0] == 10
    assert set(top["genes"].iloc[0].split(", ")[:2]) < set(CAUSAL_GENES)
    assert len(tables["pathway_interactions"]) == 6
    with use_threads(3):
        threaded_tables = rank_predictors(study[0], study[2], FOREST_PARAMS, 30, 4)
    for name, table in threaded_tables.items():
        pd.testing.assert_frame_equal(table, tables[name], check_exact=True)


def test_standardised_importance_is_the_bootstrap_mean_over_its_std():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 5))
    y = simulate_outcomes(rng, X[:, 0] + 0.5 * X[:, 1])
    forests = BootstrapForests(X, y, replace(FOREST_PARAMS, trees=400), samples=6)
    samples = [forests.sample_patients(replicate) for replicate in range(1, 7)]
    assert np.mean([len(rows) for rows in samples]) == pytest.approx(0.632 * 200, rel=0.05)
    reference = ReweightedSurvivalForest(400, nsplit=10)
    importances = pd.DataFrame(
        reference.fit(X[rows], y[rows]).permutation_importance() for rows in samples
    )
    table = forests.compute_importance()
    np.testing.assert_allclose(table["mean"], importances.mean(), atol=0.005)
    np.testing.assert_allclose(table["sd"], importances.std(), atol=0.005)
    np.testing.assert_allclose(table["standardised"], table["mean"] / table["sd"])


def test_a_simulated_interaction_ranks_first():
    rng = np.random.default_rng(1)
    X = rng.normal(size=(400, 6))
    y = simulate_outcomes(rng, 2.5 * ((X[:, 1] > 0) ^ (X[:, 4] > 0)))
    pairs = BootstrapForests(X, y, FOREST_PARAMS, samples=8).compute_interactions(np.arange(6))
    best = pairs.loc[pairs["standardised"].abs().idxmax()]
    assert (best["first"], best["second"]) == (1, 4)


def test_every_model_predicts_and_its_error_is_one_minus_harrells_c(study, models):
    test = study[1]
    errors = compute_split_errors(models, [test]).set_index("model")["error"]
    assert len(errors) == 11
    assert errors.max() < 0.35
    assert errors["no_clinical"] > errors["forest_pathways"]
    for model in models:
        c_index = concordance_index_censored(
            test.y["event"], test.y["time"], model.predict_risk(test)
        )[0]
        assert errors[model.name] == pytest.approx(1 - c_index)


def test_each_ablation_removes_only_one_component(study, models):
    predictors = {model.name: model.scorer.predictors for model in models}
    all_predictors = set(predictors["forest_pathways"].names)
    assert all_predictors - set(predictors["no_clusters"].names) == set(study[2].clusters)
    assert all_predictors - set(predictors["no_clinical"].names) == {"age", "sex: male"}
    assert set(predictors["no_screening"].names) == all_predictors
    assert sorted(predictors["no_screening"].supergenes.genes) == list(GENES)
    assert set(predictors["no_screening"].supergenes.genes[:4]) == set(CAUSAL_GENES)


def test_a_linear_model_reads_only_supergenes_with_nonzero_coefficients(study):
    training, test, pathways = study
    predictors = fit_predictors(training, pathways)
    coefficients = np.isin(predictors.names, ["set 03", "age"]) * 0.5
    scorer = PathwayScore.from_coefficients(predictors, coefficients)
    assert set(scorer.genes) <= GENE_SETS["set 03"]
    np.testing.assert_allclose(
        scorer.predict_risk(test), predictors.compute_values(test) @ coefficients
    )
    without = replace(test, covariates=test.covariates[[]])
    np.testing.assert_allclose(
        scorer.predict_risk(without), 0.5 * predictors.compute_values(test)[:, 3]
    )
    assert not PathwayScore.from_coefficients(predictors, 0 * coefficients).predict_risk(test).any()


def test_splits_are_averaged_and_compared_in_pairs():
    key_columns = {
        "model": ["forest_pathways", "other"],
        "label": "",
        "cohort": "a",
        "role": "test",
    }
    errors = ([0.2, 0.3], [0.4, 0.35], [0.3, 0.55])
    means = compare_splits(
        [pd.DataFrame(key_columns).assign(independent=True, error=e) for e in errors]
    )
    other = means["pathway_errors"].iloc[1][["splits", "error", "sd", "excess", "beaten"]]
    assert list(other) == pytest.approx([3, 0.4, np.std([0.3, 0.35, 0.55], ddof=1), 0.1, 2])


def test_the_stored_signature_needs_no_clinical_variable(study, tmp_path):
    training, test, pathways = study
    signature = fit_pathway_signature(training, pathways, FOREST_PARAMS)
    Model.from_fitted(signature, training, "pathway_forest", [12]).save(tmp_path / "model.npz")
    scorer = Model.load(tmp_path).scorer
    expression_only = replace(test, covariates=test.covariates[[]]).select_genes(scorer.genes)
    np.testing.assert_array_equal(
        scorer.predict_risk(expression_only), signature.predict_risk(test)
    )
    assert concordance_index(training.y, signature.prevalidated) > 0.65
    assert signature.prevalidated.mean() == pytest.approx(signature.cutoff, rel=0.15)


def test_prevalidation_removes_the_optimism_of_noise_supergenes():
    training, _, _ = prepare_study(
        [simulated_cohorts.simulate_cohort("a", n=150, n_genes=800, effect=0)],
        PreparationConfig(["a"]),
    )
    sets = {str(k): set(genes) for k, genes in enumerate(np.split(training.genes.index.values, 40))}
    pathways = group_genes(training.expression, sets, 3, 500, 1, seed=1)[0]
    signature = fit_pathway_signature(training, pathways, FOREST_PARAMS)
    assert concordance_index(training.y, signature.training_risk) > 0.68
    assert concordance_index(training.y, signature.prevalidated) < 0.58
    compared = [replace(signature, name=name) for name in ("forest_pathways", "forest_genes")]
    on_pathways, _ = select_reported_models(compared, training, pathways, FOREST_PARAMS)
    assert not np.array_equal(on_pathways.prevalidated, signature.prevalidated)
    assert concordance_index(training.y, on_pathways.prevalidated) < 0.6
    ranking = rank_predictors(training, pathways, replace(FOREST_PARAMS, trees=30), 2, 2)[
        "pathway_importance"
    ]
    assert ranking["adjusted_p"].min() > 0.05


def test_models_do_not_depend_on_test_outcomes(study, models):
    cohort = simulate_pathway_cohort()
    test = study[1]
    cohort.endpoints["os"].loc[test.outcome.index] = test.outcome.to_numpy()[::-1]
    training, scrambled, pathways = prepare_split(cohort)
    assert not scrambled.outcome.equals(test.outcome)
    for before, after in zip(
        models, fit_compared_models(training, pathways, FOREST_PARAMS, 5), strict=True
    ):
        np.testing.assert_array_equal(before.predict_risk(test), after.predict_risk(scrambled))
        assert before.cutoff == after.cutoff


@pytest.mark.parametrize(("validate", "fraction", "n_variants"), [([], 1 / 3, 9), (["b"], 0, 10)])
def test_ten_different_splits_hold_out_a_third(validate, fraction, n_variants):
    study = PathwayForestStudy(method="pathway_forest", train="a", validate=validate)
    variant_settings = [
        variant.get_preparation_settings() for variant in study.get_variants().values()
    ]
    assert study.get_preparation_settings()["test_fraction"] == fraction
    assert [settings["test_fraction"] for settings in variant_settings] == [1 / 3] * n_variants
    assert {study.seed} | {settings["seed"] for settings in variant_settings} == set(range(1, 11))


@pytest.mark.parametrize("screen", [True, False])
def test_batched_supergenes_equal_those_of_single_sets(study, screen, monkeypatch):
    monkeypatch.setattr("rrsf.model.scorers.supergenes.SETS_PER_BATCH", 2)
    training = study[0].take(np.arange(30))
    sets = {f"{size} genes": list(GENES[-size:]) for size in (1, 4, 30, 31, 120)}
    values = Supergenes.fit(training, sets, screen).compute_values(training)
    for column, (name, genes) in zip(values.T, sets.items(), strict=True):
        single = Supergenes.fit(training, {name: genes}, screen)
        np.testing.assert_allclose(column, single.compute_values(training)[:, 0], atol=1e-9)
        pca = PCA(1, whiten=True).fit_transform(training.expression[single.genes].to_numpy())
        np.testing.assert_allclose(np.abs(column - column.mean()), np.abs(pca[:, 0]), atol=1e-8)

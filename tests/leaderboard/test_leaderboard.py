from dataclasses import replace
from typing import get_args

import numpy as np
import pandas as pd
import pytest
from sksurv.metrics import concordance_index_censored

from rrsf._utils.errors import InputError
from rrsf.io.download import Downloader
from rrsf.io.results import read_result
from rrsf.io.work_files import load_pickle
from rrsf.leaderboard.config import FOREST_MODELS, Comparator, Leaderboard, Pair
from rrsf.leaderboard.pairs import CancerData, PairPreparer
from rrsf.leaderboard.pipeline import build_tables, prepare_cancer, validate_learners
from rrsf.leaderboard.ranking import ExternalValidation, rank_learners
from rrsf.learners.fitted import FittedModel, LinearScore
from rrsf.learners.registry import LEARNERS
from rrsf.learners.signature import fit_signature
from rrsf.settings.load import load_settings
from rrsf.study.duplicates.search import find_duplicates
from rrsf.study.prepare import prepare_study
from tests import simulated_cohorts
from tests.workflow.project import Project

BREAST = {"breast": ["gse1992", "gse3143"]}


def build_cohort(name, **options):
    return simulated_cohorts.simulate_cohort(name, **{"n_genes": 120} | options)


def list_reasons(first, second, preselected=(), **keys):
    settings = {"cancers": {"x": ["a", "b"]}, "models": [], "bootstraps": 20} | keys
    data = CancerData({"a": first, "b": second}, find_duplicates([first, second]), preselected)
    results = [validate_learners(data, name, settings).validations.popitem()[1] for name in "ab"]
    return [result if isinstance(result, str) else "" for result in results]


@pytest.mark.parametrize(
    ("second", "keys", "expected"),
    [
        ({}, {}, ["", ""]),
        ({}, {"preselected": ["b"]}, ["only trains", ""]),
        ({}, {"same_study": [["b", "a"]]}, ["one study"] * 2),
        ({"n": 35}, {}, ["", "needs 30 events"]),
        ({"n": 5}, {}, ["Too few patients"] * 2),
        ({"n_genes": 100}, {}, ["", ""]),
        ({"n_genes": 99}, {}, ["this one has 99"] * 2),
        ({"endpoint": "rfs"}, {}, ["other_endpoints"] * 2),
        ({"endpoint": "rfs"}, {"other_endpoints": ["rfs"]}, ["", "other_endpoints"]),
    ],
)
def test_a_pair_that_is_excluded_has_a_reason(second, keys, expected):
    actual = list_reasons(build_cohort("a"), build_cohort("b", **second), **keys)
    for reason, words in zip(actual, expected, strict=True):
        assert words in reason if words else not reason


def test_one_shared_patient_excludes_a_pair():
    first, second = build_cohort("a"), build_cohort("b")
    expression = second.expression.copy()
    expression.iloc[0] = first.expression.iloc[5]
    actual = list_reasons(first, replace(second, expression=expression))
    assert actual == ["The cohorts share patients: 1."] * 2


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"leaderboard": {"cancers": {"breast": ["gse1992"]}}}, "at least 2"),
        ({"leaderboard": {"cancers": {"breast": ["gse1992", "gse3134"]}}}, "Did you mean gse3143"),
        ({"leaderboard": {"cancers": BREAST | {"x": ["gse1992", "gse4335"]}}}, "listed twice"),
        ({"leaderboard": {"cancers": {"all": BREAST["breast"]}}}, "Rename that cancer"),
        ({"leaderboard": {"cancers": BREAST, "same_study": [["gse1992", "x"]]}}, "no cancer does"),
        (
            {"leaderboard": {"cancers": {"x": BREAST["breast"]}, "prior": "tcga"}},
            "not a known cancer",
        ),
        ({"leaderboard": {"cancers": BREAST, "models": ["laso"]}}, "screen_lasso"),
        (
            {"leaderboard": {"cancers": BREAST}, "studies": {"leaderboard": {"train": "gse1992"}}},
            "needs that directory",
        ),
    ],
)
def test_invalid_settings_are_named(config, message):
    with pytest.raises(InputError, match=message):
        load_settings(config, [])


@pytest.mark.parametrize(
    ("event_count", "expected"),
    [(3, "Validation needs 10 events, and has 3."), (9, "and has 9."), (10, "")],
)
def test_a_validation_cohort_needs_ten_events(event_count, expected):
    validation = build_cohort("b")
    outcome = validation.endpoints["os"]
    outcome = outcome.assign(event=(np.arange(len(outcome)) < event_count).astype(float))
    reason, _ = list_reasons(build_cohort("a"), replace(validation, endpoints={"os": outcome}))
    assert reason.endswith(expected) if expected else not reason


def test_pairs_are_weighted_by_events_within_a_cancer_and_cancers_equally():
    models = pd.DataFrame({"model": ["signature", "other"], "label": "", "n_genes": 10})
    pairs = {("x", "a", "b"): (0.6, 90), ("x", "b", "a"): (0.8, 10), ("y", "c", "d"): (0.5, 20)}
    validations = {
        Pair(cancer, "one_cohort", (train,), cohort): ExternalValidation(
            models, np.array([[c_index] * 3, [0.62] * 3]), event_count
        )
        for (cancer, train, cohort), (c_index, event_count) in pairs.items()
    }
    leaderboard = rank_learners(validations)["leaderboard"]
    signature = leaderboard.query("model == 'signature'").set_index("cancer")["c_index"]
    assert signature.to_dict() == pytest.approx({"all": 0.56, "x": 0.62, "y": 0.5})
    overall = leaderboard.query("cancer == 'all'")
    assert list(overall["model"]) == ["other", "signature"]
    np.testing.assert_allclose(
        overall[["c_index", "margin", "pairs"]], [[0.62, -0.06, 3], [0.56, 0, 3]]
    )


def test_validating_twice_on_one_cohort_does_not_narrow_the_interval():
    training, (validation,), _ = simulated_cohorts.simulate_study()
    scorers = (
        LinearScore.from_coefficients(simulated_cohorts.get_causal_genes(40), [1] * 8),
        LinearScore.from_coefficients([], []),
    )
    models = [
        FittedModel.from_scorer(str(k), "", scorer, training) for k, scorer in enumerate(scorers)
    ]
    tables = rank_learners(
        {
            Pair("x", "one_cohort", (t,), "b"): ExternalValidation.from_models(
                models, training, validation, 200, 1
            )
            for t in "ac"
        }
    )
    columns = ["c_index", "ci_low", "ci_high"]
    pair, mean = tables["transfers"][columns][:2], tables["leaderboard"][columns][:2]
    np.testing.assert_allclose(mean, pair)
    assert pair["ci_low"][0] < pair["c_index"][0] < pair["ci_high"][0]
    assert list(pair.iloc[1]) == [0.5] * 3
    assert (
        ExternalValidation.from_models(models, training, validation, 20, 1).weight
        == validation.outcome["event"].sum()
    )


def test_every_learner_can_be_listed_under_models():
    assert set(get_args(Comparator)) == {*LEARNERS, *FOREST_MODELS, "signed_screen"}


def test_pooled_training_has_no_validation_patient_and_no_cohort_of_its_study():
    cohorts = {name: build_cohort(name) for name in "abcd"}
    expression = cohorts["b"].expression.copy()
    expression.iloc[0] = cohorts["a"].expression.iloc[5]
    cohorts["b"] = replace(cohorts["b"], expression=expression)
    leaderboard = Leaderboard(
        cancers={"x": list("abcd")}, designs="other_cohorts", same_study=[["a", "d"]]
    )
    (pair,) = leaderboard.iter_pairs("a")
    data = CancerData(cohorts, find_duplicates(list(cohorts.values())))
    training, validation = PairPreparer(data, leaderboard).prepare(pair)
    size = len(expression)
    assert training.origin.value_counts().to_dict() == {"b": size - 1, "c": size}
    assert len(validation) == size


def test_a_pairs_datasets_equal_a_studys_without_the_priors_patients():
    second = build_cohort("b", n_genes=110)
    second = replace(second, known_tcga_samples=tuple(second.expression.index[:3]))
    cohorts = {"a": build_cohort("a"), "b": second}
    leaderboard = Leaderboard(cancers={"x": ["a", "b"]})
    data = CancerData(cohorts, find_duplicates(list(cohorts.values())), cohorts_in_prior=["b"])
    actual = PairPreparer(data, leaderboard).prepare(Pair("x", "one_cohort", ("a",), "b"))
    config = leaderboard.build_study(["a"], ["b"]).preparation
    training, held_out, _ = prepare_study(list(cohorts.values()), config, cohorts_in_prior=["b"])
    assert len(actual[1]) == len(second.expression) - 3
    for dataset, expected in zip(actual, [training, *held_out], strict=True):
        np.testing.assert_allclose(dataset.expression, expected.expression)
        np.testing.assert_array_equal(dataset.y, expected.y)


def write_prior(directory):
    genes = simulated_cohorts.make_gene_names(120)
    z_scores = pd.DataFrame(np.random.default_rng(0).normal(size=(120, 2)), genes, ["OV", "BRCA"])
    z_scores.loc[simulated_cohorts.get_causal_genes(120), "OV"] += 1
    z_scores.to_csv(directory / "prior.tsv", sep="\t", index_label="gene")
    return str(directory / "prior.tsv")


def test_a_cohorts_tcga_project_is_left_out_of_its_cancers_prior(tmp_path):
    cohorts = [build_cohort("a"), replace(build_cohort("b"), tcga_projects=("OV",))]
    leaderboard = Leaderboard(cancers={"ovary": ["a", "b"]}, prior=write_prior(tmp_path))
    study = leaderboard.build_cancer_study("ovary")
    (data,) = prepare_cancer(cohorts, study, [], Downloader(tmp_path, None), mygene=False)
    assert data.prior.z_scores.columns.tolist() == ["BRCA"]


def test_a_leaderboard_without_an_eligible_pair_is_refused():
    with pytest.raises(InputError, match=r"no pair of cohorts counts.*a to b: The reason"):
        build_tables([{Pair("x", "one_cohort", ("a",), "b"): "The reason."}])


def test_the_workflow_ranks_the_default_models_in_both_designs(tmp_path):
    cohorts = {name: simulated_cohorts.write_cohort(tmp_path, name, n_genes=120) for name in "ab"}
    cohorts["a"]["preselected"] = True
    settings = {
        "cancers": {"ovary": ["a", "b"]},
        "designs": ["one_cohort", "other_cohorts"],
        "prior": write_prior(tmp_path),
        "repeats": 1,
        "trees": 20,
        "bootstraps": 50,
    }
    Project(tmp_path, {"cohorts": cohorts, "leaderboard": settings}).run()
    results = tmp_path / "results/leaderboard"
    pairs = read_result(results / "tables/pairs.tsv")
    assert list(pairs["counts"]) == list(pairs["cohort"] == "b")
    table = read_result(results / "tables/leaderboard.tsv").query("cancer == 'all'")
    indices = table.pivot(index="model", columns="design", values="c_index")
    assert indices.shape == (11, 2)
    assert (results / "figures/leaderboard.png").stat().st_size > 10_000

    data = load_pickle(results / "work/cancers/ovary.pkl")
    assert data.prior.target_columns == ("OV",)
    pair = Pair("ovary", "one_cohort", ("a",), "b")
    training, validation = PairPreparer(data, Leaderboard(**settings)).prepare(pair)
    for name, prior in {"signature": data.prior, "signature_no_prior": None}.items():
        risks = fit_signature(training, 10, 1, prior).predict_risk(validation)
        expected = concordance_index_censored(validation.y["event"], validation.y["time"], risks)
        np.testing.assert_allclose(indices.loc[name], expected[0], rtol=1e-5)

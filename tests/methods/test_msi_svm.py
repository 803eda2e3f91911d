import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from statsmodels.duration.survfunc import survdiff

from rrsf._utils.errors import InputError
from rrsf.io.results import round_trip_table
from rrsf.methods.msi_svm.config import MsiSvmStudy
from rrsf.methods.msi_svm.evaluation.marker_groups import compare_marker_groups
from rrsf.methods.msi_svm.evaluation.stages import describe_features, evaluate_svm
from rrsf.methods.msi_svm.evaluation.survival import WHOLE_COHORT
from rrsf.methods.msi_svm.pipeline import choose_cutoffs, fit_svm
from rrsf.methods.msi_svm.report.survival import build_marker_section
from rrsf.model.model import Model
from rrsf.model.scorers.classifier import LogisticScore
from rrsf.model.scorers.svm import SvmScore
from rrsf.model.scoring import score_patients
from rrsf.report.content import Chart, Results
from tests.classification import labelled

FAST_SETTINGS = {"log2_c": (0, 2), "log2_gamma": (-2, 0), "folds": 3, "ranked_genes": 10}
FAST_SETTINGS |= {"permutations": 99, "bootstraps": 40, "horizons": [24, 1000]}
MODEL_CASES = pytest.mark.parametrize(("index", "prefix"), [(0, ""), (1, "svm_")])


def run_svm_study(cohorts, **overrides):
    if "protocol" not in overrides:
        overrides["logistic_genes"] = 8
    study = MsiSvmStudy(**{"train": "a", "validate": "b"} | FAST_SETTINGS | overrides)
    training, *held_out = datasets = labelled.prepare_datasets(study, cohorts)
    models, tables = fit_svm(training, study)
    disclosed = held_out if study.protocol == "as_published" else []
    models, cutoffs, cutoff_tables = choose_cutoffs(models, training, study, disclosed)
    tables |= cutoff_tables | describe_features(training, models, study)
    return datasets, models, tables | evaluate_svm(models, cutoffs, training, held_out, study)


@pytest.fixture(scope="module")
def cohorts():
    return [labelled.simulate_labelled_cohort(name, n=150) for name in "ab"]


@pytest.fixture(scope="module")
def study_outputs(cohorts):
    return run_svm_study(cohorts)


@MODEL_CASES
def test_the_class_is_predicted_from_its_causal_genes_on_a_stratified_split(
    study_outputs, cohorts, index, prefix
):
    (_, test, validation), models, tables = study_outputs
    model = models[index]
    assert set(model.scorer.genes[:4]) <= set(labelled.MSI_GENES)
    assert (tables["svm_features"]["p"] < 0.001).all()
    assert (
        test.labels["msi"].value_counts().to_dict()
        == (cohorts[0].labels["msi"].value_counts() * 3 // 10).to_dict()
    )
    row = tables[f"{prefix}classification"].set_index("cohort").loc["b"]
    expected = roc_auc_score(
        validation.labels["msi"] == "MSI-H", model.scorer.compute_scores(validation)
    )
    assert row["ci_low"] <= row["auc"] == pytest.approx(expected)
    assert min(row["auc"], row["sensitivity"], row["specificity"]) > 0.8


@pytest.mark.parametrize("effect", [-2, 2])
def test_training_patients_determine_the_direction_of_the_risk(effect):
    opposite_cohorts = [
        labelled.simulate_labelled_cohort("a", msi_effect=effect),
        labelled.simulate_labelled_cohort("b", msi_effect=-effect),
    ]
    (training, *_), (model, svm), tables = run_svm_study(opposite_cohorts)
    assert model.scorer.direction == svm.scorer.direction == np.sign(effect)
    aucs = tables["marker_auc"].set_index(["cohort", "marker"])["auc"]
    assert aucs["a", "score"] > 0.5 > aucs["b", "score"]
    assert aucs["a", "svm"] > 0.5 > aucs["b", "svm"]
    assert aucs["a", "label"] > 0.5 > aucs["b", "label"]
    assert min(aucs["a", "stage"], aucs["b", "stage"]) > 0.5
    groups = tables["score_groups"].query("cohort == 'a' and endpoint == 'os'")["group"]
    assert list(model.predict_risk(training) > model.cutoff) == list(
        (groups == "high") == (effect > 0)
    )


def test_disease_free_survival_excludes_stage_four(study_outputs, cohorts):
    *_, tables = study_outputs
    patients = tables["score_tests"].set_index(["cohort", "endpoint"])["patients"]
    assert (patients["b", "os"], patients["b", "dfs"]) == (
        150,
        (cohorts[1].labels["stage"] != "IV").sum(),
    )


def test_held_out_outcomes_reach_the_model_only_as_published(study_outputs, cohorts):
    datasets, models, tables = study_outputs
    # The split is drawn within the classes, so the test patients keep their labels.
    changed = [
        labelled.permute_outcomes(cohorts[0], datasets[1].expression.index, []),
        labelled.permute_outcomes(cohorts[1], datasets[2].expression.index, ["msi"]),
    ]
    _, refitted_models, refitted_tables = run_svm_study(changed)
    assert pickle.dumps(models) == pickle.dumps(refitted_models)
    for name in (
        "relief",
        "forward_selection",
        "svm_grid",
        "logistic_grid",
        "score_cutoffs",
        "svm_score_cutoffs",
        "svm_features",
        "class_balance",
    ):
        assert tables[name].equals(refitted_tables[name])
    (_, (before,), published_tables), (_, (after,), _) = (
        run_svm_study(input_cohorts, protocol="as_published")
        for input_cohorts in (cohorts, changed)
    )
    assert before.cutoff != after.cutoff
    assert before.leaked_datasets == {"a_test"}
    tests = published_tables["score_tests"].query("endpoint == 'os'").set_index("cohort")
    assert tests["independent"].to_dict() == {WHOLE_COHORT: False, "b": True}
    assert tests["patients"][WHOLE_COHORT] == 150
    assert tests["logrank_p"][WHOLE_COHORT] == pytest.approx(
        published_tables["score_cutoffs"]["p"][0]
    )
    assert tests["corrected_p"][WHOLE_COHORT] > tests["logrank_p"][WHOLE_COHORT]


def test_permuted_labels_give_an_auc_of_one_half(cohorts):
    runs = pd.concat(
        run_svm_study(cohorts, permute_outcomes=True, seed=seed)[2]["classification"]
        for seed in range(8)
    )
    assert runs.query("independent")["auc"].mean() == pytest.approx(0.5, abs=0.08)


@pytest.mark.parametrize(("index", "scores_table"), [(0, "class_scores"), (1, "svm_scores")])
def test_the_stored_model_scores_a_file_as_the_study_did(
    study_outputs, cohorts, tmp_path, index, scores_table
):
    (training, _, validation), models, tables = study_outputs
    fitted = models[index]
    Model.from_fitted(fitted, training, "msi_svm", [12]).save(tmp_path / "model.npz")
    model = Model.load(tmp_path)
    table = score_patients(model, cohorts[1].expression[model.genes.index], training_scale=False)
    assert model.holds_patient_data == (fitted.name == "svm")
    assert list(table["risk"]) == pytest.approx(fitted.predict_risk(validation))
    expected = tables[scores_table].query("cohort == 'b'")["probability"]
    assert list(table["probability"]) == pytest.approx(list(expected))
    assert list(table["class"] == "MSI-H") == list(expected > 0.5)


def test_any_label_is_accepted_with_missing_values_and_without_outcomes(cohorts):
    labels = cohorts[0].labels.copy()
    labels.iloc[:20] = np.nan
    without_outcomes = [
        replace(cohorts[0], labels=labels, endpoints={}),
        replace(cohorts[1], endpoints={}),
    ]
    _, (_, svm), tables = run_svm_study(without_outcomes, label="recurrence", positive="Yes")
    assert set(svm.scorer.genes) <= set(labelled.RECURRENCE_GENES)
    assert tables["classification"].query("estimate != 'cross_validated'")["patients"].sum() == 280
    assert tables["score_tests"].empty
    assert tables["marker_auc"].empty
    assert tables["marker_tests"].empty


def test_the_protocol_determines_which_classifier_is_the_signature(study_outputs, cohorts):
    _, models, _ = study_outputs
    assert {model.name: type(model.scorer) for model in models} == {
        "signature": LogisticScore,
        "svm": SvmScore,
    }
    _, (model,), tables = run_svm_study(cohorts, protocol="as_published")
    assert (model.name, type(model.scorer)) == ("signature", SvmScore)
    assert tables["classification"].equals(tables["svm_classification"])
    assert tables["logistic_grid"].empty
    with pytest.raises(ValueError, match="`logistic_genes` has no effect"):
        MsiSvmStudy(train="a", protocol="as_published", logistic_genes=50)


@pytest.mark.parametrize("marker", ["label", "stage"])
def test_marker_tests_match_statsmodels_on_the_whole_cohort(study_outputs, cohorts, marker):
    *_, tables = study_outputs
    labels = cohorts[0].labels
    groups = labels["msi"] == "MSI-H" if marker == "label" else labels["stage"].cat.codes
    tests = tables["marker_tests"].set_index(["marker", "cohort", "endpoint"])
    for endpoint_type, outcomes in cohorts[0].endpoints.items():
        row = tests.loc[marker, WHOLE_COHORT, endpoint_type]
        expected = survdiff(outcomes["time"], outcomes["event"], groups)
        assert (row["chi_squared"], row["logrank_p"]) == pytest.approx(expected, abs=1e-9)
        assert (row["patients"], row["groups"]) == (150, groups.nunique())


@pytest.mark.parametrize(
    ("stages", "legend"),
    [
        (["II", "III"], ["Stage II", "Stage III"]),
        ([10.0, 2.0, np.nan], ["Stage 2", "Stage 10"]),
        (["I"], None),
        (list("ABCDEFGHI"), None),
    ],
)
def test_stage_curves_need_two_to_eight_stages(study_outputs, stages, legend):
    (training, *_), *_ = study_outputs
    values = pd.Series(stages * len(training))[: len(training)].to_numpy()
    training = replace(training, covariates=training.covariates.assign(stage=values))
    study = MsiSvmStudy(train="a")
    tables = compare_marker_groups([training], "absent", study.positive, study.stage)
    results = Results("s", study, {name: round_trip_table(t) for name, t in tables.items()})
    legends = [
        [text.get_text() for text in block.draw().legends[0].texts]
        for block in build_marker_section(results)
        if isinstance(block, Chart)
    ]
    assert legends == ([legend] if legend else [])


@pytest.mark.parametrize(("candidates", "kept"), [("lncRNA", [0]), ("lncRNA_or_novel", [0, 2])])
def test_only_candidates_are_ranked(cohorts, candidates, kept):
    names = pd.Index([f"ENSG{k:011}" if k % 4 == 2 else str(k) for k in range(60)], name="gene")
    genes = pd.DataFrame({"symbol": names, "kind": ["lncRNA", "mRNA", None, None] * 15}, names)
    cohort = replace(
        cohorts[0], expression=cohorts[0].expression.set_axis(names, axis=1), genes=genes
    )
    *_, tables = run_svm_study([cohort], candidates=candidates, validate=[])
    assert set(tables["relief"]["gene"]) == set(names[np.isin(np.arange(60) % 4, kept)])


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"positive": "dMMR"}, r"MSI-H \(\d+\).*`positive`"),
        ({"candidates": "lncRNA"}, "identifiers: entrez"),
    ],
)
def test_an_input_error_names_its_config_key(cohorts, overrides, message):
    with pytest.raises(InputError, match=message):
        run_svm_study(cohorts, **overrides)

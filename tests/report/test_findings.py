"""The findings of studies with simulated effects."""

from dataclasses import replace

import numpy as np
import pytest

from rrsf.evaluation.tables import evaluate_models
from rrsf.learners.clinical import fit_clinical_models
from rrsf.methods.rrsf.config import RrsfStudy
from rrsf.report import accuracy, clinical
from rrsf.report.content import Content
from rrsf.report.page import draw_charts
from tests.evaluation.generated import build_model, simulate_dataset
from tests.report.studies import round_trip_results


def simulate_datasets(*log_ratios, **options):
    rng = np.random.default_rng(0)
    cohorts = zip("bcdef", log_ratios, strict=False)
    return [
        simulate_dataset(rng, "a", 0.7, role="train"),
        *(simulate_dataset(rng, name, log_ratio, **options) for name, log_ratio in cohorts),
    ]


def build_results(directory, datasets):
    signature = build_model(datasets[0])
    models = [signature, *fit_clinical_models(datasets[0], datasets[1:], signature)]
    study = RrsfStudy.model_validate(
        {"train": "a", "validate": [dataset.name for dataset in datasets[1:]]}
    )
    return round_trip_results(
        directory, study, evaluate_models(models, datasets, "signature", [1], 100, 1)
    )


def get_findings(results):
    contents = (module.build_content(results) for module in (accuracy, clinical))
    return {finding.claim: finding for content in contents for finding in content.findings}


def get_supported_claims(findings):
    return {claim for claim, finding in findings.items() if finding.is_supported}


def test_common_effect_is_detected_in_two_cohorts(tmp_path):
    findings = get_findings(build_results(tmp_path, simulate_datasets(0.8, 0.8)))
    assert {"beats_chance", "adds_to_clinical"} <= get_supported_claims(findings)
    assert not {"worse_than_chance", "adjusted_effect_reversed"} & get_supported_claims(findings)
    assert "adds to the clinical variables (age)" in findings["adds_to_clinical"].text


def test_opposite_effects_do_not_validate_and_the_reversal_is_reported(tmp_path):
    results = build_results(tmp_path, simulate_datasets(0.8, -0.6))
    findings = get_findings(results)
    assert get_supported_claims(findings) == {"worse_than_chance", "adjusted_effect_reversed"}
    assert "goes the other way on c" in findings["worse_than_chance"].text
    assert findings["worse_than_chance"].alpha == 0.05
    assert "I² is 9" in findings["beats_chance"].text
    (section, _) = accuracy.build_content(results).sections
    charts = [block for block in section.blocks if getattr(block, "name", "") == "meta_analysis"]
    draw_charts(Content(sections=[replace(section, blocks=charts)]), tmp_path)
    assert (tmp_path / "meta_analysis.pdf").exists()


def test_reversed_cohort_is_not_reported_as_inconclusive(tmp_path):
    results = build_results(tmp_path, simulate_datasets(0.8, 0.8, 0.8, 0, -0.6))
    results["summary"].loc[results["summary"]["role"] == "pooled", "ci_low"] = 0.55
    findings = get_findings(results)
    assert findings["beats_chance"].text.endswith("That is not shown on e alone.")
    assert "goes the other way on f" in findings["worse_than_chance"].text


def test_better_model_is_reported(tmp_path):
    results = build_results(tmp_path, simulate_datasets(0, 0, patient_count=1000))
    finding = get_findings(results)["other_model_better"]
    assert finding.is_supported and "“Clinical variables”" in finding.text


@pytest.mark.parametrize(("p", "expected"), [(0.024, True), (0.026, False)])
def test_a_better_model_is_corrected_for_the_number_of_models(tmp_path, p, expected):
    results = build_results(tmp_path, simulate_datasets(0.5))
    results["differences"][["difference", "p"]] = 0.05, p
    finding = get_findings(results)["other_model_better"]
    assert finding.is_supported == expected and "corrected for 2 models" in finding.text


def test_finding_lists_unadjusted_variables_and_unpooled_cohorts(tmp_path):
    training, *cohorts = simulate_datasets(0.8, 0.8, 0.8, 0.8)
    sex = np.resize(["female", "male"], 150)
    datasets = [
        replace(training, covariates=training.covariates.assign(sex=sex)),
        replace(cohorts[0], covariates=cohorts[0].covariates.assign(sex=sex)),
        cohorts[1],
        replace(cohorts[2], covariates=cohorts[2].covariates[[]]),
        cohorts[3].take(np.arange(4)),
    ]
    findings = get_findings(build_results(tmp_path, datasets))
    text = findings["adds_to_clinical"].text
    assert "(age, sex in b; age in c)" in text and "on 300 independent patients" in text
    assert "Not adjusted for in c: sex (not recorded)." in text
    assert "Not tested: in d and e, there is no variable to adjust for." in text
    assert "Too few events to pool: e." in findings["beats_chance"].text


def test_signature_derived_from_a_covariate_is_reported_as_redundant(tmp_path):
    datasets = [
        replace(
            dataset, covariates=dataset.covariates.assign(size=np.exp(dataset.expression["G"] / 2))
        )
        for dataset in simulate_datasets(0.8, 0.8)
    ]
    finding = get_findings(build_results(tmp_path, datasets))["adds_to_clinical"]
    assert not finding.is_supported
    assert finding.text.endswith("(age, size): in b and c, it only restates them.")


def test_cohort_that_contradicts_the_better_model_is_reported(tmp_path):
    results = build_results(tmp_path, simulate_datasets(0.8, 0.8))
    rows = results["differences"]
    rows.loc[rows["role"] == "pooled", ["difference", "p"]] = 0.05, 0.001
    text = get_findings(results)["other_model_better"].text
    assert "Against that, “Clinical variables” ranks patients worse than the signature" in text

"""The full report of a frozen signature on further cohorts."""

from functools import partial
from pathlib import Path

import numpy as np

from rrsf.cli.validate import Validation
from rrsf.config.study import Study
from rrsf.evaluation.clinical_use.proportional_hazards import build_proportional_hazards_table
from rrsf.evaluation.clinical_use.subgroup_variables import select_variables
from rrsf.evaluation.clinical_use.subgroups import build_subgroup_tables
from rrsf.evaluation.scores import Scores
from rrsf.evaluation.tables import evaluate_models
from rrsf.io.results import Tables, round_trip_table
from rrsf.methods.study_report import build_common_content
from rrsf.model.model import Model
from rrsf.report.content import Content, MethodsParagraph, Results
from rrsf.report.saving import save_results
from rrsf.report.text import format_list
from rrsf.settings.schema import Settings


def write_validation_report(
    validation: Validation, source: Path, settings: Settings, directory: Path
) -> Path:
    """Write the report, figures and tables of the signature in `source`, and return the page."""
    model = validation.model
    names = [dataset.name for dataset in validation.datasets]
    study = Study.model_construct(
        method="validate",
        title=f"Validation of {source.resolve().name}",
        train=[],
        validation=names,
        genes="training",
        outliers=validation.settings.outliers,
        bootstraps=validation.settings.bootstraps,
        seed=validation.settings.seed,
        **({"horizons": model.horizons.tolist()} if model else {}),
    )
    tables = validation.tables | _evaluate(validation, study)
    entries = {name: entry for name in names if (entry := settings.get_cohort(name).catalogue)}
    preselected = [name for name in names if settings.get_cohort(name).preselected]
    read = {name: round_trip_table(table) for name, table in tables.items()}
    results = Results(study.title, study, read, preselected, entries)
    content = build_common_content(results, _describe_signature(validation, source))
    return save_results(results, content, directory)


def _evaluate(validation: Validation, study: Study) -> Tables:
    """A study's tables, without those that need its training patients."""
    datasets = validation.datasets
    tables = evaluate_models(
        [validation.fitted],
        datasets,
        study.featured,
        study.horizons,
        study.bootstraps,
        study.seed,
        partial(_predict_survival, validation.model),
    )
    scores = [Scores.from_model(validation.fitted, dataset) for dataset in datasets]
    independent = [dataset_scores for dataset_scores in scores if dataset_scores.independent]
    # The first cohort takes the place of training, as the one whose median splits a variable.
    variables = select_variables(None, datasets[0], datasets[1:])
    tables |= build_subgroup_tables(variables, datasets[0], independent, is_requested=False)
    return tables | {"proportional_hazards": build_proportional_hazards_table(scores)}


def _predict_survival(model: Model | None, scores: Scores, months: np.ndarray) -> np.ndarray:
    """Horizons by patients. A model has a baseline only at its horizons, and for each cohort."""
    if model is None or len(model.training_cohorts) > 1:
        return np.full((len(months), len(scores.risk)), np.nan)
    survival = model.predict_survival(scores.risk, model.cohorts[0]).T
    return np.where((months == model.horizons)[:, None], survival, np.nan)


def _describe_signature(validation: Validation, source: Path) -> Content:
    if validation.model:
        origin = f"The signature had been fitted on {format_list(validation.model.trained_on)}."
    else:
        origin = (
            f"The signature's genes and coefficients were those of {source.name}, applied to "
            "z-scores, with patients above their cohort's mean as the high-risk group."
        )
    notice = (
        f"Whether the signature was trained on patients of {format_list(validation.unverified)} "
        "could not be checked. This report assumes that it was not."
    )
    method = MethodsParagraph("The signature", [f"{origin} Nothing was fitted again."])
    return Content(notices=[notice] * bool(validation.unverified), methods=[method])

"""The stages that fit an SVM study's classifiers and choose their cut-offs."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from rrsf.io.results import Tables
from rrsf.learners.fitted import FitResult, FittedModel
from rrsf.methods.msi_svm import cutoffs
from rrsf.methods.msi_svm.models import fit_classifiers
from rrsf.methods.msi_svm.svm import SvmSelector
from rrsf.study.dataset import Dataset

if TYPE_CHECKING:
    from rrsf.methods.msi_svm.config import MsiSvmStudy


class CutoffsResult(NamedTuple):
    models: list[FittedModel]
    cutoffs: list[pd.DataFrame]
    """One table for each of `models`."""
    tables: Tables


def fit_svm(training: Dataset, study: MsiSvmStudy) -> FitResult:
    selector = SvmSelector(
        study.log2_c,
        study.log2_gamma,
        study.folds,
        study.relief_neighbours,
        study.ranked_genes,
        study.plateau,
    )
    models, tables = fit_classifiers(
        training,
        study.label,
        study.positive,
        study.candidates,
        selector,
        study.logistic_genes,
        study.protocol,
        study.seed,
    )
    return FitResult(models, tables)


def choose_cutoffs(
    models: list[FittedModel],
    training: Dataset,
    study: MsiSvmStudy,
    held_out: Sequence[Dataset] = (),
) -> CutoffsResult:
    """Choose on `training`, and on the test split of `held_out`, which `as_published` gives."""
    datasets = [training, *(dataset for dataset in held_out if dataset.role == "test")]
    settings = study.stage, study.omit_stages, study.permutations, study.seed
    results = [cutoffs.choose_cutoffs(model, datasets, *settings) for model in models]
    tables = [table for _, table in results]
    return CutoffsResult(
        [model for model, _ in results],
        tables,
        {"score_cutoffs": tables[0], "svm_score_cutoffs": tables[-1]},
    )

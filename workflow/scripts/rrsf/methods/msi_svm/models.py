"""Classifiers of MSI status, or of any two classes, whose scores also serve as risks."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from rrsf._utils.seeds import create_rng
from rrsf.classification.labels import UNKNOWN, check_learnable, encode_binary_classes, get_label
from rrsf.learners.candidates import restrict_to_candidates
from rrsf.learners.fitted import FittedModel
from rrsf.methods.msi_svm.logistic import select_logistic
from rrsf.methods.msi_svm.svm import SvmSelection, SvmSelector, fit_platt_curve
from rrsf.model.scorers.classifier import LogisticScore, fit_direction
from rrsf.model.scorers.svm import SvmScore
from rrsf.study.dataset import Dataset

LOGISTIC_GRID_COLUMNS = ["n_genes", "penalty", "auc", "chosen"]


def fit_classifiers(
    training: Dataset,
    label: str,
    positive: Sequence[str],
    candidates: str,
    selector: SvmSelector,
    logistic_genes: int,
    protocol: str,
    seed: int,
) -> tuple[list[FittedModel], dict[str, pd.DataFrame]]:
    """Fit the models: the signature first and the SVM last. Under `as_published` they are one.

    Also return the tables `relief`, `forward_selection`, `svm_grid` and `logistic_grid`.
    """
    label_values = get_label(training, label)
    classes = encode_binary_classes(label_values, positive)
    check_learnable(label_values, classes, "`label` and `positive`", training.strata)
    class_name = "/".join(sorted(label_values[classes == 1].unique()))
    is_labelled = classes != UNKNOWN
    classes = classes[is_labelled]
    is_leakage_free = protocol == "honest"
    labelled = restrict_to_candidates(training.take(is_labelled), candidates)
    X = labelled.expression.loc[:, labelled.expression.max() > labelled.expression.min()]
    rng = create_rng(seed, "svm")
    selection = selector.select_genes(X.to_numpy(), classes, is_leakage_free, rng, labelled.strata)
    genes = X.columns[selection.ranking.order].to_numpy(str)
    tables = _build_selection_tables(selection, training.genes.loc[genes])
    svm_scorer = SvmScore(genes[: selection.size], selection.svm, 1, class_name)
    svm = _build_model("SVM", svm_scorer, selection.gene_search.scores, training, is_labelled)
    if not is_leakage_free:
        risk = svm.scorer.predict_risk(training)
        svm = replace(svm, training_risk=risk, cutoff=float(np.median(risk)))
        return [svm], tables | {"logistic_grid": pd.DataFrame(columns=LOGISTIC_GRID_COLUMNS)}

    coefficients, cv_scores, grid = select_logistic(
        replace(selection.cross_validation, X=X.to_numpy()),
        selection.ranking.order,
        logistic_genes,
        selector.plateau,
    )
    platt = fit_platt_curve(cv_scores, classes)
    scorer = LogisticScore(genes[: len(coefficients)], coefficients, platt, 1, class_name)
    logistic = _build_model("Logistic", scorer, cv_scores, training, is_labelled)
    return [logistic, replace(svm, name="svm")], tables | {"logistic_grid": grid}


def _build_model(
    classifier_name: str,
    scorer: LogisticScore | SvmScore,
    cv_scores: np.ndarray,
    training: Dataset,
    is_labelled: np.ndarray,
) -> FittedModel:
    """Fit the direction of `scorer`, and take the median training risk as the cut-off.

    `cv_scores` covers the patients of `is_labelled`. The others took no part in the fit.
    """
    scores = scorer.compute_scores(training)
    scores[is_labelled] = cv_scores
    direction = fit_direction(scores, training)
    if direction != scorer.direction:
        scorer = scorer.reverse_direction()
    risk = direction * scores
    label = f"{classifier_name} score of {scorer.positive}"
    return FittedModel("signature", label, scorer, risk, float(np.median(risk)), prevalidated=risk)


def _build_selection_tables(
    selection: SvmSelection, ranked_genes: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    ranks = np.arange(len(ranked_genes)) + 1
    sizes = np.arange(len(selection.curve)) + 1
    weights = {"rank": ranks, "weight": selection.ranking.scores, "chosen": ranks <= selection.size}
    grids = [
        selection.component_search.table.assign(
            features="components", n_features=selection.n_components
        ),
        selection.gene_search.table.assign(features="genes", n_features=selection.size),
    ]
    return {
        "relief": ranked_genes[["symbol"]].rename_axis("gene").reset_index().assign(**weights),
        "forward_selection": pd.DataFrame(
            {"n_genes": sizes, "auc": selection.curve, "chosen": sizes == selection.size}
        ),
        "svm_grid": pd.concat(grids),
    }

"""The stages that fit a pathway forest study's models and rank its pathways."""

from collections.abc import Mapping, Sequence, Set
from typing import TYPE_CHECKING, NamedTuple

from rrsf.io.results import Tables
from rrsf.learners.fitted import FitResult, FittedModel
from rrsf.methods.pathway_forest import models as model_builders
from rrsf.methods.pathway_forest.importance import rank_predictors
from rrsf.model.scorers.supergenes import Pathways
from rrsf.study.dataset import Dataset
from rrsf.study.whole_sample import add_test_split

if TYPE_CHECKING:
    from rrsf.methods.pathway_forest.config import PathwayForestStudy


class PathwaysResult(NamedTuple):
    pathways: Pathways
    tables: Tables


def group_genes(
    training: Dataset, study: PathwayForestStudy, gene_sets: Mapping[str, Set[str]] | None = None
) -> PathwaysResult:
    from rrsf.methods.pathway_forest import pseudo_pathways  # scikit-learn is slow to import

    pathways, gaps = pseudo_pathways.group_genes(
        training.expression,
        gene_sets or {},
        study.min_set_size,
        study.max_set_size,
        study.max_clusters,
        study.seed,
    )
    return PathwaysResult(pathways, {"pathway_gaps": gaps})


def fit_pathway_signature(
    training: Dataset, pathways: Pathways, study: PathwayForestStudy
) -> FitResult:
    signature = model_builders.fit_pathway_signature(training, pathways, _get_forest_params(study))
    return FitResult([signature], {})


def fit_pathway_models(
    training: Dataset, pathways: Pathways, study: PathwayForestStudy
) -> FitResult:
    """Fit the models that are compared over splits."""
    forest_params = _get_forest_params(study)
    return FitResult(
        model_builders.fit_compared_models(training, pathways, forest_params, study.folds), {}
    )


def select_pathway_models(
    models: list[FittedModel], training: Dataset, pathways: Pathways, study: PathwayForestStudy
) -> FitResult:
    forest_params = _get_forest_params(study)
    return FitResult(
        model_builders.select_reported_models(models, training, pathways, forest_params), {}
    )


def rank_pathways(
    training: Dataset,
    pathways: Pathways,
    study: PathwayForestStudy,
    held_out: Sequence[Dataset] = (),
) -> Tables:
    """Rank on `training`, and on the test split of `held_out`, which `as_published` gives."""
    patients, _ = add_test_split(training, held_out)
    return rank_predictors(
        patients,
        pathways,
        _get_forest_params(study),
        study.importance_samples,
        study.top_predictors,
    )


def _get_forest_params(study: PathwayForestStudy) -> model_builders.PathwayForestParams:
    return model_builders.PathwayForestParams(
        study.trees, study.nsplit, study.min_events_leaf, study.seed
    )

"""The stage that evaluates every model of a study on every dataset."""

from itertools import chain
from typing import TYPE_CHECKING

from rrsf.evaluation import tables
from rrsf.io.results import Tables
from rrsf.learners.fitted import FittedModel
from rrsf.study.dataset import Dataset

if TYPE_CHECKING:
    from rrsf.config.study import Study


def evaluate_models(
    training: Dataset, held_out: list[Dataset], model_lists: list[list[FittedModel]], study: Study
) -> Tables:
    """The tables that every method has, with `study.models` first and in that order."""
    order = {name: index for index, name in enumerate(study.models)}
    models = sorted(chain(*model_lists), key=lambda model: order.get(model.name, len(order)))
    return tables.evaluate_models(
        models, [training, *held_out], study.featured, study.horizons, study.bootstraps, study.seed
    )

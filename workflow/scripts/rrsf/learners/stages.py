"""The stages that fit the recommended signature and the models that it is compared with."""

from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from rrsf._utils.threads import map_concurrently
from rrsf.learners import signature
from rrsf.learners.candidates import restrict_to_candidates
from rrsf.learners.clinical import fit_clinical_models
from rrsf.learners.evidence import TrainingData
from rrsf.learners.fitted import FitResult, FittedModel
from rrsf.learners.prior import Prior
from rrsf.learners.registry import fit_learner
from rrsf.study.dataset import Dataset, Patients

if TYPE_CHECKING:
    from rrsf.config.signature import SignatureSettings


def fit_signature(
    training: Dataset, study: SignatureSettings, prior: Prior | None = None
) -> FitResult:
    candidates = restrict_to_candidates(training, study.candidates)
    model = signature.fit_signature(candidates, study.signature_genes, study.seed, prior)
    return FitResult([model], {})


def fit_without_prior(training: Dataset, study: SignatureSettings) -> FittedModel:
    candidates = restrict_to_candidates(training, study.candidates)
    data = TrainingData.from_dataset(candidates, None)
    return signature.fit_comparator(candidates, data, study.signature_genes, study.seed)


def explain_prior(
    training: Dataset, study: SignatureSettings, prior: Prior | None, models: list[FittedModel]
) -> FitResult:
    """Fit the signature without `prior`, and give the evidence for the genes of both signatures.

    `models` starts with the signature. `prior` is None if all its columns were left out.
    """
    if prior is None:
        return FitResult([], {"prior_genes": pd.DataFrame(columns=["model", "gene"])})
    candidates = restrict_to_candidates(training, study.candidates)
    data = TrainingData.from_dataset(candidates, prior)
    comparator = signature.fit_comparator(candidates, data, study.signature_genes, study.seed)
    signatures = [models[0], comparator]
    tables = signature.explain_signatures(signatures, candidates, prior, data)
    genes = pd.concat(tables, keys=[model.name for model in signatures], names=["model"])
    return FitResult([comparator], {"prior_genes": genes.reset_index(0)})


def fit_controls(training: Dataset, study: SignatureSettings) -> FitResult:
    candidates = restrict_to_candidates(training, study.candidates)
    fit = partial(fit_learner, training=candidates, seed=study.seed)
    return FitResult(map_concurrently(fit, study.baselines), {})


def fit_clinical(
    training: Dataset, held_out_covariates: list[Patients], models: list[FittedModel]
) -> FitResult:
    """Fit on each set of variables that a dataset has. `models` starts with the signature."""
    return FitResult(fit_clinical_models(training, held_out_covariates, models[0]), {})

"""Running a study's stages in one process, with the results that the workflow passes in files."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from importlib import import_module

from rrsf._utils.threads import call_concurrently
from rrsf.cohort.cohort import Cohort
from rrsf.comparison.loading import OutsideEvidence, load_signatures
from rrsf.comparison.random_signatures import fit_random_signatures
from rrsf.comparison.stages import compare_signatures
from rrsf.config.signature import SignatureSettings
from rrsf.config.study import NetworkStudy, Study
from rrsf.evaluation.clinical_use.stages import evaluate_clinical_use
from rrsf.evaluation.clinical_use.subgroup_variables import select_variables
from rrsf.evaluation.refitting import leave_out_cohorts
from rrsf.evaluation.stages import evaluate_models
from rrsf.io.download import Downloader
from rrsf.io.results import Tables, get_tables, round_trip_table
from rrsf.learners.fitted import FittedModel
from rrsf.learners.prior import Prior
from rrsf.learners.stages import explain_prior, fit_clinical, fit_controls, fit_signature
from rrsf.model.model import Model
from rrsf.model.stages import store_model
from rrsf.network.graph import Network
from rrsf.network.stages import build_coexpression, load_gene_sets, load_network
from rrsf.prior.stages import load_prior, select_prior
from rrsf.study.dataset import Dataset
from rrsf.study.stages import prepare_study


@dataclass(frozen=True)
class RunContext:
    """What a study and its variants share."""

    cohorts: Sequence[Cohort]
    preselected: Sequence[str]
    create_downloader: Callable[[], Downloader]
    """Each stage gets its own, which records what that stage read."""
    mygene: bool
    threads: int
    report_progress: Callable[[str], None]
    """Called with the name of each finished stage."""
    study_name: str = "study"
    show_message: Callable[[str], None] | None = None
    """Called with text for the user, unless progress is hidden."""


class StudyRun[S: Study]:
    """A prepared study, and the tables of the stages that have been called on it."""

    def __init__(self, study: S, context: RunContext, is_variant: bool = False) -> None:
        self.study = study
        self.context = context
        self.is_variant = is_variant
        self.tables: Tables = {}
        self.permitted: Prior | None = None
        self.prior: Prior | None = None
        self.evidence: OutsideEvidence | None = None
        self._cohorts_in_prior: list[str] = []
        steps = [self._select_prior, self._prepare_datasets, self._load_outside_evidence]
        if any(len(cohort.known_tcga_samples) for cohort in context.cohorts):
            steps.pop(0)()  # the prior decides whether those patients are dropped
        call_concurrently(*steps)
        if self.permitted:
            arguments = self.prepared.all_genes, context.create_downloader(), context.mygene
            self.prior = self.call(load_prior, self.permitted, *arguments).prior

    def _select_prior(self) -> None:
        if self.study.prior_source:
            context = self.context
            arguments = context.cohorts, self.study, context.create_downloader(), context.mygene
            self.permitted, self._cohorts_in_prior, _ = self.call(select_prior, *arguments)

    def _prepare_datasets(self) -> None:
        context = self.context
        downloader = context.create_downloader()
        arguments = context.cohorts, self.study, context.preselected, downloader, context.mygene
        self.prepared = self.call(prepare_study, *arguments, self._cohorts_in_prior)
        self.training = self.prepared.training
        self.held_out = self.prepared.held_out

    def _load_outside_evidence(self) -> None:
        if self.study.needs_outside_signatures and not self.is_variant:
            context = self.context
            gene_lists = [cohort.expression.columns.tolist() for cohort in context.cohorts]
            arguments = gene_lists, self.study, context.create_downloader(), context.mygene
            self.evidence = self.call(load_signatures, *arguments).evidence

    @property
    def disclosed(self) -> list[Dataset]:
        """The held-out datasets that a fitting stage may see: none, unless `as_published`."""
        return self.held_out if self.study.protocol == "as_published" else []

    def call[**P, R](self, stage: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
        """Call `stage`, and keep its tables as a reader of their files would get them."""
        result = stage(*args, **kwargs)
        for name, table in {} if self.is_variant else get_tables(result).items():
            self.tables[name] = round_trip_table(table)
        self.context.report_progress(stage.__name__)
        return result

    def start_variant(self, study: S) -> StudyRun[S]:
        return StudyRun(study, self.context, is_variant=True)

    def load_network(self, study: NetworkStudy) -> Network:
        if study.network and study.network.source == "coexpression":
            return self.call(build_coexpression, self.training, study).network
        downloader = self.context.create_downloader()
        genes = self.training.genes
        return self.call(load_network, genes, study, downloader, self.context.mygene).network

    def load_gene_sets(self, key: str, source: str | None) -> dict[str, frozenset[str]] | None:
        if source is None:
            return None
        downloader = self.context.create_downloader()
        arguments = self.training.genes, key, source, downloader, self.context.mygene
        return self.call(load_gene_sets, *arguments).gene_sets

    def fit_signature_and_baselines(self, study: SignatureSettings) -> list[list[FittedModel]]:
        (signature, *derived), controls = call_concurrently(
            partial(self._fit_signature_models, study),
            partial(self.call, fit_controls, self.training, study),
        )
        return [signature, controls.models, *derived]

    def _fit_signature_models(self, study: SignatureSettings) -> list[list[FittedModel]]:
        """The signature, and the models that depend on it."""
        signature = self.call(fit_signature, self.training, study, self.prior).models
        if len(study.train) > 1:
            self.call(leave_out_cohorts, self.training, study, self.context.preselected, self.prior)
        covariates = self.prepared.held_out_covariates
        clinical = self.call(fit_clinical, self.training, covariates, signature)
        model_lists = [signature, clinical.models]
        if study.prior_source:
            explained = self.call(explain_prior, self.training, study, self.prior, signature)
            model_lists.append(explained.models)
        return model_lists

    def compare_signature(self, models: list[FittedModel]) -> list[FittedModel]:
        """Compare `models[0]` with random and outside signatures, and return the user's files."""
        datasets = self.training, self.held_out
        if self.study.random_signatures:
            unrestricted = self.prepared.unrestricted
            self.call(
                fit_random_signatures, *datasets, unrestricted, models, self.study, self.prior
            )
        if self.evidence is None:
            return []
        arguments = self.evidence, self.context.cohorts, *datasets, models, self.study
        return self.call(compare_signatures, *arguments).models

    def run_all_stages(self) -> Model:
        """Run the method's stages and the evaluation, and return the stored model."""
        runner = import_module(f"rrsf.methods.{self.study.method}.runner")
        select_variables(self.study.subgroups, self.training, self.held_out)  # raises before a fit
        model_lists = runner.run_stages(self)
        model_lists.append(self.compare_signature(model_lists[0]))
        inputs = self.training, self.held_out, model_lists, self.study
        call_concurrently(
            partial(self.call, evaluate_models, *inputs),
            partial(self.call, evaluate_clinical_use, *inputs),
        )
        context = self.context
        arguments = self.training, model_lists, context.cohorts, self.study, context.mygene
        return self.call(store_model, *arguments, self.disclosed, self.permitted).model

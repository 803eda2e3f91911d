"""An RRSF study's stages, called in one process as `rules/rrsf.smk` orders them."""

from itertools import batched
from typing import NamedTuple

import pandas as pd

from rrsf._utils.threads import map_concurrently
from rrsf.learners.fitted import FittedModel
from rrsf.methods.rrsf import evaluation, pipeline
from rrsf.methods.rrsf.config import WALKING_SCHEMES, RrsfStudy
from rrsf.methods.rrsf.elimination import RunsByScheme
from rrsf.methods.rrsf.signature_summary import summarise_signature
from rrsf.methods.rrsf.time_left import format_expected_time
from rrsf.methods.rrsf.timing import time_elimination
from rrsf.methods.study_run import StudyRun
from rrsf.network.graph import Network
from rrsf.study.dataset import Dataset, Patients


class _Forests(NamedTuple):
    """What a study has in common with its variants."""

    screen: pd.DataFrame
    network: Network
    concordance: pd.DataFrame
    summary: pipeline.ForestsResult


def run_stages(run: StudyRun[RrsfStudy]) -> list[list[FittedModel]]:
    signature, *baselines = run.fit_signature_and_baselines(run.study)
    arguments = run.training, run.held_out, signature, run.study, run.context.study_name
    text = run.call(summarise_signature, *arguments).text
    if run.context.show_message:
        run.context.show_message(text)
    forests = _fit_forests(run)
    paper_cox, _ = _fit_paper_cox(run, forests)
    run.call(
        evaluation.find_neighbours,
        forests.screen,
        forests.network,
        forests.summary.top_genes,
        signature,
        run.load_gene_sets("gene_sets", run.study.gene_sets),
    )
    if run.study.variant_names:
        _run_variants(run, forests.network)
    return [signature, paper_cox, forests.summary.models, *baselines]


def _fit_forests(run: StudyRun[RrsfStudy], network: Network | None = None) -> _Forests:
    study = run.study
    network = run.load_network(study) if network is None else network
    screen = run.call(pipeline.screen_genes, run.training, run.prior).screen
    candidates, training = run.call(
        pipeline.choose_candidates,
        run.training,
        screen,
        study,
        run.is_variant,
        None if study.network.source == "coexpression" else network,
    )
    (patients,) = run.call(pipeline.remove_outcomes, run.held_out, candidates)
    walk = run.call(pipeline.walk_network, run.training, screen, candidates, network, study).walk

    def run_batch(scheme: str, repeats: range) -> RunsByScheme:
        scheme_walk = walk if scheme in WALKING_SCHEMES else None
        arguments = training, patients, candidates, study, scheme, repeats, scheme_walk
        return run.call(pipeline.run_elimination, *arguments).runs

    if run.context.show_message and not run.is_variant:
        run.context.show_message(_describe_expected_time(run, training, patients))
    batches = map_concurrently(lambda batch: run_batch(*batch), _list_batches(study))
    return _Forests(
        screen,
        network,
        run.call(evaluation.evaluate_elimination, batches, run.held_out).concordance,
        run.call(pipeline.summarise_elimination, training, patients, candidates, batches, study),
    )


def _list_batches(study: RrsfStudy) -> list[tuple[str, range]]:
    """The weighting scheme and the repeats of each batch."""
    return [
        (scheme, range(batch[0], batch[-1] + 1))
        for scheme in study.weighting_schemes
        for batch in batched(range(1, study.repeats + 1), study.batch_size, strict=False)
    ]


def _describe_expected_time(
    run: StudyRun[RrsfStudy], training: Dataset, patients: dict[str, Patients]
) -> str:
    (timing,) = time_elimination(training, patients, run.study)
    studies = [run.study, *run.study.get_variants().values()]
    run_counts = [len(repeats) for study in studies for _, repeats in _list_batches(study)]
    job_seconds = [run_count * timing.growth_seconds for run_count in run_counts]
    return format_expected_time(sum(run_counts), job_seconds, run.context.threads)


def _fit_paper_cox(
    run: StudyRun[RrsfStudy], forests: _Forests
) -> tuple[list[FittedModel], pd.DataFrame]:
    models, search = run.call(
        pipeline.search_subsets, run.training, forests.summary.top_genes, run.study, run.disclosed
    )
    return models, run.call(evaluation.evaluate_subsets, search, run.training, run.held_out).chosen


def _run_variants(run: StudyRun[RrsfStudy], network: Network) -> None:
    concordance = []
    chosen = []
    model_lists = []
    held_out_lists = []
    for name, study in run.study.get_variants().items():
        variant = run.start_variant(study)
        is_shared = study.network == run.study.network and study.network.source != "coexpression"
        forests = _fit_forests(variant, network if is_shared else None)
        concordance.append(forests.concordance)
        if name in run.study.signature_variants:
            models, subset_rows = _fit_paper_cox(variant, forests)
            chosen.append(subset_rows)
            model_lists.append(models)
            held_out_lists.append(variant.held_out)
    run.call(
        evaluation.gather_variants, concordance, run.study, chosen, model_lists, held_out_lists
    )

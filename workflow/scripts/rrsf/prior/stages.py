"""The stages that give a study its prior.

`select_prior` precedes the preparation of the datasets, whose held-out patients depend on it.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from rrsf._utils.errors import InputError
from rrsf._utils.threads import map_concurrently
from rrsf.cohort.cohort import Cohort
from rrsf.genes.identifiers import GeneIndex
from rrsf.io.cells import format_truncated_list
from rrsf.io.download import Downloader
from rrsf.io.results import Tables
from rrsf.learners.prior import Prior
from rrsf.prior.barcodes import find_cohort_projects
from rrsf.prior.columns import find_excluded_columns, find_target_columns, may_contain_cancer
from rrsf.prior.overlap import check_no_overlap
from rrsf.prior.table import MIN_GENES, load_prior_table, rename_genes

if TYPE_CHECKING:
    from rrsf.config.study import Study


class SelectionResult(NamedTuple):
    permitted: Prior
    """With all genes of the table, under its names. It may have no column."""
    cohorts_in_prior: list[str]
    """The cohorts whose `known_tcga_samples` may be patients of `permitted`."""
    tables: Tables


class PriorResult(NamedTuple):
    prior: Prior | None
    """None if every column was left out."""
    tables: Tables


def select_prior(
    cohorts: Sequence[Cohort], study: Study, downloader: Downloader, mygene: bool
) -> SelectionResult:
    """Load the table, and leave out the columns of the TCGA projects that `cohorts` belong to."""
    assert study.prior_source is not None
    table = load_prior_table(study.prior_source, downloader)
    study_projects: dict[str, str] = {}
    for cohort in cohorts:
        study_projects = find_cohort_projects(cohort) | study_projects
    excluded = find_excluded_columns(table, study_projects)
    z_scores = table.drop(columns=list(excluded)).dropna(how="all")
    load_index = cache(lambda: GeneIndex.load(downloader, mygene))
    # Names are matched in order, since requests to mygene.info are recorded in that order.
    renamed = [
        (cohort, rename_genes(z_scores, cohort.genes, load_index))
        for cohort in (cohorts if z_scores.size else ())
    ]
    map_concurrently(lambda pair: check_no_overlap(*pair), renamed)
    cohorts_in_prior = [
        cohort.name
        for cohort in cohorts
        if len(cohort.known_tcga_samples)
        and may_contain_cancer(z_scores.columns, cohort.cancer or study.cancer)
    ]
    source = Path(study.prior_source).name
    return SelectionResult(
        Prior(z_scores, find_target_columns(z_scores.columns, study.cancer), excluded, source),
        cohorts_in_prior,
        {"prior_sources": pd.DataFrame(downloader.records)},
    )


def load_prior(
    permitted: Prior, genes: pd.DataFrame, downloader: Downloader, mygene: bool
) -> PriorResult:
    """Match the rows of `permitted` to `genes`, those of the training dataset."""
    if permitted.z_scores.empty:
        return PriorResult(None, {"prior_columns": _build_column_table(permitted)})
    z_scores = rename_genes(permitted.z_scores, genes, lambda: GeneIndex.load(downloader, mygene))
    if len(z_scores) < min(MIN_GENES, len(genes) / 2):
        raise InputError(
            f"`prior` ({permitted.source}) has {len(z_scores)} of the study's genes. It names "
            f"{format_truncated_list(permitted.z_scores.index, 3)}, and the cohorts name "
            f"{format_truncated_list(genes.index, 3)}. Use symbols, Entrez or Ensembl IDs in both, "
            "or set `prior: none`."
        )
    prior = replace(permitted, z_scores=z_scores.reindex(genes.index))
    return PriorResult(prior, {"prior_columns": _build_column_table(prior)})


def _build_column_table(prior: Prior) -> pd.DataFrame:
    """For each column of the table, its `role` and either its gene count or why it was left out."""
    rows = [(name, "left out", None, reason) for name, reason in prior.excluded_columns.items()]
    used = [
        (name, "target" if name in prior.target_columns else "other", gene_count, None)
        for name, gene_count in prior.z_scores.count().items()
    ]
    used.sort(key=lambda row: row[1] != "target")
    table = pd.DataFrame([*rows, *used], columns=["column", "role", "genes", "reason"])
    return table.astype({"genes": "Int64"})

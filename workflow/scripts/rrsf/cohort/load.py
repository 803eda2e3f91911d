"""Loading a `Cohort` from its config entry."""

from collections.abc import Callable
from copy import copy

import numpy as np
import pandas as pd

from rrsf._utils.arrays import take_columns
from rrsf._utils.errors import InputError
from rrsf.cohort import tcga
from rrsf.cohort.cohort import Cohort
from rrsf.cohort.covariates import find_outcome_columns, read_covariates
from rrsf.cohort.expectation import check_counts
from rrsf.cohort.expression import (
    drop_empty_samples,
    drop_genes,
    drop_non_genes,
    drop_sparse_genes,
    merge_repeated_genes,
    stack_samples,
    to_log_scale,
)
from rrsf.cohort.filter_log import FilterLog
from rrsf.cohort.joining import join_tables, make_sample_counter
from rrsf.cohort.outcomes import read_endpoints
from rrsf.cohort.patient_column import check_one_sample_per_patient
from rrsf.cohort.probes import collapse_probes
from rrsf.cohort.variables import apply_filters, read_variables
from rrsf.config.cohort import CohortEntry
from rrsf.genes.identifiers import are_mouse_genes, detect_id_type
from rrsf.io.cells import format_truncated_list, normalize_text
from rrsf.io.column_names import is_clinical_column
from rrsf.io.download import Downloader
from rrsf.io.matrix import Matrix, orient_by_sample_names
from rrsf.preprocessing.non_gene_columns import check_no_gene_is_outcome, find_integer_columns
from rrsf.preprocessing.scale import resolve_scale
from rrsf.sources.base import Assay, Source
from rrsf.sources.clinical import ClinicalColumn, ClinicalData, ClinicalTable
from rrsf.sources.registry import fetch_source


def download_cohort(entry: CohortEntry, downloader: Downloader) -> None:
    """Download every file that `load_cohort` will read."""
    fetch_source(entry, downloader)


def load_cohort(name: str, entry: CohortEntry, downloader: Downloader) -> Cohort:
    """Fetch, read and build the cohort that `entry` describes."""
    cohort_downloader = copy(downloader)
    cohort_downloader.records = []  # the downloader may have served other cohorts
    source = fetch_source(entry, cohort_downloader)()
    downloader.records += [
        record for record in cohort_downloader.records if record not in downloader.records
    ]
    return build_cohort(name, entry, source, cohort_downloader.records)


def build_cohort(
    name: str, entry: CohortEntry, source: Source, records: list[dict[str, str]]
) -> Cohort:
    """Build a cohort from the data in `source`. `records` describes the files that were read.

    Patients with an unknown outcome are kept, since their labels are usable.
    """
    filter_log = FilterLog()
    count_samples = make_sample_counter(source.tables)
    assay_values = [_read_assay(assay, count_samples, entry, filter_log) for assay in source.assays]
    variables = (entry.covariates or {}) | entry.labels
    clinical = _join_clinical_data(assay_values, source, filter_log)
    clinical = apply_filters(entry.select, variables, clinical, filter_log)
    representatives = _select_representative_samples(
        assay_values, entry.patient, clinical, filter_log
    )
    clinical = clinical.select_samples(clinical.samples.intersection(representatives, sort=False))
    check_counts(name, entry, clinical)
    clinical = apply_filters(entry.filters, variables, clinical, filter_log)

    representatives = representatives[representatives.isin(clinical.samples)]
    endpoints = read_endpoints(entry.outcomes, clinical, filter_log)
    outcomes = list(endpoints.values())
    if entry.patient is None:
        check_one_sample_per_patient(clinical, outcomes)
    expression, scale = _build_expression(
        assay_values, source, representatives, entry, clinical, outcomes, filter_log
    )
    covariates, optional_covariates = read_covariates(entry, clinical, filter_log)
    if are_mouse_genes(expression.columns):
        filter_log.record(
            "genes", "named as mouse or rat genes", detail=format_truncated_list(expression.columns)
        )
    labels = read_variables(entry.labels, clinical, filter_log, as_classes=True)

    names = _get_patient_names(entry.patient, clinical)
    is_known_tcga = names.isin(entry.known_tcga_samples)
    is_known_tcga |= clinical.samples.isin(entry.known_tcga_samples)
    other_patients = clinical.select_samples(clinical.samples[~is_known_tcga])

    def index_by_patient(table: pd.DataFrame) -> pd.DataFrame:
        table = table.set_axis(names.rename("sample"))
        return table if names.is_monotonic_increasing else table.sort_index()

    return Cohort(
        name=name,
        expression=index_by_patient(expression),
        endpoints={
            endpoint_type: index_by_patient(outcome) for endpoint_type, outcome in endpoints.items()
        },
        covariates=index_by_patient(covariates),
        labels=index_by_patient(labels),
        genes=_build_gene_table(expression.columns, source),
        filter_log=filter_log.to_frame(),
        sources=records,
        scale=scale,
        preselected=entry.preselected,
        optional_covariates=index_by_patient(optional_covariates),
        cancer=entry.cancer,
        tcga_projects=entry.get_tcga_projects(),
        tcga_barcodes=tcga.find_barcodes(table.cells for table in other_patients.tables),
        known_tcga_samples=names[is_known_tcga].sort_values().rename("sample"),
    )


def _read_assay(
    assay: Assay,
    count_samples: Callable[[pd.Index], int],
    entry: CohortEntry,
    filter_log: FilterLog,
) -> pd.DataFrame:
    """An assay's usable samples by its genes or probes."""
    if assay.sample_table is None:
        frames = [orient_by_sample_names(matrix, count_samples) for matrix in assay.matrices]
    else:
        frames = [_rename_to_accessions(matrix, assay.sample_table) for matrix in assay.matrices]
    for frame, matrix in zip(frames, assay.matrices, strict=True):
        filter_log.record("samples", "read", len(frame), matrix.name)
        filter_log.add_note("genes", "annotation or totals, not read as values", matrix.annotation)
    values = stack_samples([drop_empty_samples(frame, filter_log) for frame in frames], filter_log)
    filter_log.record(
        "genes", "read", values.shape[1], format_truncated_list(m.name for m in assay.matrices)
    )
    return tcga.select_one_tumour_per_patient(values, entry.tcga_sample_types, filter_log)


def _rename_to_accessions(matrix: Matrix, sample_table: ClinicalTable) -> pd.DataFrame:
    """Samples by genes, renamed from the GEO field that the submitter used, such as the title."""
    values = orient_by_sample_names(matrix, make_sample_counter([sample_table]))
    clinical = join_tables(values.index, [sample_table], FilterLog())
    accessions = clinical.read_values(
        clinical.require_columns("geo_accession"), lambda column: column.cells
    )
    return values.rename(index=accessions.dropna().to_dict())


def _join_clinical_data(
    assay_values: list[pd.DataFrame], source: Source, filter_log: FilterLog
) -> ClinicalData:
    samples = pd.Index(
        sorted({name for values in assay_values for name in values.index}), dtype=str
    )
    clinical = join_tables(samples, source.tables, filter_log)
    has_row = samples.isin([name for table in clinical.tables for name in table.cells.index])
    filter_log.drop("samples", "no clinical row", samples[~has_row])
    return clinical.select_samples(samples[has_row])


def _select_representative_samples(
    assay_values: list[pd.DataFrame],
    patient: str | None,
    clinical: ClinicalData,
    filter_log: FilterLog,
) -> pd.Series:
    """Map each retained sample to the sample that represents its patient."""
    samples = clinical.samples.to_series()
    if patient is None:
        return samples
    ids = clinical.read_values(
        clinical.require_columns(patient), lambda column: column.cells.map(normalize_text)
    )
    ids = ids.astype(object).where(ids.notna(), "sample " + samples)
    first_samples = [ids[ids.index.isin(values.index)].drop_duplicates() for values in assay_values]
    used = pd.concat(first_samples)
    filter_log.drop("samples", "further sample of a patient", samples.index.difference(used.index))
    filter_log.drop("samples", "combined with another platform's", used.index[used.duplicated()])
    return used.index.to_series().groupby(used).transform("first")


def _get_patient_names(patient: str | None, clinical: ClinicalData) -> pd.Index:
    """Patient names that are equal across cohorts, whichever sample of a patient was measured."""
    samples = clinical.samples
    names = samples.map(tcga.get_patient_barcode)
    if patient is not None:
        ids = clinical.read_values(clinical.require_columns(patient), _get_patient_ids).astype(
            object
        )
        names = pd.Index(ids.where(ids.notna() & ~samples.map(tcga.is_barcode), names))
    return names if names.is_unique else samples


def _get_patient_ids(column: ClinicalColumn) -> pd.Series:
    """Each patient's identifier as first written in `column`."""
    return column.cells.groupby(column.cells.map(normalize_text)).transform("first")


def _build_expression(
    assay_values: list[pd.DataFrame],
    source: Source,
    representatives: pd.Series,
    entry: CohortEntry,
    clinical: ClinicalData,
    outcomes: list[pd.DataFrame],
    filter_log: FilterLog,
) -> tuple[pd.DataFrame, str]:
    """The selected patients by sorted genes on a log scale, and the scale of the source."""
    frames = []
    for values, assay in zip(assay_values, source.assays, strict=True):
        selected = representatives[representatives.index.isin(values.index)].sort_values()
        if selected.empty:
            filter_log.drop("genes", "platform without a chosen sample", values.columns)
            continue
        values = values.reindex(selected.index).set_axis(pd.Index(selected))
        values = drop_non_genes(values, filter_log)
        if not assay.platform:
            values = _drop_clinical_columns(values, entry, clinical, filter_log)
            check_no_gene_is_outcome(values, outcomes, assay.source)
        scale = _get_scale(values, entry.scale, assay, filter_log)
        values = to_log_scale(values, scale, assay.source, filter_log)
        if assay.probes is not None:
            values = collapse_probes(values, assay.probes, assay.source, filter_log)
        elif assay.platform and detect_id_type(values.columns) == "entrez":
            values = values.add_prefix(f"{assay.platform}:")  # numbered probes are no Entrez IDs
        frames.append(values.reindex(clinical.samples))
    if len(frames) > 1:
        filter_log.record(
            "genes", "platforms combined", detail="their differences are not corrected"
        )
    values = merge_repeated_genes(pd.concat(frames, axis=1), filter_log)
    values = drop_sparse_genes(values, entry.max_missing, filter_log)
    if values.empty:
        raise InputError(
            f"{source.assays[0].source}: every gene is missing in more than "
            f"{entry.max_missing:.0%} of the samples. Raise `max_missing`, or check the table."
        )
    order = values.columns.argsort()
    genes = values.columns[order].rename("gene")
    numbers = take_columns(values.to_numpy(), order)
    return pd.DataFrame(numbers, values.index, genes, copy=False), scale


def _drop_clinical_columns(
    values: pd.DataFrame, entry: CohortEntry, clinical: ClinicalData, filter_log: FilterLog
) -> pd.DataFrame:
    is_clinical = values.columns.isin(find_outcome_columns(entry, clinical))
    is_clinical |= np.array([is_clinical_column(name) for name in values.columns.tolist()], bool)
    values = drop_genes(values, is_clinical, "clinical column", filter_log)
    if entry.scale == "counts":
        return values
    return drop_genes(
        values, find_integer_columns(values), "only integers, unlike a gene", filter_log
    )


def _get_scale(
    values: pd.DataFrame, configured_scale: str, assay: Assay, filter_log: FilterLog
) -> str:
    scale = resolve_scale(values, configured_scale, assay.source)
    detail = "as stated"
    if configured_scale == "auto":
        detail = "judged from the values; set `scale` if that is wrong"
        if scale == "counts" and assay.platform:  # an array's intensities, rounded
            scale = "linear"
    filter_log.record("genes", f"scale: {scale}", detail=detail)
    return scale


def _build_gene_table(genes: pd.Index, source: Source) -> pd.DataFrame:
    """The `symbol` and `kind` (biotype) that `source` gives for each of `genes`."""
    probe_tables = [assay.probes for assay in source.assays if assay.probes is not None]
    if probe_tables:
        table = pd.concat(probe_tables).drop_duplicates("gene").set_index("gene")
    else:
        are_symbols = not source.assays[0].platform and detect_id_type(genes) == "symbol"
        table = pd.DataFrame({"symbol": genes} if are_symbols else {}, genes)
    return table.reindex(index=genes, columns=["symbol", "kind"]).astype(object)

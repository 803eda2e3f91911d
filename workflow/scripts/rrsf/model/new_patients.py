"""Expression values without a clinical table, as `rrsf predict` receives them."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress

import numpy as np
import pandas as pd

from rrsf._utils.errors import InputError
from rrsf.cohort.expression import drop_genes, drop_non_genes, merge_repeated_genes, to_log_scale
from rrsf.cohort.filter_log import FilterLog
from rrsf.cohort.tcga import is_tumour
from rrsf.genes.identifiers import normalize_identifiers
from rrsf.io.cells import format_truncated_list
from rrsf.io.column_names import is_clinical_column
from rrsf.io.matrix import Matrix, orient_matrix
from rrsf.preprocessing.scale import resolve_scale

_ACCESSION = re.compile(r"ENS[A-Z]*G\d{11}.*|.+_at|.+\|\d+")
_SYMBOL = re.compile(r"[A-Z][A-Z0-9orf.-]{1,14}")
_MIN_NAMES = 5  # fewer names are not enough to recognise a pattern
_MIN_GENES_FOR_COUNTS = 100
_TUMOUR_TYPES = (*range(1, 10), 40)  # TCGA's codes of primary, recurrent and metastatic tumours
UNKNOWN_SCALE = "unknown"


def convert_expression(
    matrix: Matrix,
    scale: str = "auto",
    known_genes: Collection[str] = (),
    training_scale: str | None = None,
    notify: Callable[[str], None] = print,
) -> tuple[pd.DataFrame, str]:
    """Samples by genes on a log scale, with the file's names and order, and the file's scale.

    `known_genes` identify the axis of genes. `training_scale` is the scale of the training
    file that these values must match, or `UNKNOWN_SCALE`. Only samples that a TCGA barcode marks as
    no tumour are left out, and no gene for being sparse or weakly expressed: a model may need it.
    """
    source = matrix.source
    discarded_log = FilterLog()
    normalized_genes = set(normalize_identifiers(known_genes))
    if normalized_genes.intersection(normalize_identifiers([matrix.index_name])):
        raise InputError(
            f"{source} starts with the gene {matrix.index_name}, so its samples have no names. Add "
            "a header above the values, or a first column, with a name for each sample."
        )
    values = orient_matrix(matrix, rows=not _has_genes_in_rows(matrix, known_genes))
    is_clinical = [
        is_clinical_column(name) and normalized not in normalized_genes
        for name, normalized in zip(
            values.columns, normalize_identifiers(values.columns), strict=True
        )
    ]
    values = drop_non_genes(
        drop_genes(values, np.array(is_clinical), "clinical", discarded_log), discarded_log
    )
    values = _drop_normal_tissue(values, source, notify)
    if scale == "auto" and training_scale:
        scale = _infer_from_training_scale(values, training_scale, source)
    resolved_scale = resolve_scale(values, scale, source)
    if resolved_scale == "counts" != scale and values.shape[1] < _MIN_GENES_FOR_COUNTS:
        raise InputError(
            f"{source} seems to hold read counts, but {values.shape[1]} genes do not show a "
            "library's size. Give the counts of all genes, or set `scale` to linear or counts."
        )
    values = to_log_scale(values, resolved_scale, source, discarded_log, keep_low_counts=True)
    values = merge_repeated_genes(values, discarded_log).rename_axis(index="sample", columns="gene")
    return values, resolved_scale


def _drop_normal_tissue(
    values: pd.DataFrame, source: str, notify: Callable[[str], None]
) -> pd.DataFrame:
    is_kept = np.array([is_tumour(sample, _TUMOUR_TYPES) for sample in values.index], bool)
    if is_kept.all():
        return values
    description = (
        "normal tissue or controls by their TCGA barcodes: "
        f"{format_truncated_list(values.index[~is_kept], 3)}"
    )
    if not is_kept.any():
        raise InputError(f"All samples of {source} are {description}. Give tumour samples.")
    notify(f"{(~is_kept).sum()} samples are left out as {description}.")
    return values[is_kept]


def _infer_from_training_scale(values: pd.DataFrame, training_scale: str, source: str) -> str:
    """The training file's scale, unless that is unknown or the values contradict it."""
    if training_scale != UNKNOWN_SCALE:
        with suppress(InputError):
            return resolve_scale(values, training_scale, source)
    scale = resolve_scale(values, "auto", source)
    if scale == "counts":
        raise InputError(
            f"{source} looks like read counts, and the model does not record counts as its "
            "training scale. Pass --scale linear for rounded intensities, or --scale counts if the "
            "training values were counts or log2 counts per million."
        )
    return scale


def _has_genes_in_rows(matrix: Matrix, known_genes: Collection[str]) -> bool:
    normalized_genes = set(normalize_identifiers(known_genes))
    axes = matrix.values.index, matrix.values.columns
    # Numbered samples would be misread as Entrez IDs.
    row_score, column_score = (
        0
        if _are_serial(names)
        else len(normalized_genes.intersection(normalize_identifiers(names)))
        for names in axes
    )
    if row_score == column_score:
        row_score, column_score = map(_are_gene_names, axes)
    if row_score == column_score:
        example = (
            f", such as {format_truncated_list(dict.fromkeys(known_genes), 3)}"
            if normalized_genes
            else ""
        )
        raise InputError(
            f"{matrix.source}: it is not clear whether the rows "
            f"({format_truncated_list(axes[0], 3)}) or the columns "
            f"({format_truncated_list(axes[1], 3)}) are genes. Name the genes by symbol, Entrez ID "
            f"or Ensembl ID{example}."
        )
    return row_score > column_score


def _are_serial(names: pd.Index) -> bool:
    """Whether the names are numbers that leave few gaps, as Entrez IDs never are."""
    if not all(name.isdecimal() for name in names):
        return False
    numbers = [int(name) for name in names]
    return len(numbers) > 1 and max(numbers) - min(numbers) < 2 * len(numbers)


def _are_gene_names(names: pd.Index) -> bool:
    def is_mostly_matched(pattern: re.Pattern[str]) -> bool:
        return names.str.fullmatch(pattern).mean() > 0.5

    if is_mostly_matched(_ACCESSION):
        return True
    if len(names) < _MIN_NAMES:
        return False
    if is_mostly_matched(re.compile(r"\d+")):
        return not _are_serial(names)
    # Samples' names share a few stems, such as GSM or TCGA; symbols do not.
    return is_mostly_matched(_SYMBOL) and names.str[:1].nunique() >= min(len(names) / 2, 10)

"""Finding the rows of clinical tables that belong to each sample."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

import pandas as pd

from rrsf._utils.errors import InputError
from rrsf.cohort import tcga
from rrsf.cohort.filter_log import FilterLog
from rrsf.io.cells import format_truncated_list, mask_missing, normalize_text
from rrsf.io.column_names import is_identifier_column
from rrsf.io.matrix import is_row_numbers, strip_file_name
from rrsf.sources.clinical import (
    ClinicalData,
    ClinicalTable,
    build_missing_column_error,
    find_column_index,
)

# Compiled, since they are applied to every gene's name to find the axis of the samples.
_SEPARATOR = re.compile(r"[\W_]")
_NUMBER_PREFIX = re.compile(r"^x?0*(?=\d)")
_SUFFIXED_ACCESSION = re.compile(r"(?i)(GSM\d+)[_.-]")
MAX_FIRST_ROW_NUMBER = 1000  # a filtered table keeps its rows' old numbers


def join_tables(
    samples: pd.Index, tables: Iterable[ClinicalTable], filter_log: FilterLog
) -> ClinicalData:
    """Find each table's rows for the samples."""
    clinical = ClinicalData(samples, [])
    for table in tables:
        names = samples.to_series()
        if table.read_options.matches:
            columns = clinical.require_columns(table.read_options.matches)
            names = clinical.read_values(columns, lambda column: column.cells).dropna()
        keys = _find_configured_keys(table) or [_infer_key(table, names)]
        pairs = pd.concat(
            _match_rows(names, table.cells.iloc[:, key]) for key in keys
        ).drop_duplicates()
        ids = table.cells.iloc[:, keys[0]]
        if pairs.empty:
            raise InputError(
                f"{table.source} has no row for any sample. The samples are "
                f"{format_truncated_list(names, 3)}, but its column {ids.name!r} has "
                f"{format_truncated_list(ids.dropna(), 3)}. Use the same names in both."
            )
        if (
            _are_row_indices(samples)
            and not table.read_options.key
            and "0" not in set(pairs["sample"])
        ):
            raise InputError(
                f"The samples are numbered from 0, but {table.source} has no sample 0, so the "
                "numbers may be positions. Use the same sample names in both tables."
            )
        unused = ids.drop(pairs["row"]).fillna("(no name)")
        filter_log.add_note("samples", "clinical rows without an expression sample", unused)
        cells = table.cells.loc[pairs["row"]].set_axis(pairs["sample"].to_numpy())
        joined = replace(table, cells=cells, keys=[*table.keys, *cells.columns[keys]])
        clinical = ClinicalData(samples, [*clinical.tables, joined])
    return clinical


def _are_row_indices(samples: pd.Index) -> bool:
    return set(samples) == set(map(str, range(len(samples))))


def make_sample_counter(tables: Iterable[ClinicalTable]) -> Callable[[pd.Index], int]:
    """Return a function that counts the `names` with a row, for the best key column of `tables`."""
    key_sets = [
        set(table.cells.iloc[:, key].dropna().map(_normalize_patient_name))
        for table in tables
        for key in _find_configured_keys(table) or _find_candidate_keys(table)
    ]

    def count_samples(names: pd.Index) -> int:
        normalized = set(map(_normalize_patient_name, names.tolist()))
        return max((len(normalized & ids) for ids in key_sets), default=0)

    return count_samples


def _find_configured_keys(table: ClinicalTable) -> list[int]:
    indices = [find_column_index(table, name) for name in table.read_options.key]
    if None in indices:
        raise build_missing_column_error([table.read_options.key[indices.index(None)]], [table])
    return [index for index in indices if index is not None]


def _find_candidate_keys(table: ClinicalTable) -> list[int]:
    """Columns with enough distinct values to identify rows, even with a few rows a patient."""
    distinct_counts = table.cells.nunique().to_numpy()
    return [
        i for i, count in enumerate(distinct_counts) if i == 0 or 5 * count >= distinct_counts.max()
    ]


def _is_possible_row_number_column(ids: pd.Series) -> bool:
    """Whether a column holds small numbers under a name that does not say that they are IDs."""
    cells = mask_missing(ids).dropna().astype(str)
    if cells.empty or is_identifier_column(str(ids.name)) or cells.str.match(r"0\d").any():
        return False
    numbers = pd.to_numeric(cells.str.replace(",", "."), errors="coerce")
    return bool(numbers.notna().all() and numbers.min() <= MAX_FIRST_ROW_NUMBER)


def _infer_key(table: ClinicalTable, names: pd.Series) -> int:
    """The index of the column that matches most `names`. An exact match counts twice."""
    columns = {i: table.cells.iloc[:, i] for i in _find_candidate_keys(table)}
    pairs = {i: _match_rows(names, ids) for i, ids in columns.items()}
    match_counts = {i: pairs[i]["sample"].nunique() for i in columns}
    row_number_columns = {
        i: columns.pop(i) for i in list(columns) if _is_possible_row_number_column(columns[i])
    }
    for i, ids in row_number_columns.items():
        if match_counts[i] > 2 * max((match_counts[other] for other in columns), default=-1):
            column = f"the column {ids.name!r}" if ids.name else "an unnamed column"
            raise InputError(
                f"{table.source}: the samples ({format_truncated_list(names, 3)}) can only be "
                f"matched to {column}, which may hold row numbers. Use the same sample names in "
                "both tables. If it does hold them, name it `sample`, or give the file as "
                "`{path: ..., key: COLUMN}`."
            )
    match_scores = {i: match_counts[i] + names.isin(ids).sum() for i, ids in columns.items()}
    best = max(match_scores, key=match_scores.__getitem__)
    for candidate, ids in columns.items():
        # Numeric sample names also match unrelated numeric columns.
        if match_scores[candidate] > 0.8 * match_scores[best] and ids.dropna().is_unique:
            agreement_count = pairs[candidate].merge(pairs[best])["sample"].nunique()
            if 2 * agreement_count < pairs[best]["sample"].nunique():
                raise InputError(
                    f"{table.source}: both {columns[best].name!r} and {ids.name!r} could hold the "
                    "sample names. Give the file as `{path: ..., key: COLUMN}`."
                )
    _check_not_serial_numbers(table, columns[best], names)
    return best


def _check_not_serial_numbers(table: ClinicalTable, ids: pd.Series, names: pd.Series) -> None:
    """Reject a key of 1, 2, 3 if identifiers such as P39, P45 would pair the rows differently."""
    if not is_row_numbers(list(ids.astype(str))):
        return
    for column_name, cells in table.cells.items():
        numbers = cells.str.extract(r"^\D+0*(\d+)$")[0]
        is_alternative = numbers.is_unique and names.isin(numbers).mean() > 0.8
        if is_alternative and (numbers != ids).mean() > 0.5:
            raise InputError(
                f"{table.source}: {ids.name!r} numbers the rows, and {column_name!r} gives them "
                f"other numbers ({format_truncated_list(cells, 3)}). Use the same sample names in "
                "both tables, or give the file as `{path: ..., key: COLUMN}`."
            )


def _match_rows(names: pd.Series, ids: pd.Series) -> pd.DataFrame:
    """Pairs of `sample` and `row`, each found by the strictest normalization that matches."""
    samples = pd.DataFrame({"sample": names.index, "id": names.to_numpy()})
    rows = pd.DataFrame({"row": ids.index, "id": ids.to_numpy()}).dropna()
    matches = []
    for normalize in (
        str,
        _normalize_sample_name,
        tcga.get_sample_barcode,
        _normalize_patient_name,
    ):
        sample_keys, row_keys = (
            frame.assign(id=frame["id"].map(normalize).astype(object)) for frame in (samples, rows)
        )
        if normalize is _normalize_sample_name:  # skip names that collide when normalized
            is_unambiguous = samples["id"].groupby(sample_keys["id"]).transform("nunique") == 1
            sample_keys = sample_keys[is_unambiguous]
            samples = samples[is_unambiguous]
        pairs = sample_keys.merge(row_keys, on="id")[["sample", "row"]]
        matches.append(pairs)
        samples = samples[~samples["sample"].isin(pairs["sample"])]
        rows = rows[~rows["row"].isin(pairs["row"])]
        if samples.empty:
            break
    return pd.concat(matches, ignore_index=True)


def _normalize_sample_name(name: str) -> str:
    """Remove from `name` what R and spreadsheets change: case, punctuation, leading X or zeros."""
    name = _SEPARATOR.sub(".", normalize_text(strip_file_name(name)))
    return _NUMBER_PREFIX.sub("", name)


def _normalize_patient_name(name: str) -> str:
    """As `_normalize_sample_name`, after truncating to a TCGA patient barcode or a GSM number."""
    name = tcga.get_patient_barcode(name)
    match = _SUFFIXED_ACCESSION.match(name)
    return _normalize_sample_name(match[1] if match else name)

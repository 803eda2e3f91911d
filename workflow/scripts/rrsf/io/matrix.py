"""Expression tables as numbers, samples by genes, from files in either orientation."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from rrsf._utils.errors import InputError
from rrsf.config.cohort import ReadOptions
from rrsf.io.cells import (
    MISSING_MARKERS,
    NumberParseError,
    find_dates,
    format_truncated_list,
    is_number,
    normalize_text,
    parse_numbers,
)
from rrsf.io.column_names import is_identifier_column
from rrsf.io.tables import (
    Grid,
    check_row_count,
    check_size,
    read_grid,
    to_text_column,
    translate_read_errors,
)

_ENTREZ_COLUMN = re.compile(r"entrez[ _.]?(gene)?[ _.]?(id)?")
_GENE_ID_COLUMN = re.compile(r"(entrez|ensembl|ncbi)[ _.]?(gene)?[ _.]?(id)?|gene[ _.]?id")
_GENE_ID = r"[1-9]\d*|ENS[A-Z]*G\d{11}\S*"
_NAME_COLUMN = re.compile(
    r"((gene|hugo|entrez|ensembl|probe|sample|patient|symbol|name|id)s?[ _.]?)+"
)
# Numeric columns in which featureCounts, cBioPortal and the like describe a gene.
_ANNOTATION = re.compile(rf"chr|start|end|strand|length|gene[ _.]?id|{_ENTREZ_COLUMN.pattern}")
_SAMPLE_FILE = re.compile(r"(?i)(?:.*[/\\])?(.+)\.(bam|sam|cel)(\.gz)?")
_TOTALS = ("total", "sum", "mean", "average")

ColumnPredicate = Callable[[str], bool] | None


@dataclass(frozen=True)
class Matrix:
    """The numbers of a table, in the orientation of its file."""

    values: pd.DataFrame
    """Rows without a name are named by the empty string."""
    source: str
    annotation: list[str]
    """The names of the columns and rows that held no measurements."""
    index_name: str = ""
    """The header of the column of row names."""
    has_row_numbers: bool = False
    """Whether the rows have no names but 1, 2, 3, in a column that is not named as identifiers."""

    @property
    def name(self) -> str:
        return Path(self.source).name


def read_matrix(
    path: Path, options: ReadOptions | None = None, skip: ColumnPredicate = None
) -> Matrix:
    """Read a numeric table with row and column names, without the columns that `skip` selects."""
    options = options or ReadOptions()
    # A stated decimal mark may differ from the one that fast parsing would assume.
    grid = read_grid(path, options.sheet, infer_numbers=options.decimal != ",")
    with translate_read_errors(path):
        matrix = parse_matrix(grid, str(path), options, skip)
    del grid
    pa.default_memory_pool().release_unused()  # or the parsed table would be held to the end
    return matrix


def parse_matrix(
    grid: Grid, source: str, options: ReadOptions, skip: ColumnPredicate = None
) -> Matrix:
    """Separate a grid's row names, annotation and numbers."""
    table = grid.cells
    column_names = grid.cells.column_names
    check_size(source, table.num_rows, table.num_columns)
    check_row_count(source, table.num_rows)
    key_index = _find_key_column(table, options, source)
    row_names = _read_row_names(table, key_index)
    other_indices = [
        i
        for i in range(len(column_names))
        if i != key_index and (column_names[i] or _get_first_cells(table[i]))
    ]
    measured_indices = [
        i for i in other_indices if column_names[i] and _is_measurement(column_names[i], table[i])
    ]
    measured_indices = [i for i in measured_indices if not (skip and skip(column_names[i]))]
    if not measured_indices or not table.num_rows:
        raise InputError(
            f"{source} holds no expression values. It should have a header, a first column of "
            "names, and numbers in the other columns."
        )
    values = _parse_values(table.select(measured_indices), row_names, grid, source, options.decimal)
    frame = pd.DataFrame(
        values.T, row_names, [column_names[i] for i in measured_indices], copy=False
    )
    is_total = row_names.str.casefold().isin(_TOTALS)
    is_blank = row_names == ""
    is_blank[is_blank] = np.isnan(values[:, is_blank]).all(axis=0)
    annotation_columns = [
        column_names[i] or f"column {i + 1}" for i in sorted({*other_indices} - {*measured_indices})
    ]
    frame = frame[~(is_blank | is_total)] if (is_blank | is_total).any() else frame
    is_unnamed = not options.key and not is_identifier_column(column_names[key_index])
    has_row_numbers = is_unnamed and is_row_numbers(frame.index.tolist())
    return Matrix(
        frame,
        source,
        [*annotation_columns, *row_names[is_total]],
        column_names[key_index],
        has_row_numbers,
    )


def orient_by_sample_names(
    matrix: Matrix, count_samples: Callable[[pd.Index], int]
) -> pd.DataFrame:
    """Samples by genes, with the axis that has the higher `count_samples` as the rows."""
    row_matches, column_matches = map(count_samples, matrix.values.axes)
    if row_matches > column_matches and matrix.has_row_numbers:
        raise InputError(
            f"{matrix.source}: its samples have only row numbers, which do not identify them. Add "
            "a first column `sample` with the names that the clinical table has."
        )
    return orient_matrix(matrix, rows=row_matches > column_matches)


def orient_matrix(matrix: Matrix, rows: bool) -> pd.DataFrame:
    """Samples by genes. `rows` is true if `matrix` has the samples in its rows."""
    values = matrix.values if rows else matrix.values.T
    values = values.set_axis(values.index.map(strip_file_name))
    if (repeated := values.index[values.index.duplicated()].unique()).size:
        raise InputError(
            f"{matrix.source} has several samples named "
            f"{format_truncated_list(map(repr, repeated))}. "
            "Give each sample its own name, or remove the repeats."
        )
    return values


def strip_file_name(name: str) -> str:
    """A sample's name, without the directory and extension of its BAM, SAM or CEL file."""
    match = _SAMPLE_FILE.fullmatch(name) if "." in name else None
    return match[1] if match else name


def _find_key_column(table: pa.Table, options: ReadOptions, source: str) -> int:
    column_names = [normalize_text(column_name) for column_name in table.column_names]
    if options.key:
        if normalize_text(options.key[0]) not in column_names:
            raise InputError(
                f"{source} has no column {options.key[0]!r}. Set `key` to one of "
                f"{format_truncated_list(table.column_names)}."
            )
        return column_names.index(normalize_text(options.key[0]))
    nonempty_indices = (i for i in range(table.num_columns) if _get_first_cells(table[i]))
    first = next(nonempty_indices, 0)
    second = next(nonempty_indices, None)
    first_cells = _get_first_cells(table[first])
    if (
        not first_cells
        or _NAME_COLUMN.fullmatch(column_names[first])
        or not all(map(is_number, first_cells))
    ):
        return first
    # Numbers may be Entrez IDs or samples' names, but also row numbers or measurements.
    is_unnamed = column_names[first] in ("", "index", "unnamed: 0")
    candidates = [
        i for i, column_name in enumerate(column_names) if _NAME_COLUMN.fullmatch(column_name)
    ]
    if is_row_numbers(first_cells) and second is not None:
        candidates += [second] if is_unnamed or not _is_measurement("", table[second]) else []
    elif is_unnamed:
        candidates = []
    key = next((i for i in candidates if _is_possible_name_column(table[i])), first)
    if key == first and not _is_possible_name_column(table[first]):
        raise InputError(
            f"{source}: its first column holds values such as {first_cells[0]}, not names. Put the "
            "names of the genes or samples first, or give the file as `{path: ..., key: COLUMN}`."
        )
    return key


def is_row_numbers(cells: list[str]) -> bool:
    return any(all(cell == str(i) for i, cell in enumerate(cells, start)) for start in (0, 1))


def _is_possible_name_column(column: pa.ChunkedArray) -> bool:
    cells = _get_first_cells(column)
    name_count = sum(cell.isdigit() or not is_number(cell) for cell in cells)
    return 2 * min(name_count, len(set(cells))) > len(cells)


def _read_row_names(table: pa.Table, key: int) -> pd.Index:
    """The key column, with a gene's ID in place of a symbol that is absent, shared or a date."""
    names = to_text_column(table[key]).to_pandas()
    for index, column_name in enumerate(table.column_names):
        if index != key and _GENE_ID_COLUMN.fullmatch(normalize_text(column_name)):
            ids = to_text_column(table[index]).to_pandas()
            ids = ids.where(ids.str.fullmatch(_GENE_ID, na=False))
            is_shared = ids.groupby(names).transform("nunique") > 1
            needs_id = names.isna() | is_shared | find_dates(names)
            names = names.mask(needs_id & ids.notna(), ids)
    return pd.Index(names.fillna(""), dtype=str).rename(None)


def _get_first_cells(column: pa.ChunkedArray) -> list[str]:
    """The first cells of a column that are not missing."""
    cells: Iterable[str] = to_text_column(column.drop_null()[:200]).drop_null().to_pylist()
    return [cell for cell in cells if cell.casefold() not in MISSING_MARKERS]


def _is_parsed(column: pa.ChunkedArray) -> bool:
    arrow_type = column.type
    return (
        pa.types.is_floating(arrow_type)
        or pa.types.is_integer(arrow_type)
        or pa.types.is_null(arrow_type)
    )


def _is_measurement(column_name: str, column: pa.ChunkedArray) -> bool:
    if _ANNOTATION.fullmatch(normalize_text(column_name)) or normalize_text(column_name) in _TOTALS:
        return False
    if _is_parsed(column):
        return True
    # Negatives written as (1.5) or 1.5- must raise an error, and not be classed as annotation.
    cells = [cell.strip("()-") for cell in _get_first_cells(column)[:20]]
    return 2 * sum(map(is_number, cells)) >= len(cells)


def _parse_values(
    table: pa.Table, names: pd.Index, grid: Grid, source: str, decimal: str | None
) -> np.ndarray:
    """The values of `table` as floats, of shape (n_columns, n_rows)."""
    values = np.empty((table.num_columns, table.num_rows))
    unparsed_indices = []
    for position, column in enumerate(table.columns):
        if _is_parsed(column):
            values[position] = column.cast(pa.float64(), safe=False).to_numpy()
        else:
            unparsed_indices.append(position)
    if unparsed_indices:  # parsed together, so that one decimal mark applies to all
        chunks = [chunk for i in unparsed_indices for chunk in table[i].cast(pa.string()).chunks]
        try:
            numbers = parse_numbers(pa.chunked_array(chunks), decimal, grid.semicolons)
        except NumberParseError as error:
            column, row = divmod(error.position, table.num_rows)
            column_name = table.column_names[unparsed_indices[column]]
            raise InputError(
                f"{source}, row {names[row]!r}, column {column_name!r}: {error}."
            ) from error
        values[unparsed_indices] = numbers.reshape(len(unparsed_indices), -1)
    return values

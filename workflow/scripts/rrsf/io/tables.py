"""The one reader of users' tables: CSV, TSV, gzip, workbooks, Parquet and R files."""

import csv
import io
import lzma
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

import charset_normalizer
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from rrsf._utils.errors import InputError
from rrsf.io.cells import MISSING_MARKERS, THREE_DIGIT_INTEGER, is_number
from rrsf.io.containers import read_r_table, read_sheet
from rrsf.io.layout import find_header, find_separator, split_lines

MAX_BYTES = 8 * 10**9
MAX_COMPRESSED_BYTES = 3 * 10**9
MAX_WORKBOOK_BYTES = 300 * 10**6
MAX_COLUMNS = 250_000
MAX_ROWS = 2_000_000
MAX_VALUES = 10**9
MAX_LINE_CHARACTERS = 50 * MAX_COLUMNS
_HEAD_LINES = 60
_ENCODING_SAMPLE_BYTES = 1 << 22
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030"]
_SECOND_HEADER_NAME = re.compile(r"(?i)|composite element ref|((gene|probe|symbol|name|id)[ _.]?)+")
_WORKBOOK_SUFFIXES = {".xlsx", ".xlsm", ".xls", ".ods"}
_PARQUET_SUFFIXES = {".parquet", ".pq"}
_R_SUFFIXES = {".rds", ".rda", ".rdata"}


@dataclass(frozen=True)
class Grid:
    """The cells below a table's header."""

    cells: pa.Table
    """Column names are as written, so they may be empty or repeated."""
    first_row: int = 2
    """The number that a spreadsheet would show beside the first row of `cells`."""
    semicolons: bool = False
    """Whether semicolons separated the cells, which suggests decimal commas."""


def read_table(path: Path, sheet: str | None = None, header: bool = True) -> pd.DataFrame:
    """Read a table as stripped text, NaN where empty, indexed by its row numbers in the file.

    Captions, comments and empty rows are skipped. With `header=False` the header counts as a
    row, and columns are numbered.
    """
    with translate_read_errors(path):
        return to_text_frame(read_grid(path, sheet), header)


def to_text_frame(grid: Grid, header: bool = True) -> pd.DataFrame:
    """A grid in the form that `read_table` returns."""
    column_names = grid.cells.column_names
    columns = [
        to_text_column(column).to_numpy(zero_copy_only=False) for column in grid.cells.columns
    ]
    frame = pd.DataFrame(dict(enumerate(columns)), dtype=object)
    frame.index += grid.first_row
    nonempty_indices = [
        i for i, has_values in enumerate(frame.notna().any()) if has_values or column_names[i]
    ]
    frame = frame[nonempty_indices].dropna(how="all")
    column_names = [column_names[position] for position in frame.columns]
    if header:
        frame.columns = column_names
    else:
        header_row = pd.DataFrame(
            [[column_name or None for column_name in column_names]], [grid.first_row - 1]
        )
        frame = pd.concat([header_row, frame.set_axis(header_row.columns, axis=1)])
    return pd.DataFrame(np.where(frame.notna(), frame, np.nan), frame.index, frame.columns, object)


def to_text_column(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """A column as stripped text, null where empty."""
    text = pc.utf8_trim_whitespace(column.cast(pa.string()))
    return pc.if_else(pc.equal(text, ""), None, text)


def read_grid(path: Path, sheet: str | None = None, infer_numbers: bool = False) -> Grid:
    """Read a table. With `infer_numbers`, unambiguously numeric columns are parsed as numbers."""
    suffix = _get_format_suffix(path)
    with translate_read_errors(path):
        check_file_size(path)
        if suffix in _WORKBOOK_SUFFIXES:
            return _read_workbook(path, sheet, infer_numbers)
        if suffix in _R_SUFFIXES:
            return to_grid(read_r_table(path, sheet))
        if suffix in _PARQUET_SUFFIXES:
            return _read_parquet(path)
        return _read_delimited(path, infer_numbers)


def is_text_table(path: Path) -> bool:
    return _get_format_suffix(path) not in {*_WORKBOOK_SUFFIXES, *_R_SUFFIXES, *_PARQUET_SUFFIXES}


def _get_format_suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def check_file_size(path: Path) -> None:
    """Raise if `path` exceeds the size limit of its format."""
    limit = MAX_COMPRESSED_BYTES if path.suffix.lower() == ".gz" else MAX_BYTES
    limit = MAX_WORKBOOK_BYTES if _get_format_suffix(path) in _WORKBOOK_SUFFIXES else limit
    if path.stat().st_size > limit:
        raise InputError(
            f"{path} is larger than {limit / 1e9:g} GB, the limit for its format. "
            "Keep only the samples that you need, or save it as Parquet."
        )


@contextmanager
def translate_read_errors(path: Path) -> Iterator[None]:
    """Convert the errors of a damaged or unsupported file to an `InputError` that names `path`."""
    try:
        yield
    except InputError:
        raise
    except MemoryError as error:
        raise InputError(
            f"{path} does not fit in memory. Keep only the samples that you need, or allow more."
        ) from error
    except FileNotFoundError as error:
        raise InputError(f"{path} does not exist. Check the path.") from error
    except (
        OSError,
        EOFError,
        ValueError,
        zlib.error,
        lzma.LZMAError,
        csv.Error,
        pa.ArrowException,
    ) as error:
        if isinstance(error, UnicodeError) or "invalid UTF8" in str(error):
            raise InputError(
                f"{path} is not text in one known encoding. Save it as 'CSV UTF-8', or end its "
                "name as its format asks: .gz, .xlsx or .parquet."
            ) from error
        raise InputError(
            f"{path} cannot be read ({error}). It is damaged, or not in the format that its "
            "name says. Save or download it again."
        ) from error


def open_text(path: Path) -> io.TextIOWrapper:
    """Open a text file, which is compressed if its name says so."""
    encoding = _detect_encoding(path)
    return io.TextIOWrapper(pa.input_stream(path), "utf-8-sig" if encoding == "utf8" else encoding)


def _detect_encoding(path: Path) -> str:
    """Detect which of Excel's text encodings `path` has, from its first complete lines."""
    with pa.input_stream(path) as stream:
        head = stream.read(_ENCODING_SAMPLE_BYTES)
    if len(head) == _ENCODING_SAMPLE_BYTES:
        head = head.rpartition(b"\n")[0]
    # Its language models score tables as noise, so `threshold` is disabled.
    matches = charset_normalizer.from_bytes(head, cp_isolation=_ENCODINGS, threshold=np.inf)
    encodings = [name for match in matches for name in match.could_be_from_charset]
    return encodings[0] if encodings and "utf_8" not in encodings else "utf8"


def to_grid(frame: pd.DataFrame) -> Grid:
    """The grid of a data frame. Row names become the first column."""
    if not isinstance(frame.index, pd.RangeIndex):
        frame = frame.reset_index(allow_duplicates=True)
    columns = [
        pa.array(column if column.dtype.kind in "fiu" else column.astype("string"))
        for _, column in frame.items()
    ]
    return Grid(
        pa.table(columns, names=[str(column_name).strip() for column_name in frame.columns])
    )


def _read_parquet(path: Path) -> Grid:
    from pyarrow.parquet import ParquetFile

    with ParquetFile(path, pre_buffer=False) as file:
        check_size(path, file.metadata.num_rows, file.metadata.num_columns)
        # Read together, thousands of columns each hold a decoder, at three times the table's size.
        schema = file.schema_arrow
        table = pa.table(list(map(file.reader.read_column, range(len(schema)))), schema=schema)
    column_names = table.column_names
    # pandas stores row names last.
    index = (table.schema.pandas_metadata or {}).get("index_columns", [])
    order = sorted(
        range(len(column_names)), key=lambda position: column_names[position] not in index
    )
    column_names = [
        re.sub(r"__index_level_\d+__", "", column_names[position]).strip() for position in order
    ]
    return Grid(table.select(order).rename_columns(column_names))


def check_size(source: Path | str, row_count: int, column_count: int) -> None:
    if column_count > MAX_COLUMNS:
        raise InputError(
            f"{source} has {column_count:,} columns; the limit is {MAX_COLUMNS:,}. "
            "Put genes in rows."
        )
    if row_count * column_count > MAX_VALUES:
        raise InputError(
            f"{source} has more than {MAX_VALUES:,} values. Keep only the samples that you need."
        )


def check_row_count(source: Path | str, row_count: int) -> None:
    """The limit for expression and clinical tables. An edge list may be longer."""
    if row_count > MAX_ROWS:
        raise InputError(
            f"{source} has {row_count:,} rows; the limit is {MAX_ROWS:,}. Give one row for each "
            "gene or sample."
        )


def _read_delimited(path: Path, infer_numbers: bool) -> Grid:
    with open_text(path) as file:
        lines = list(islice(iter(partial(file.readline, MAX_LINE_CHARACTERS), ""), _HEAD_LINES))
        encoding = file.encoding.replace("utf-8-sig", "utf8")  # Arrow skips the byte order mark
    if max(map(len, lines), default=0) == MAX_LINE_CHARACTERS:
        raise InputError(
            f"{path} has a line of over {MAX_LINE_CHARACTERS:,} characters. Put genes in rows."
        )
    if re.match(r"\s*<(!doctype|html|\?xml)", "".join(lines[:3]), re.IGNORECASE):
        raise InputError(f"{path} is a web page, not a table. Download the table itself.")
    separator = find_separator(lines)
    rows = split_lines(lines, separator)
    header_index = _require_header(rows, path)
    column_names = [column_name.strip() for column_name in rows[header_index]]
    header_index += infer_numbers and _is_second_header(rows[header_index + 1 : header_index + 2])
    data_rows = [row for row in rows[header_index + 1 :] if len(row) > 1]
    if data_rows and all(len(row) == len(column_names) + 1 for row in data_rows):
        # R leaves the row names without a header; other programs end rows with a separator.
        column_names.insert(0 if any(row[-1] for row in data_rows) else len(column_names), "")
    decimal = _detect_decimal_mark(data_rows, separator) if infer_numbers else None
    cells = read_rows(path, column_names, header_index + 1, separator, decimal, encoding)
    return Grid(cells, header_index + 2, semicolons=separator == ";")


def _is_second_header(rows: Sequence[Sequence[str]]) -> bool:
    """Whether the one row in `rows` repeats a measure's name under each sample, as Firehose's."""
    if not rows or len(rows[0]) < 3 or not _SECOND_HEADER_NAME.fullmatch(rows[0][0].strip()):
        return False
    measure, *others = {cell.strip().casefold() for cell in rows[0][1:]}
    return not others and measure not in MISSING_MARKERS and not is_number(measure)


def _detect_decimal_mark(rows: Sequence[Sequence[str]], separator: str) -> str | None:
    """The decimal mark of `rows`, or None if it is ambiguous and `parse_numbers` must decide."""
    cells = "\n".join(cell for row in rows for cell in row[1:200])
    if re.search(r"\d\.(\d\d?|\d{4,})\b|\b0\.\d", cells):
        return "."
    decimal = "," if separator == ";" else "."
    is_decimal = re.search(r"\d,(\d\d?|\d{4,})\b|\b0,\d", cells) or decimal not in cells
    return (
        decimal if is_decimal or not re.search(THREE_DIGIT_INTEGER, cells, re.MULTILINE) else None
    )


def read_rows(
    path: Path,
    column_names: Sequence[str],
    skip_rows: int,
    separator: str,
    decimal: str | None,
    encoding: str = "utf8",
) -> pa.Table:
    """Parse the lines after the first `skip_rows`. If `decimal` is None, cells stay text."""
    check_size(path, 1, len(column_names))
    invalid_rows = []

    def handle_invalid_row(row: pyarrow.csv.InvalidRow) -> str:
        if row.text.strip(f" {separator}") and not row.text.startswith(("#", "!")):
            invalid_rows.append(row)
        return "error" if invalid_rows else "skip"

    # Small blocks are parsed in parallel and in less memory, but each adds a chunk to every column.
    block_size = min(max(len(column_names) << 14, 1 << 22), 1 << 26)
    placeholder_names = [str(position) for position in range(len(column_names))]
    try:
        table = pyarrow.csv.read_csv(
            path,
            pyarrow.csv.ReadOptions(
                column_names=placeholder_names,
                skip_rows=skip_rows,
                block_size=block_size,
                encoding=encoding,
            ),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=decimal is None,
                ignore_empty_lines=False,
                invalid_row_handler=handle_invalid_row,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(
                    placeholder_names[:1] if decimal else placeholder_names, pa.string()
                ),
                decimal_point=decimal or ".",
            ),
        )
    except pa.ArrowInvalid as error:
        if invalid_rows:
            raise InputError(
                f"{path}: the row that starts {invalid_rows[0].text[:40]!r} has "
                f"{invalid_rows[0].actual_columns} cells, but the header has {len(column_names)}. "
                "Complete or remove the row, and put quotes around text that contains the "
                "separator."
            ) from error
        if "Empty CSV" not in str(error):
            raise
        table = pa.table({name: pa.array([], pa.string()) for name in placeholder_names})
    return table.rename_columns(list(column_names))


def _require_header(rows: Sequence[Sequence[str]], path: Path) -> int:
    header = find_header(rows)
    if header is None:
        raise InputError(f"{path} is empty. It should hold a table.")
    return header


def _read_workbook(path: Path, sheet: str | None, infer_numbers: bool) -> Grid:
    rows = read_sheet(path, sheet)
    header_index = _require_header(rows[:_HEAD_LINES], path)
    column_names = rows[header_index]
    header_index += infer_numbers and _is_second_header(rows[header_index + 1 : header_index + 2])
    cells = pd.DataFrame(rows[header_index + 1 :], columns=column_names, dtype=object)
    return Grid(to_grid(cells).cells, header_index + 2)

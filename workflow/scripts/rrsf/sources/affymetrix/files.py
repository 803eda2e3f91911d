"""Affymetrix files: the intensities of an array (CEL) and the layout of its chip (CDF)."""

import gzip
import io
import re
import struct
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rrsf._utils.errors import InputError

CEL_CELL = np.dtype([("mean", "<f4"), ("deviation", "<f4"), ("pixels", "<i2")])
CDF_CELL = np.dtype(
    [("atom", "<i4"), ("x", "<u2"), ("y", "<u2"), ("at", "<i4"), ("PBASE", "S1"), ("TBASE", "S1")]
)
BASE_PAIRS = [b"AT", b"TA", b"CG", b"GC"]


@dataclass(frozen=True)
class Scan:
    chip: str
    """The chip's name, or the empty string if the file has none."""
    intensities: np.ndarray
    """Of shape (n_rows, n_columns), indexed by [y, x]."""


@dataclass(frozen=True)
class ChipLayout:
    chip: str
    shape: tuple[int, int]
    probes: pd.DataFrame
    """The perfect-match probes: `probe_set`, `x`, `y`."""


def read_cel(path: Path) -> Scan:
    """A CEL file in the text (3), binary (4) or Command Console format, gzipped or not."""
    return _parse_file(
        path,
        "CEL",
        {b"[CEL]": _parse_text_cel, b"@\0\0\0": _parse_binary_cel, b";\1": _parse_console_cel},
    )


def read_cdf(path: Path) -> ChipLayout:
    """An expression chip's CDF file in the text or binary format, gzipped or not."""
    return _parse_file(
        path, "CDF", {b"[CDF]": _parse_text_cdf, b"C\0\0\0\1\0\0\0": _parse_binary_cdf}
    )


def _parse_file[Parsed](
    path: Path, file_type: str, parsers: dict[bytes, Callable[[bytes], Parsed]]
) -> Parsed:
    try:
        data = path.read_bytes()
        if path.suffix.lower() == ".gz":
            data = gzip.decompress(data)
        parse = next((parsers[magic] for magic in parsers if data.startswith(magic)), None)
        if parse:
            return parse(data)
    except (OSError, EOFError, ValueError, LookupError, struct.error, zlib.error) as error:
        raise InputError(
            f"Cannot read {path}: it is missing, cut off or damaged ({error}). Get a new copy."
        ) from error
    raise InputError(f"{path} is not the {file_type} file of an expression array. Check the path.")


class _Cursor:
    """Reads the fields of a binary file in turn."""

    def __init__(self, data: bytes, byte_order: str):
        self.data = data
        self.byte_order = byte_order
        self.position = 0

    def read_fields(self, layout: str) -> tuple[Any, ...]:
        layout = self.byte_order + layout
        fields = struct.unpack_from(layout, self.data, self.position)
        self.position += struct.calcsize(layout)
        return fields

    def read_count(self) -> int:
        return self.read_fields("I")[0]

    def read_string(self, bytes_per_character: int = 1) -> bytes:
        return self.read_fields(f"{self.read_count() * bytes_per_character}s")[0]

    def read_array(self, dtype: np.dtype | str, length: int) -> np.ndarray:
        values = np.frombuffer(self.data, dtype, length, self.position)
        self.position += values.nbytes
        return values


def _find_field(text: bytes, key: str) -> str:
    """The first value of a key in a text file."""
    match = re.search(rb"\n%b=([^\r\n]*)" % key.encode(), text)
    if not match:
        raise ValueError(f"it has no {key}")
    return match[1].decode("latin-1").strip()


def _find_chip_name(header: bytes) -> str:
    match = re.search(rb"([\w.-]+)\.1sq", header)
    return match[1].decode() if match else ""


def _parse_text_cel(data: bytes) -> Scan:
    start = data.index(b"\n", data.index(b"CellHeader=", data.index(b"[INTENSITY]")))
    header = data[:start]
    cells = data[start : data.index(b"[MASKS]", start)]
    x, y, mean = np.loadtxt(io.BytesIO(cells), usecols=(0, 1, 2), unpack=True)
    shape = int(_find_field(header, "Rows")), int(_find_field(header, "Cols"))
    if len(mean) != shape[0] * shape[1]:
        raise ValueError(f"it has {len(mean):,} cells of {shape[0] * shape[1]:,}")
    intensities = np.full(shape, np.nan)
    intensities[y.astype(int), x.astype(int)] = mean
    return Scan(_find_chip_name(header), intensities)


def _parse_binary_cel(data: bytes) -> Scan:
    cursor = _Cursor(data, "<")
    (cells,) = cursor.read_fields("16xI")
    header = cursor.read_string()
    _algorithm = cursor.read_string()
    _parameters = cursor.read_string()
    cursor.read_fields("16x")
    # Writers disagree on the order of the two binary dimensions; the text names them.
    shape = [int(_find_field(b"\n" + header, key)) for key in ("Rows", "Cols")]
    return Scan(
        _find_chip_name(header),
        cursor.read_array(CEL_CELL, cells)["mean"].astype(float).reshape(shape),
    )


def _parse_console_cel(data: bytes) -> Scan:
    cursor = _Cursor(data, ">")
    (first_group,) = cursor.read_fields("6xI")
    if cursor.read_string() != b"affymetrix-calvin-intensity":
        raise ValueError("it holds no single-channel intensities")
    _identifier = cursor.read_string()
    _date = cursor.read_string(2)
    _locale = cursor.read_string(2)
    header = _read_console_parameters(cursor)
    shape = [int.from_bytes(header[f"affymetrix-cel-{side}"][:4]) for side in ("rows", "cols")]
    chip = header.get("affymetrix-array-type", b"").decode("utf-16-be").rstrip("\0")
    cursor.position = first_group
    (cursor.position,) = cursor.read_fields(
        "4xI"
    )  # the group's first table, which is of intensities
    (cursor.position,) = cursor.read_fields("I")  # that table's first value
    return Scan(chip, cursor.read_array(">f4", shape[0] * shape[1]).astype(float).reshape(shape))


def _read_console_parameters(cursor: _Cursor) -> dict[str, bytes]:
    parameters = {}
    for _ in range(cursor.read_count()):
        name = cursor.read_string(2)
        value = cursor.read_string()
        _type = cursor.read_string(2)
        parameters[name.decode("utf-16-be")] = value
    return parameters


def _parse_text_cdf(data: bytes) -> ChipLayout:
    header, *blocks = re.split(rb"\n\[Unit\d+_Block\d+\]", data)
    if len(blocks) < int(_find_field(header, "NumberOfUnits")):
        raise ValueError("probe sets are missing")
    columns = _find_field(blocks[0], "CellHeader").split()
    # What follows the last cell of a block is the header of the next unit.
    lines = (block[block.index(b"\nCell1=") :].partition(b"\n[")[0] for block in blocks)
    names_by_index = {columns.index(name) + 1: name for name in ("X", "Y", "PBASE", "TBASE")}
    text = io.BytesIO(b"".join(lines).replace(b"=", b"\t"))
    cells = pd.read_table(text, header=None, usecols=list(names_by_index)).rename(
        columns=names_by_index
    )
    probes = _select_perfect_matches(
        [_find_field(block, "Name") for block in blocks],
        [int(_find_field(block, "NumCells")) for block in blocks],
        cells.rename(columns={"X": "x", "Y": "y"}),
    )
    shape = int(_find_field(header, "Rows")), int(_find_field(header, "Cols"))
    return ChipLayout(_find_field(header, "Name"), shape, probes)


def _parse_binary_cdf(data: bytes) -> ChipLayout:
    cursor = _Cursor(data, "<")
    columns, rows, units, control_units = cursor.read_fields("8xHHII")
    cursor.read_string()
    cursor.position += 64 * units + 4 * control_units
    names = []
    blocks = []
    for unit in cursor.read_array("<u4", units).tolist():
        cursor.position = unit
        for _ in range(*cursor.read_fields("7xI9x")):
            size, name = cursor.read_fields("4xI10x64s")
            names.append(name.partition(b"\0")[0].decode("latin-1"))
            blocks.append(cursor.read_array(CDF_CELL, size))
    cells = np.frombuffer(b"".join(block.tobytes() for block in blocks), CDF_CELL)
    sizes = [len(block) for block in blocks]
    return ChipLayout("", (rows, columns), _select_perfect_matches(names, sizes, cells))


def _select_perfect_matches(
    names: list[str], sizes: list[int], cells: pd.DataFrame | np.ndarray
) -> pd.DataFrame:
    """The probes whose middle base pairs with their target's."""
    probe, target = (np.asarray(cells[base], "S1") for base in ("PBASE", "TBASE"))
    probe_set = pd.Categorical(names).repeat(sizes)
    x, y = (np.asarray(cells[axis], int) for axis in "xy")
    probes = pd.DataFrame({"probe_set": probe_set, "x": x, "y": y})
    pairs = np.char.add(probe, target)
    return probes[np.isin(pairs, BASE_PAIRS + [pair.lower() for pair in BASE_PAIRS])]

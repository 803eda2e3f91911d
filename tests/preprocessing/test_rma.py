import gzip
import struct

import numpy as np
import pandas as pd
import pytest

from rrsf._utils.errors import InputError
from rrsf.sources.affymetrix.arrays import read_rma_expression
from rrsf.sources.affymetrix.files import CDF_CELL, CEL_CELL, read_cdf, read_cel
from tests.preprocessing.oracles import read_oracle

ROWS = 40
COLUMNS = 30  # differs from ROWS, so that a transposition is detected
SIZES = [1, 2, *[11, 16, 4] * 18]


def format_header(chip):
    return f"Cols={COLUMNS}\nRows={ROWS}\nDatHeader=[0..9] x: \x14 \x14 {chip}.1sq \x14\n"


def encode_text_cel(values, chip="Toy-A"):
    cells = "".join(f"{x:3}\t{y:3}\t{v}\t1.0\t 25\n" for (y, x), v in np.ndenumerate(values))
    text = (
        f"[CEL]\nVersion=3\n\n[HEADER]\n{format_header(chip)}\n[INTENSITY]\nNumberCells={values.size}\n"
        f"CellHeader=X\tY\tMEAN\tSTDV\tNPIXELS\n{cells}\n[MASKS]\nNumberCells=0\n"
    )
    return text.replace("\n", "\r\n").encode()


def prefix_length(data, order="<", bytes_per_character=1):
    return struct.pack(f"{order}I", len(data) // bytes_per_character) + data


def encode_binary_cel(values):
    cells = np.zeros(values.size, CEL_CELL)
    cells["mean"] = values.ravel()
    texts = b"".join(
        map(prefix_length, [format_header("Toy-A").encode(), b"Percentile", b"Percentile:75"])
    )
    return struct.pack("<5i", 64, 4, *values.shape, values.size) + texts + bytes(16) + bytes(cells)


def encode_console_cel(values):
    def encode_utf16(text):
        return prefix_length(text.encode("utf-16-be"), ">", 2)

    parameters = {
        "affymetrix-array-type": "Toy-A\0\0".encode("utf-16-be"),
        "affymetrix-cel-rows": struct.pack(">i12x", ROWS),
        "affymetrix-cel-cols": struct.pack(">i12x", COLUMNS),
    }
    head = (
        prefix_length(b"affymetrix-calvin-intensity", ">")
        + bytes(8)
        + encode_utf16("en-US")
        + b"\0\0\0\3"
    )
    head += b"".join(
        encode_utf16(k) + prefix_length(v, ">") + encode_utf16("type")
        for k, v in parameters.items()
    )
    group = 10 + len(head)
    offsets = struct.pack(">4I", 0, group + 12, 1, group + 16)
    return struct.pack(">BBiI", 59, 1, 1, group) + head + offsets + values.astype(">f4").tobytes()


def generate_probe_sets():
    """Each set's cells as atom, x, y, position and bases: a perfect match, then its mismatch."""
    cell_indices = iter(np.random.default_rng(0).permutation(ROWS * COLUMNS).tolist())
    for number, size in enumerate(SIZES):
        bases = [(b"T", b"A"), (b"A", b"A")] * size
        cells = [
            (i // 2, *divmod(next(cell_indices), ROWS), 13, *pair) for i, pair in enumerate(bases)
        ]
        yield f"{number}_at", cells


def encode_text_cdf():
    text = f"[CDF]\n\n[Chip]\nName=Toy-A\nRows={ROWS}\nCols={COLUMNS}\nNumberOfUnits={len(SIZES)}\n"
    for unit, (name, cells) in enumerate(generate_probe_sets()):
        text += f"\n[Unit{unit}]\nName=NONE\n\n[Unit{unit}_Block1]\nName={name}\n"
        text += f"NumCells={len(cells)}\nCellHeader=X\tY\tPROBE\tPBASE\tTBASE\n"
        for i, (_, x, y, _, probe, target) in enumerate(cells, 1):
            text += f"Cell{i}={x}\t{y}\tN\t{probe.decode()}\t{target.decode()}\n"
    return text.encode()


def encode_binary_cdf():
    names = b""
    units = []
    for name, cells in generate_probe_sets():
        names += struct.pack("64s", name.encode())
        unit = struct.pack("<HB4iB", 1, 1, len(cells) // 2, 1, len(cells), len(units), 2)
        block = struct.pack("<2i2B2i64s", len(cells) // 2, len(cells), 2, 1, 0, 0, name.encode())
        units.append(unit + block + np.array(cells, CDF_CELL).tobytes())
    head = struct.pack("<2i2H3i", 67, 1, COLUMNS, ROWS, len(units), 0, 0) + names
    starts = len(head) + 4 * len(units) + np.cumsum([0, *map(len, units[:-1])])
    return head + starts.astype("<i4").tobytes() + b"".join(units)


def simulate_intensities():
    """Five arrays, in steps of a quarter: exact in every format, and full of ties."""
    rng = np.random.default_rng(1)
    signal = rng.lognormal(4, 1.5, (ROWS, COLUMNS)) * rng.lognormal(0, 0.3, (5, ROWS, COLUMNS))
    return np.round(4 * (signal + rng.normal(100, 10, signal.shape))) / 4


def write_file(path, data):
    path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
    return path


@pytest.mark.parametrize("suffix", ["", ".gz"])
@pytest.mark.parametrize("cdf", [encode_text_cdf, encode_binary_cdf])
@pytest.mark.parametrize("cel", [encode_text_cel, encode_binary_cel, encode_console_cel])
def test_every_format_gives_the_values_of_affy(tmp_path, cel, cdf, suffix, monkeypatch):
    monkeypatch.setattr("rrsf._utils.arrays.BLOCK_CELLS", 300)
    files = [
        write_file(tmp_path / f"s{i}.CEL{suffix}", cel(v))
        for i, v in enumerate(simulate_intensities())
    ]
    expected = read_oracle("rma_affy")
    result = read_rma_expression(files, write_file(tmp_path / f"Toy-A.cdf{suffix}", cdf()))
    pd.testing.assert_frame_equal(result, expected, check_names=False, rtol=0, atol=1e-6)


@pytest.mark.parametrize("cdf", ["ascii", "binary"])
@pytest.mark.parametrize("cel", ["ascii", "binary"])
def test_real_arrays_give_the_values_of_affy(shared, cel, cdf):
    directory = shared / "samples/cel"
    result = read_rma_expression(
        sorted((directory / cel).glob("*.CEL")), directory / cdf / "Test3.CDF"
    )
    expected = pd.read_table(shared / "reference/rma.tsv", index_col=0)
    assert sorted(result.columns) == sorted(expected.index)
    np.testing.assert_allclose(result[expected.index].T, expected, rtol=0, atol=1e-6)


@pytest.mark.parametrize("fraction", [0.01, 0.3, 0.6, 0.97])
@pytest.mark.parametrize(
    "writer",
    [encode_text_cel, encode_binary_cel, encode_console_cel, encode_text_cdf, encode_binary_cdf],
)
def test_a_truncated_file_is_rejected(tmp_path, writer, fraction):
    is_cel = writer not in (encode_text_cdf, encode_binary_cdf)
    data = writer(simulate_intensities()[0]) if is_cel else writer()
    with pytest.raises(InputError, match=r"truncated.*cut off"):
        (read_cel if is_cel else read_cdf)(
            write_file(tmp_path / "truncated", data[: int(fraction * len(data))])
        )


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("b.CEL", encode_text_cel(simulate_intensities()[1], "Toy-B"), "from the chip Toy-B"),
        ("b.CEL",
         encode_text_cel(np.ones((2, 2))).replace(b"s=40", b"s=2").replace(b"s=30", b"s=2"),
         "2, 2"),
        ("b.CEL", encode_text_cel(np.ones((ROWS, COLUMNS))), "blank"),
        ("b.CEL", encode_binary_cel(np.full((ROWS, COLUMNS), np.nan)), "blank or damaged"),
        ("b.CEL", b"gene,value", "not the CEL file"),
        ("a.cel.gz", encode_text_cel(simulate_intensities()[1]), "Two CEL files are named a"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)  # fmt: skip
def test_a_mismatched_blank_or_duplicate_array_is_rejected(tmp_path, name, data, message):
    files = [
        write_file(tmp_path / "a.CEL", encode_text_cel(simulate_intensities()[0])),
        write_file(tmp_path / name, data),
    ]
    with pytest.raises(InputError, match=message):
        read_rma_expression(files, write_file(tmp_path / "chip.cdf", encode_text_cdf()))

"""The data that every source type returns, before sample selection."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from rrsf._utils.errors import InputError
from rrsf.config.cohort import ReadOptions
from rrsf.io.matrix import Matrix
from rrsf.io.tables import check_row_count, read_grid, to_text_frame, translate_read_errors
from rrsf.sources.clinical import ClinicalTable


@dataclass(frozen=True)
class Assay:
    """The values measured on one platform. Each matrix holds different samples."""

    matrices: list[Matrix]
    probes: pd.DataFrame | None = None
    """By probe, if the values are of probes: its `gene`, and that gene's `symbol` and `kind`."""
    platform: str | None = None
    sample_table: ClinicalTable | None = None
    """GEO's samples, if the matrices name them by a field other than `geo_accession`."""

    @property
    def source(self) -> str:
        return " and ".join(matrix.source for matrix in self.matrices)


@dataclass(frozen=True)
class Source:
    """A cohort's data as read."""

    assays: list[Assay]
    tables: list[ClinicalTable]


Reader = Callable[[], Source]
"""Reads files that have been fetched."""


def read_clinical(
    path: Path, options: ReadOptions, excluded_columns: Collection[str] = ()
) -> ClinicalTable:
    """Read a table of patients, without `excluded_columns`."""
    grid = read_grid(path, options.sheet)
    check_row_count(path, grid.cells.num_rows)
    kept_indices = [
        i
        for i, column_name in enumerate(grid.cells.column_names)
        if column_name not in excluded_columns
    ]
    with translate_read_errors(path):
        cells = to_text_frame(replace(grid, cells=grid.cells.select(kept_indices)))
    if cells.empty:
        raise InputError(
            f"{path} has no rows below its header. It should have one for each sample."
        )
    return ClinicalTable(cells, str(path), options, grid.semicolons)

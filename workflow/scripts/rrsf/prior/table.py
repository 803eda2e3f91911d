"""Reading a table of z-scores: TCGA's published one, or a user's."""

from pathlib import Path

import numpy as np
import pandas as pd

from rrsf._utils.errors import InputError
from rrsf._utils.frames import convert_to_arrow, find_positions
from rrsf.genes.matching import LoadIndex, translate_identifiers
from rrsf.io.cells import format_truncated_list
from rrsf.io.download import Downloader
from rrsf.io.matrix import read_matrix

TCGA_URL = (
    "https://raw.githubusercontent.com/sigven/oncoEnrichR/"
    "d0467603afe3021a334e8fd2a39dc7091b2eba4c/data/projectsurvivaldb.rda"
)
TCGA_SHA256 = "11dd10be4e9644b4f965b824b9deccd6987b96e4a936a320d2fe991fafe04308"
MIN_GENES = 10
MAX_COLUMNS = 200
MAX_Z_SCORE = 100
EXPECTED_FORMAT = (
    "`prior` needs a row for each gene and a column of signed z-scores for each cancer, positive "
    "where higher expression means a worse outcome"
)


def load_prior_table(source: str, downloader: Downloader) -> pd.DataFrame:
    """Genes by columns, under the names that `source` gives them: `tcga`, a path or a URL."""
    if source == "tcga":
        return downloader.load_parsed(TCGA_URL, TCGA_SHA256, _parse_tcga_file)
    return read_prior_table(downloader.fetch(source))


def _parse_tcga_file(path: Path) -> pd.DataFrame:
    """The expression z-scores of Smith and Sheltzer (2022)."""
    import rdata

    rows = rdata.read_rda(path)["projectsurvivaldb"]["exp"]
    rows = rows.astype({"symbol": str, "tcga_cohort": str})
    table = rows.pivot(index="symbol", columns="tcga_cohort", values="z_score")
    return table.rename_axis(index="gene", columns=None)


def read_prior_table(path: Path) -> pd.DataFrame:
    """Read and check a user's table. Rows that name one gene are averaged."""
    table = read_matrix(path).values
    if table.shape[1] > max(MAX_COLUMNS, len(table)):
        table = table.T
    table = table[table.index != ""].dropna(how="all").dropna(how="all", axis=1)
    if problem := _find_layout_problem(table) or _find_value_problem(table):
        raise InputError(f"{path}: {problem}. {EXPECTED_FORMAT}.")
    return table.groupby(level=0).mean().rename_axis(index="gene", columns=None)


def _find_layout_problem(table: pd.DataFrame) -> str | None:
    if table.columns.has_duplicates:
        return f"several columns are named {table.columns[table.columns.duplicated()][0]!r}"
    if 2 * table.index.duplicated(keep=False).sum() > len(table):
        repeated = table.index[table.index.duplicated()].unique()
        return f"most genes have several rows, such as {format_truncated_list(repeated, 3)}"
    if len(table) < MIN_GENES:
        return f"it has values for {len(table)} genes, fewer than {MIN_GENES}"
    if table.shape[1] > MAX_COLUMNS:
        return f"it has {table.shape[1]:,} columns, and the limit is {MAX_COLUMNS}"
    return None


def _find_value_problem(table: pd.DataFrame) -> str | None:
    for name, column in table.items():
        if column.abs().max() > MAX_Z_SCORE:
            gene = column.index[np.nanargmax(column.abs())]
            return f"column {name!r} has a value beyond {MAX_Z_SCORE} or -{MAX_Z_SCORE}, for {gene}"
        if column.min() >= 0:
            guess = "P-values" if column.max() <= 1 else "hazard ratios or unsigned scores"
            return (
                f"column {name!r} runs from {column.min():.3g} to {column.max():.3g} with no "
                f"negative value, as {guess} do"
            )
    return None


def rename_genes(table: pd.DataFrame, genes: pd.DataFrame, load_index: LoadIndex) -> pd.DataFrame:
    """The rows of `table` that identify a row of `genes`, under its label, averaged by label."""
    names = translate_identifiers(table.index, genes, load_index)
    rows = table.iloc[find_positions(names, table.index)]
    rows = rows.set_axis(pd.Index(convert_to_arrow(names.values()), str, name="gene"))
    return rows.groupby(level=0).mean() if rows.index.has_duplicates else rows.sort_index()

"""The `candidates` setting: the biotype of the genes that a study's models may use."""

import numpy as np
import pandas as pd

from rrsf._utils.arrays import iter_column_blocks
from rrsf._utils.errors import InputError
from rrsf.study.dataset import Dataset

MIN_CANDIDATES = 2


def match_biotype(biotypes: pd.Series, candidates: str) -> pd.Series:
    """Whether `candidates` admits each gene. A novel gene has an Ensembl ID and no biotype."""
    is_admitted = (biotypes == candidates.removesuffix("_or_novel")) | (candidates == "all")
    if candidates.endswith("_or_novel") and biotypes.notna().any():
        is_admitted |= biotypes.isna() & biotypes.index.str.startswith("ENSG")
    return is_admitted


def restrict_to_candidates(training: Dataset, candidates: str) -> Dataset:
    """`training` with only the genes that `candidates` admits."""
    is_admitted = match_biotype(training.genes["kind"], candidates)
    restricted = (
        training if is_admitted.all() else training.select_genes(training.genes.index[is_admitted])
    )
    n_varying = 0
    for block in iter_column_blocks(restricted.expression.to_numpy()):
        n_varying += int(np.count_nonzero(block.max(axis=0) > block.min(axis=0)))
        if n_varying >= MIN_CANDIDATES:
            return restricted
    raise InputError(
        f"`candidates: {candidates}` leaves {n_varying} genes that vary, and a model needs "
        f"{MIN_CANDIDATES}. A gene's class comes from NCBI's table, so set `identifiers: "
        "entrez`; or, if the file holds only the genes that you want, as TANRIC's do, set "
        "`candidates: all`."
    )

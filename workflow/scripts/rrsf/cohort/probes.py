"""Collapsing an array's probes to genes."""

import pandas as pd

from rrsf._utils.errors import InputError
from rrsf.cohort.expression import drop_genes, merge_repeated_genes
from rrsf.cohort.filter_log import FilterLog
from rrsf.genes.identifiers import MULTIPLE_GENES
from rrsf.io.cells import format_truncated_list


def collapse_probes(
    values: pd.DataFrame, probes: pd.DataFrame, source: str, filter_log: FilterLog
) -> pd.DataFrame:
    """Average the probes of each gene. `probes` has each probe's `gene`."""
    genes = probes["gene"].reindex(values.columns)
    is_usable = genes.notna() & (genes != MULTIPLE_GENES)
    if not is_usable.any():
        raise InputError(
            f"{source}: none of its {len(genes):,} probes "
            f"({format_truncated_list(genes.index, 3)}) maps to one gene of the platform, whose "
            f"probes are {format_truncated_list(probes.index, 3) or 'not annotated'}. Check the "
            "platform, or set `probes: keep`."
        )
    filter_log.drop("genes", "probe without a gene", values.columns[genes.isna()])
    values = values.loc[:, genes.notna().to_numpy()]
    genes = genes.dropna()
    values = drop_genes(
        values, (genes == MULTIPLE_GENES).to_numpy(), "probe of several genes", filter_log
    )
    return merge_repeated_genes(
        values.set_axis(genes[genes != MULTIPLE_GENES].to_numpy(), axis=1), filter_log
    )

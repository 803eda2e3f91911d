"""Over-representation of gene sets in a list of genes."""

from collections.abc import Iterable, Mapping, Set

import pandas as pd
import scipy  # it imports `stats`, which takes half a second, on first use

from rrsf.network.graph import to_text_index


def compute_enrichment(
    genes: Iterable[object], gene_sets: Mapping[str, Set[str]], background: Iterable[object]
) -> pd.DataFrame:
    """The hypergeometric test of each set, by ascending P: term, size, overlap, p, q and genes.

    The list and the sets are first intersected with `background`. Every set that keeps a gene is
    tested, and counts in Benjamini-Hochberg's `q`, whether or not it overlaps `genes`.
    """
    background_genes = frozenset(to_text_index(background))
    query_genes = background_genes.intersection(to_text_index(genes))
    rows = [
        (term, size, len(hits := query_genes & members), ", ".join(sorted(hits)))
        for term, members in gene_sets.items()
        if (size := len(background_genes & members))
    ]
    table = pd.DataFrame(rows, columns=["term", "size", "overlap", "genes"])
    table = table.astype({"size": int, "overlap": int})
    p = scipy.stats.hypergeom.sf(
        table["overlap"] - 1, len(background_genes), table["size"], len(query_genes)
    )
    table.insert(3, "p", p)
    table.insert(4, "q", scipy.stats.false_discovery_control(p))
    return table.sort_values(["p", "term"], ignore_index=True)

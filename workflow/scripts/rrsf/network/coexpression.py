"""Co-expression networks, from Pearson correlations that are computed a tile at a time.

A matrix product rounds differently with each CPU and shape of tile, which could add
or remove an edge near a cut-off. So each gene is rounded to an integer vector of norm 2^26.
By Cauchy-Schwarz every partial sum of a dot product is then an integer below 2^53, which a
double holds exactly, in any summation order. The error in a correlation is about 1e-8.
"""

from collections.abc import Iterator
from itertools import batched, combinations_with_replacement

import numpy as np
import pandas as pd
from scipy.special import betainccinv

from rrsf._utils.errors import InputError
from rrsf._utils.jit import inlined, kernel
from rrsf._utils.threads import map_concurrently
from rrsf.network.graph import MAX_EDGES, Network, to_text_index

VECTOR_NORM = 2.0**26
TILE_SIZE = 512
TILES_PER_BATCH = 8


def link_strongest_neighbours(expression: pd.DataFrame, k: int = 10) -> Network:
    """Join each gene to the k genes that correlate most with it, positively or negatively.

    `expression` is samples by genes. Of equally strong genes, the first by name is taken.
    """
    if k < 1:
        raise InputError(f"The number of neighbours must be at least 1, not {k}.")
    genes, vectors = _build_gene_vectors(expression)
    k = min(k, len(genes))
    if k * len(genes) > MAX_EDGES:
        raise _build_density_error(
            f"Ask for at most {MAX_EDGES // len(genes):,} neighbours per gene."
        )
    strengths = np.zeros((len(genes), k))
    partners = np.zeros((len(genes), k), dtype=np.int32)
    for first_row, first_column, tile in _iter_tiles(vectors):
        _update_strongest_partners(tile, first_row, first_column, strengths, partners)
    source, rank = np.nonzero(strengths)
    return Network.from_indices(genes, source, partners[source, rank], directed=False)


def link_significant_pairs(expression: pd.DataFrame, fdr: float = 1e-7) -> Network:
    """Join the genes whose correlation passes Student's test at this false discovery rate.

    `expression` is samples by genes. Benjamini-Hochberg runs over all pairs of genes that vary.
    """
    if not 0 < fdr < 1:
        raise InputError(f"The false discovery rate must lie between 0 and 1, not {fdr}.")
    genes, vectors = _build_gene_vectors(expression)
    varying_count = int(vectors.any(axis=1).sum())
    n_pairs = max(varying_count * (varying_count - 1) // 2, 1)

    def compute_cut_off(rank: int) -> float:
        """The strength at which the pair of this rank passes."""
        p = fdr * min(rank, n_pairs) / n_pairs
        return VECTOR_NORM**2 * np.sqrt(betainccinv(0.5, (len(expression) - 2) / 2, p))

    # If `rank` bounds the number of significant pairs, the count of pairs that reach its cut-off is
    # a tighter bound. Iterating converges to the largest rank that passes.
    rank = n_pairs
    while True:
        count, pairs = _find_pairs_above(vectors, compute_cut_off(rank), compute_cut_off(MAX_EDGES))
        if pairs is not None:
            break
        if count >= rank:
            raise _build_density_error()
        rank = count
    source, target, strength = pairs
    ascending = np.sort(strength)
    while (passing_count := count - int(np.searchsorted(ascending, compute_cut_off(rank)))) < rank:
        rank = passing_count
    kept = strength >= compute_cut_off(rank)
    return Network.from_indices(genes, source[kept], target[kept], directed=False)


def _build_gene_vectors(expression: pd.DataFrame) -> tuple[pd.Index, np.ndarray]:
    """Sorted gene names, and centred integer vectors (n_genes, n_samples); zero if constant."""
    if len(expression) < 3 or expression.empty:
        raise InputError(
            "Co-expression needs at least 3 samples and a gene, "
            f"not {len(expression)} samples and {expression.shape[1]} genes."
        )
    genes, order = to_text_index(expression.columns).sort_values(return_indexer=True)
    if genes.has_duplicates:
        raise InputError(f"Gene {genes[genes.duplicated()][0]} comes twice. Merge its columns.")
    vectors = np.ascontiguousarray(expression.to_numpy().T[order], dtype=float)
    incomplete = ~np.isfinite(vectors).all(axis=1)
    if incomplete.any():
        raise InputError(
            f"Gene {genes[incomplete][0]} has missing or infinite values. Fill them or drop it."
        )
    vectors -= vectors[:, :1].copy()  # Leaves exact zeros in a constant gene; its mean may not.
    vectors -= vectors.mean(axis=1, keepdims=True)
    norms = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    vectors *= (VECTOR_NORM / np.where(norms > 0, norms, np.inf))[:, None]
    return genes, np.rint(vectors, out=vectors)


def _iter_tiles(vectors: np.ndarray) -> Iterator[tuple[int, int, np.ndarray]]:
    """Yield each pair's strength once, as (first row, first column, tile of values)."""

    def compute_tile(corner: tuple[int, int]) -> tuple[int, int, np.ndarray]:
        row, column = corner
        tile = vectors[row : row + TILE_SIZE] @ vectors[column : column + TILE_SIZE].T
        np.abs(tile, out=tile)
        return row, column, np.triu(tile, 1) if row == column else tile

    corners = combinations_with_replacement(range(0, len(vectors), TILE_SIZE), 2)
    for batch in batched(corners, TILES_PER_BATCH, strict=False):
        yield from map_concurrently(compute_tile, batch)


def _find_pairs_above(
    vectors: np.ndarray, cut_off: float, strict_cut_off: float
) -> tuple[int, list[np.ndarray] | None]:
    """Count the pairs that reach `cut_off`; up to `MAX_EDGES`, also return ends and strengths.

    Raises once more than `MAX_EDGES` pairs reach `strict_cut_off`: the network is then certain to
    be too large.
    """
    chunks = []
    count = 0
    strict_count = 0
    for first_row, first_column, tile in _iter_tiles(vectors):
        indices = np.flatnonzero(tile >= cut_off).astype(np.int32)
        strength = tile.ravel()[indices]
        count += len(indices)
        strict_count += int(np.count_nonzero(strength >= strict_cut_off))
        if strict_count > MAX_EDGES:
            raise _build_density_error()
        if count <= MAX_EDGES:
            rows, columns = np.divmod(indices, tile.shape[1])
            chunks.append((rows + first_row, columns + first_column, strength))
    if count > MAX_EDGES:
        return count, None
    return count, [np.concatenate(column) for column in zip(*chunks, strict=True)]


def _build_density_error(
    advice: str = "Lower the false discovery rate, or join each gene to its strongest neighbours.",
) -> InputError:
    return InputError(f"The co-expression network would have over {MAX_EDGES:,} edges. {advice}")


@kernel
def _update_strongest_partners(
    tile: np.ndarray, first_row: int, first_column: int, strengths: np.ndarray, partners: np.ndarray
) -> None:
    """Insert each pair of `tile` into the lists of both its genes, if it is strong enough.

    `tile` is (n_rows, n_columns); `strengths` and `partners` are (n_genes, k), updated in place. A
    gene's partners are visited in ascending order for any tiling, so the first wins a tie.
    """
    column_minima = strengths[first_column : first_column + tile.shape[1], -1].copy()
    for i in range(tile.shape[0]):
        gene = first_row + i
        row_minimum = strengths[gene, -1]
        for j in range(tile.shape[1]):
            strength = tile[i, j]
            if strength > row_minimum:
                row_minimum = _insert_partner(strengths, partners, gene, first_column + j, strength)
            if strength > column_minima[j]:
                column_minima[j] = _insert_partner(
                    strengths, partners, first_column + j, gene, strength
                )


@inlined
def _insert_partner(
    strengths: np.ndarray, partners: np.ndarray, gene: int, partner: int, strength: float
) -> float:
    """Insert `partner` into row `gene`, dropping the last entry. Return the row's new minimum.

    `strengths` and `partners` are (n_genes, k), with each row in descending order of strength.
    """
    index = strengths.shape[1] - 1
    while index > 0 and strengths[gene, index - 1] < strength:
        strengths[gene, index] = strengths[gene, index - 1]
        partners[gene, index] = partners[gene, index - 1]
        index -= 1
    strengths[gene, index] = strength
    partners[gene, index] = partner
    return strengths[gene, -1]

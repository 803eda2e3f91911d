"""Matching of gene identifiers across cohorts, networks and gene sets."""

from collections.abc import Callable, Collection

import pandas as pd
import pyarrow as pa

from rrsf._utils.frames import convert_to_arrow, convert_to_list, mask_members
from rrsf.genes.identifiers import (
    GeneIndex,
    are_mouse_genes,
    check_human_genes,
    detect_id_type,
    normalize_identifiers,
)

LoadIndex = Callable[[], GeneIndex]
"""NCBI's table is a download, so it is loaded only for identifiers of different types."""


def match_identifiers(names: Collection[str], targets: Collection[str]) -> dict[str, str]:
    """Map `names` to `targets` by equality, or else by a unique normalized form."""
    is_exact = mask_members(names, targets)
    name_array = convert_to_arrow(names)
    exact_matches = {name: name for name in name_array.filter(is_exact).to_pylist()}
    if is_exact.all():
        return exact_matches
    other_names = name_array.filter(~is_exact).unique()
    other_targets = convert_to_arrow(targets).filter(~mask_members(targets, names)).unique()
    name_keys, target_keys = map(normalize_identifiers, (other_names, other_targets))
    names_by_key = _index_by_unique_key(other_names, name_keys, target_keys)
    targets_by_key = _index_by_unique_key(other_targets, target_keys, name_keys)
    return exact_matches | {
        name: targets_by_key[key] for key, name in names_by_key.items() if key in targets_by_key
    }


def translate_identifiers(
    names: Collection[str], genes: pd.DataFrame, load_index: LoadIndex
) -> dict[str, str]:
    """Map each of `names` that identifies a row of `genes` to that row's label."""
    is_same_type = detect_id_type(names) == detect_id_type(genes.index)
    if not (is_same_type and are_mouse_genes(names) and are_mouse_genes(genes.index)):
        check_human_genes(genes.index, "The study")
        check_human_genes(names, "The file to match with the study's genes")
    if is_same_type:
        return match_identifiers(names, genes.index)
    index = load_index()
    return match_by_entrez(sorted(convert_to_list(names)), genes.index, index)


def match_by_entrez(names: list[str], targets: pd.Index, index: GeneIndex) -> dict[str, str]:
    """Map each of `names` to the first of `targets` that has its Entrez ID."""
    ids = index.resolve(names)["gene"]
    target_ids = index.resolve(targets)["gene"]
    target_ids = target_ids[mask_members(target_ids, ids)].drop_duplicates()
    return ids.map(pd.Series(target_ids.index, target_ids)).dropna().to_dict()


def _index_by_unique_key(names: pa.Array, keys: pd.Index, requested: pd.Index) -> dict[str, str]:
    """By each of `keys` that is `requested` and occurs once, its element of `names`."""
    is_kept = mask_members(keys, requested)
    is_kept[is_kept] = ~keys[is_kept].duplicated(keep=False)
    return dict(zip(keys[is_kept].tolist(), names.filter(is_kept).to_pylist(), strict=True))

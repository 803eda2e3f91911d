"""Symbols, aliases and Ensembl IDs to Entrez IDs, through NCBI's table of human genes."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from rrsf._utils.errors import InputError
from rrsf._utils.frames import convert_to_arrow
from rrsf.genes.mygene import query_mygene
from rrsf.io.cells import format_truncated_list
from rrsf.io.download import Downloader

GENE_INFO = "https://ftp.ncbi.nlm.nih.gov/gene/DATA/GENE_INFO/Mammalia/Homo_sapiens.gene_info.gz"
APPROVED = "Symbol_from_nomenclature_authority"
TAXON = "#tax_id"
HUMAN_TAXON_ID = "9606"
COLUMNS = ["GeneID", "Symbol", APPROVED, "Synonyms", "dbXrefs", "description", "type_of_gene"]

# These patterns are in the syntax of RE2, which Arrow applies to a whole array without the GIL.
# Also as TCGA, DepMap, R and pandas write them: `TP53|7157`, `TP53 (7157)`, `X7157`, `7157.0`.
ENTREZ = r"^(?:[^|]*\||\S+ \(|X)?([0-9]+)(?:\)|\.0)?$"
ENSEMBL = r"^(?:.*[\W_])?(ENSG[0-9]{11})(?:[\W_].*)?$"  # with any version, suffix or symbol
# The copy of a gene on Y is a row of zeros, and not the gene.
NOT_ENSEMBL = r"PAR_Y|ENSG.*ENSG"
MOUSE_NAME = r"^([A-Z][a-z][a-z0-9.-]*|[0-9A-Z]+Rik|.*ENS(MUS|RNO)G[0-9]{11}.*)$"
PUNCTUATION = r"[^\pL\pN_.]"
PLACEHOLDER_PREFIX = "LOC"  # with its Entrez ID, NCBI's name for a gene until it gets a symbol
# NCBI files these under ncRNA, with the long ones.
SHORT_RNA = r"microRNA (?!.*host gene)|piwi-interacting|small Cajal|small NF90|vault RNA|RNA, "
AMBIGUOUS = ""
"""In place of an Entrez ID, for a name that several genes have."""

IdType = Literal["entrez", "ensembl", "symbol"]


def detect_id_type(ids: Iterable[str]) -> IdType:
    """The majority type of `ids`. Anything but an Entrez or Ensembl ID counts as a symbol."""
    masks = _classify_identifiers(convert_to_arrow(ids))
    counts = {id_type: mask.sum() for id_type, mask in masks.items() if mask.any()}
    return max(sorted(counts), key=counts.__getitem__, default="symbol")


def _classify_identifiers(names: pa.Array) -> dict[IdType, np.ndarray]:
    """For each type, the mask of its `names`."""
    is_ensembl = _match_pattern(names, "ENSG")
    candidates = names.filter(is_ensembl)
    is_ensembl[is_ensembl] = _match_pattern(candidates, ENSEMBL) & ~_match_pattern(
        candidates, NOT_ENSEMBL
    )
    is_entrez = _match_pattern(names, ENTREZ) & ~is_ensembl
    return {"ensembl": is_ensembl, "entrez": is_entrez, "symbol": ~(is_ensembl | is_entrez)}


def _match_pattern(names: pa.Array, pattern: str) -> np.ndarray:
    return np.array(pc.match_substring_regex(names, pattern).fill_null(False))


def are_mouse_genes(names: Collection[str]) -> bool:
    """Whether most names are written as those of mouse or rat genes are: Brca1, not BRCA1."""
    return bool(2 * _match_pattern(convert_to_arrow(names), MOUSE_NAME).sum() > len(names))


def check_human_genes(names: Collection[str], source: str) -> None:
    """Raise if `names` are mouse or rat genes, which cannot be matched to human ones by name."""
    if are_mouse_genes(names):
        raise InputError(
            f"{source} has mouse or rat genes ({format_truncated_list(names, 3)}), which cannot "
            "be matched to human genes by name. Convert them to their human orthologues. If they "
            "are human symbols, write them in capitals."
        )


class Lookup(NamedTuple):
    """Pairs of a name and an Entrez ID. The pairs of one gene, or of one name, are adjacent."""

    names: pa.Array
    genes: pa.Array

    def find_genes(self, names: pa.Array) -> pa.Array:
        """The Entrez ID of each of `names`, or `AMBIGUOUS`, or null if it is null or absent."""
        is_requested = pc.is_in(self.names, names, skip_nulls=True)
        keys, genes = (values.filter(is_requested) for values in self)
        first = genes.take(pc.index_in(names, keys))
        last = genes[::-1].take(pc.index_in(names, keys[::-1]))
        return pc.if_else(pc.equal(first, last), first, AMBIGUOUS)


class GeneIndex:
    """NCBI's human genes, indexed by Entrez ID, symbol, alias and Ensembl ID."""

    def __init__(self, table: pd.DataFrame, downloader: Downloader, mygene: bool = False):
        self._table = table
        self._mygene = mygene
        self.downloader = downloader

    @classmethod
    def load(cls, downloader: Downloader, mygene: bool = False) -> GeneIndex:
        table = downloader.load_parsed(GENE_INFO, None, _read_gene_info)
        return cls(table.set_index("GeneID"), downloader, mygene)

    def resolve(self, ids: Collection[str]) -> pd.DataFrame:
        """By identifier: `gene`, its Entrez ID, and `how` that was found.

        One that is `ambiguous` or `unknown` stays as it is, less any decoration. Pass the
        identifiers of one cohort together: an alias of a gene that is also there under its own
        name must have meant another gene, and is ambiguous.
        """
        names = convert_to_arrow(ids)
        masks = _classify_identifiers(names)
        stripped = _strip_decorations(names, masks)
        genes = pa.nulls(len(names), names.type)
        methods = np.full(len(names), "unknown", object)
        for id_type, mask in masks.items():
            if not mask.any():
                continue
            keys = _fold_names(stripped) if id_type == "symbol" else stripped
            for method, lookup in self._iter_lookups(id_type):
                is_pending = mask & (methods == "unknown")
                found = lookup.find_genes(pc.if_else(is_pending, keys, None))
                methods[np.asarray(found.is_valid())] = method
                genes = pc.coalesce(genes, found)
        if self._mygene:
            lookup = self._query_mygene(stripped.filter(genes.is_null()))
            genes = pc.coalesce(genes, lookup.find_genes(stripped))
            methods[np.asarray(genes.is_valid()) & (methods == "unknown")] = "mygene"
        is_indirect = (methods == "alias") | (methods == "mygene")
        is_taken = is_indirect & np.asarray(pc.is_in(genes, genes.filter(~is_indirect)))
        is_ambiguous = is_taken | np.asarray(pc.equal(genes, AMBIGUOUS).fill_null(False))
        methods[is_ambiguous] = "ambiguous"
        labels = pc.if_else(is_ambiguous, stripped, pc.coalesce(genes, stripped))
        columns = {"gene": pd.array(labels, "str"), "how": pd.array(methods, "str")}
        return pd.DataFrame(columns, pd.array(names, "str"))

    def describe(self, entrez: Sequence[str]) -> pd.DataFrame:
        """By Entrez ID: `symbol`, and `kind` (`mRNA`, `lncRNA`); NA for what NCBI lacks."""
        rows = self._table.reindex(pd.Index(entrez, dtype=object))
        biotype = rows["type_of_gene"].map({"protein-coding": "mRNA", "ncRNA": "lncRNA"})
        is_short_rna = (biotype == "lncRNA") & rows["description"].str.match(SHORT_RNA, na=False)
        symbol = rows[APPROVED].where(rows[APPROVED].notna(), rows["Symbol"])
        return pd.DataFrame({"symbol": symbol, "kind": biotype.mask(is_short_rna)}, dtype=object)

    def _iter_lookups(self, id_type: IdType) -> Iterator[tuple[str, Lookup]]:
        """Yield the match methods for `id_type` with their lookups, the most direct one first."""
        if id_type == "ensembl":
            yield "ensembl", self._ensembl
        elif id_type == "entrez":
            yield "entrez", Lookup(self._ids, self._ids)
        else:
            yield "symbol", self._approved
            yield "symbol", self._symbols
            yield "alias", Lookup(_add_prefix(PLACEHOLDER_PREFIX, self._ids), self._ids)
            yield "alias", self._aliases

    def _query_mygene(self, terms: pa.Array) -> Lookup:
        matches = query_mygene(terms.to_pylist(), self.downloader)
        pairs = [(term, gene) for term, genes in matches.items() for gene in genes]
        return Lookup(*(convert_to_arrow(pair[k] for pair in pairs) for k in (0, 1)))

    @cached_property
    def _ids(self) -> pa.Array:
        return convert_to_arrow(self._table.index)

    @cached_property
    def _approved(self) -> Lookup:
        return self._index_symbols(self._table[APPROVED])

    @cached_property
    def _symbols(self) -> Lookup:
        symbols = self._table["Symbol"]
        return self._index_symbols(symbols[symbols != self._table[APPROVED]])

    @cached_property
    def _aliases(self) -> Lookup:
        aliases, genes = self._split_column("Synonyms")
        return Lookup(_fold_names(aliases), genes)

    @cached_property
    def _ensembl(self) -> Lookup:
        references, genes = self._split_column("dbXrefs")
        ids = pc.struct_field(pc.extract_regex(references, "(?P<id>ENSG[0-9]{11})"), "id")
        return Lookup(ids, genes)

    @staticmethod
    def _index_symbols(symbols: pd.Series) -> Lookup:
        names = _fold_names(convert_to_arrow(symbols))
        return Lookup(names, convert_to_arrow(symbols.index))

    def _split_column(self, column: str) -> tuple[pa.Array, pa.Array]:
        """The items of `column`, and the Entrez ID of each."""
        lists = pc.split_pattern(convert_to_arrow(self._table[column]), "|")
        return lists.flatten(), self._ids.take(lists.value_parent_indices())


def _read_gene_info(path: Path) -> pd.DataFrame:
    try:
        table = pyarrow.csv.read_csv(
            path,
            parse_options=pyarrow.csv.ParseOptions(delimiter="\t", quote_char=False),
            convert_options=pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys([TAXON, *COLUMNS], "string"),
                null_values=["-"],
                strings_can_be_null=True,
            ),
        ).to_pandas()
        # NCBI adds Neanderthal and Denisovan genes, under the symbols of human ones.
        if TAXON in table:
            table = table[table[TAXON] == HUMAN_TAXON_ID]
        return table[COLUMNS].reset_index(drop=True)
    except (ValueError, KeyError) as error:
        raise InputError(f"{path} is not NCBI's gene_info ({error}). Replace it.") from error


def normalize_identifiers(ids: Iterable[str]) -> pd.Index:
    """The canonical form of each, independent of case, R's mangling and ID decorations."""
    names = convert_to_arrow(ids)
    return pd.Index(_fold_names(_strip_decorations(names, _classify_identifiers(names))), str)


def _fold_names(names: pa.Array) -> pa.Array:
    """`names` in capitals, as R's `make.names` writes them, so that `HLA-A` equals `hla.a`."""
    capitals = pc.utf8_upper(names)
    has_punctuation = ~np.asarray(pc.ascii_is_alnum(capitals).fill_null(True))
    folded = _replace_pattern(capitals, has_punctuation, PUNCTUATION, ".")
    starts_with_digit = pc.utf8_is_digit(pc.utf8_slice_codeunits(names, 0, 1))
    return pc.if_else(starts_with_digit, _add_prefix("X", folded), folded)


def _add_prefix(prefix: str, names: pa.Array) -> pa.Array:
    return pc.utf8_replace_slice(names, 0, 0, prefix)


def _strip_decorations(names: pa.Array, masks: dict[IdType, np.ndarray]) -> pa.Array:
    names = _replace_pattern(names, masks["ensembl"], ENSEMBL, r"\1")
    return _replace_pattern(names, masks["entrez"], ENTREZ, r"\1")


def _replace_pattern(names: pa.Array, mask: np.ndarray, pattern: str, text: str) -> pa.Array:
    if not mask.any():
        return names
    replaced = pc.replace_substring_regex(names.filter(mask), pattern, text)
    return pc.replace_with_mask(names, mask, replaced)


MULTIPLE_GENES = "///"
"""The sentinel for the gene of a probe that measures more than one."""

"""Probes to genes, by exact matches of their sequences to GENCODE's transcripts."""

import gzip
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import pandas as pd
from ahocorasick_rs import AhoCorasick

from rrsf._utils.errors import InputError
from rrsf.genes.identifiers import MULTIPLE_GENES
from rrsf.io.download import Downloader

RELEASE = "https://ftp.ebi.ac.uk/pub/databases/gencode/Gencode_human/release_21"
TRANSCRIPTS = {
    "mRNA": f"{RELEASE}/gencode.v21.pc_transcripts.fa.gz",
    "lncRNA": f"{RELEASE}/gencode.v21.lncRNA_transcripts.fa.gz",
}
MIN_PROBE_LENGTH = 20  # a shorter one would match somewhere by chance
COMPLEMENT = str.maketrans("ACGT", "TGCA")


def reannotate_probes(sequences: pd.Series, downloader: Downloader) -> pd.DataFrame:
    """`gene` (an Ensembl ID, or `MULTIPLE_GENES`), `symbol` and `kind` of each probe that matches.

    A platform lists all its probes on one strand, taken to be the strand on which more of them
    match. Counting both would confuse each antisense lncRNA with the gene that it overlaps.
    """
    files = {biotype: downloader.fetch(url) for biotype, url in TRANSCRIPTS.items()}
    valid_sequences = (
        sequences.astype("string").str.strip().str.upper().str.replace("U", "T").dropna()
    )
    valid_sequences = valid_sequences[
        valid_sequences.str.fullmatch(f"[ACGT]{{{MIN_PROBE_LENGTH},}}")
    ]
    strands = [valid_sequences, valid_sequences.str.translate(COMPLEMENT).str[::-1]]
    hits, genes = _search_transcripts(list(pd.concat(strands).unique()), files)
    strand = max(strands, key=lambda probes: sum(probe in hits for probe in probes))
    matched = {
        probe: min(hit_genes) if len(hit_genes) == 1 else MULTIPLE_GENES
        for probe, hit_genes in hits.items()
    }
    gene = strand.map(matched).dropna()
    if (gene == MULTIPLE_GENES).all():
        raise InputError(
            f"None of the {len(sequences):,} probes matches exactly one human gene of GENCODE 21. "
            f"Check that their column holds sequences of at least {MIN_PROBE_LENGTH} bases."
        )
    rows = [(name, *genes.get(name, (None, None))) for name in gene]
    return pd.DataFrame(rows, index=gene.index, columns=["gene", "symbol", "kind"])


def _search_transcripts(
    probes: list[str], files: dict[str, Path]
) -> tuple[dict[str, set[str]], dict[str, tuple[str, str]]]:
    """The genes that each of `probes` occurs in, and the symbol and biotype of each gene."""
    automaton = AhoCorasick(probes, store_patterns=False)
    hits: dict[str, set[str]] = {}
    genes: dict[str, tuple[str, str]] = {}
    for biotype, path in files.items():
        for gene, symbol, transcript in _read_transcripts(path):
            genes.setdefault(gene, (symbol, biotype))
            for probe, _, _ in automaton.find_matches_as_indexes(transcript, overlapping=True):
                hits.setdefault(probes[probe], set()).add(gene)
    return hits, genes


def _read_transcripts(path: Path) -> Iterator[tuple[str, str, str]]:
    """The gene, its symbol and the sequence of each record of a GENCODE FASTA file."""
    fields: list[str] = []
    with gzip.open(path, "rt", encoding="latin-1") as file:
        for is_header, lines in groupby(file, lambda line: line[0] == ">"):
            if is_header:
                fields = list(lines)[-1].split("|")
            elif len(fields) < 7:
                raise InputError(f"{path} lacks the FASTA headers of GENCODE. Replace it.")
            else:
                # ENSGR names the copy on Y of a gene that X has too.
                gene = fields[1].partition(".")[0].replace("ENSGR", "ENSG0")
                yield gene, fields[5], "".join(lines).replace("\n", "").upper()

import gzip
import textwrap

import numpy as np
import pandas as pd
import pytest

from rrsf._utils.errors import InputError
from rrsf.genes.identifiers import MULTIPLE_GENES
from rrsf.genes.reannotate import TRANSCRIPTS, reannotate_probes
from rrsf.io.download import Downloader
from rrsf.io.mirror import get_mirror_paths


def generate_sequence(seed, length=200):
    return "".join(np.random.default_rng(seed).choice(list("ACGT"), length))


def reverse_complement(sequence):
    return "".join("TGCA"["ACGT".index(base)] for base in reversed(sequence))


A, B, FAMILY, PAR = map(generate_sequence, range(4))
RECORDS = {
    "mRNA": [
        ("ENSG00000000001.4", "ONE", A + FAMILY),
        ("ENSG00000000001.4", "ONE", A[:150]),
        ("ENSG00000000002.1", "TWO", FAMILY + B),
        ("ENSG00000000003.2", "XY", PAR),
        ("ENSGR0000000003.2", "XY", PAR),
    ],
    "lncRNA": [("ENSG00000000004.1", "ONE-AS1", reverse_complement(A[:100]))],
}


@pytest.fixture
def gencode(tmp_path):
    for biotype, records in RECORDS.items():
        path = tmp_path / get_mirror_paths(TRANSCRIPTS[biotype])[0]
        path.parent.mkdir(parents=True, exist_ok=True)
        fasta = "".join(
            f">ENST{i}.1|{gene}|-|-|{symbol}-001|{symbol}|{len(sequence)}|\n"
            f"{textwrap.fill(sequence, 60)}\n"
            for i, (gene, symbol, sequence) in enumerate(records)
        )
        path.write_bytes(gzip.compress(fasta.encode()))
    return Downloader(tmp_path / "cache", str(tmp_path))


@pytest.mark.parametrize("strand", [str, reverse_complement])
def test_probes_that_hit_one_gene_are_kept(gencode, strand):
    probes = {
        "two transcripts": A[30:90],
        "duplicate": A[30:90],
        "inside another probe": A[40:65],
        "last bases": B[-60:],
        "on X and Y": PAR[:60],
        "antisense": reverse_complement(A[30:90]),
        "two genes": FAMILY[:60],
        "across records": A[120:150] + FAMILY[:30],
        "one base off": B[:30] + reverse_complement(B[30]) + B[31:60],
        "too short": B[:19],
    }
    sequences = pd.Series({name: strand(sequence) for name, sequence in probes.items()})
    sequences["last bases"] = f" {sequences['last bases'].lower()}"
    sequences["control"] = None
    sequences["blank"] = ""
    first_gene = ["ENSG00000000001", "ONE", "mRNA"]
    assert reannotate_probes(sequences, gencode).replace({np.nan: None}).T.to_dict("list") == {
        "two transcripts": first_gene,
        "duplicate": first_gene,
        "inside another probe": first_gene,
        "last bases": ["ENSG00000000002", "TWO", "mRNA"],
        "on X and Y": ["ENSG00000000003", "XY", "mRNA"],
        "antisense": ["ENSG00000000004", "ONE-AS1", "lncRNA"],
        "two genes": [MULTIPLE_GENES, None, None],
    }


@pytest.mark.parametrize("value", [generate_sequence(9, 60), "TP53", np.nan])
def test_no_match_at_all_is_an_error(gencode, value):
    with pytest.raises(InputError, match="None of the 1 probes"):
        reannotate_probes(pd.Series([value]), gencode)

"""Published signatures, from pinned files of the genefu, SigCheck and Mime packages."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rrsf.comparison.signature import OutsideSignature, build_gene_table
from rrsf.config.cancers import are_overlapping_cancers
from rrsf.io.download import Downloader

GITHUB = "https://raw.githubusercontent.com"
GENEFU = f"{GITHUB}/bioc/genefu/5fd5cde24419d2b88187147c6129f5b7b55892a2/data"


class PinnedFile(NamedTuple):
    url: str
    sha256: str

    def load(self, downloader: Downloader) -> Any:
        return _read_r_object(downloader.fetch(self.url, self.sha256))


def _read_r_object(path: Path) -> Any:
    """The file's one R object."""
    from rrsf.io.r_objects import RNode  # `rdata` is slow to import

    ((_, node),) = RNode.from_file(path).list_items()
    return node.to_python()


VENET = PinnedFile(
    f"{GITHUB}/bioc/SigCheck/9b47873f36963e30c6ec61fc83d884956996903a/data/knownSignatures.RData",
    "ea8769101632d93ef540d0d8b05ff55d7599fe95bd40e01310ca15142986335a",
)
MIME = PinnedFile(
    f"{GITHUB}/l-magnificence/Mime/039bb02d6f1a2d7ce391aa1f6af1a58ae1eccfde/data/pre.prog.sig.rda",
    "a90cba827b1993b9b5b49bec5bf91a6b5f9bd93f33bb7d1ea0f8025d19e37df9",
)
PROLIFERATION_LIST = "META-PCNA"

NKI = frozenset({"nki"})
ROTTERDAM = frozenset({"vdx", "gse2034"})
UPPSALA = frozenset({"upp", "gse3494", "gse4922", "unt", "gse2990", "gse6532"})
"""The cohorts with patients of the Uppsala series."""
OXFORD = frozenset({"unt", "gse2990", "gse6532", "transbig", "gse7390"})
VENET_TRAINING = {
    **dict.fromkeys(["VANTVEER", "DAI"], NKI),
    **dict.fromkeys(["WANG-76", "YU"], ROTTERDAM),
    **dict.fromkeys(["MILLER", "IVSHINA"], UPPSALA),
    "SOTIRIOU-93": OXFORD,
    "SOTIRIOU-GGI": UPPSALA | OXFORD,
}
GLIOMA_TRAINING = frozenset({"gbm", "lgg"})
"""The file does not record each signature's training cohort, so TCGA is assumed for all."""


class GenefuSignature(NamedTuple):
    cancer: str
    name: str
    file_name: str
    sha256: str
    get_coefficients: Callable[[pd.DataFrame], pd.Series]
    trained_on: frozenset[str] = frozenset()


def _restore_minus_signs(table: pd.DataFrame) -> pd.Series:
    """The file has the digit 2 in place of each minus sign: 20.162 for -0.162."""
    return table["weight"].where(table["weight"] < 20, 20 - table["weight"])


GENEFU_SIGNATURES = (
    GenefuSignature(
        "breast",
        "MammaPrint",
        "sig.gene70",
        "83362ba148219237aa282c81a6312bd7de04e55ded149fab5a6fee57e0e89f96",
        lambda table: table["correlation"],
        NKI,
    ),
    GenefuSignature(
        "breast",
        "Oncotype DX",
        "sig.oncotypedx",
        "1820b10e2b28d340cd7bc000f5b201e461d8318b5398f05f6523e8ee10f214d7",
        lambda table: table["weight"],
    ),
    GenefuSignature(
        "breast",
        "EndoPredict",
        "sig.endoPredict",
        "2464bab9b3cf12ff200de2416dd59ebb9d445743776780c74d2b7e17500636d8",
        lambda table: table["weight"],
    ),
    GenefuSignature(
        "breast",
        "Genomic Grade Index",
        "sig.ggi",
        "07ac65e10bba5f581e4ff8d39eb5c3b561372d42174ae13d386cfd2577663df2",
        lambda table: table["grade"].astype(float) - 2,  # +1 for grade 3 and -1 for grade 1
        UPPSALA | OXFORD,
    ),
    GenefuSignature(
        "breast",
        "Wang 2005 (76 genes)",
        "sig.gene76",
        "e0cde860d7286ddaf97ff12fd06ec5ad2cea91010301f1f958dc4cb3a7e59fe5",
        lambda table: table["std.cox.coefficient"],
        ROTTERDAM,
    ),
    GenefuSignature(
        "ovary",
        "TCGA 2011",
        "sigOvcTCGA",
        "12a763f501e36358448471f4674598274c124cc4fd068611d19dd50882f1cd33",
        lambda table: np.sign(table["beta"]),  # its score compares two unweighted groups of genes
        frozenset({"ov"}),
    ),
    GenefuSignature(
        "ovary",
        "Crijns 2009",
        "sigOvcCrijns",
        "49410456154864a00b4bc057d5e510fb9cc99beea97dc2dd844ea5e1c930a6cd",
        lambda table: table["weight"],
        frozenset({"gse13876"}),
    ),
    GenefuSignature(
        "ovary",
        "Yoshihara 2010",
        "sigOvcYoshihara",
        "030c171daaf9cd233a7faf5811e27e3cb0390ce426f657504dec544467f3783d",
        _restore_minus_signs,
        frozenset({"gse17260", "gse32062"}),  # the second series repeats 75 of those patients
    ),
)


def load_published_signatures(cancer: str, downloader: Downloader) -> Iterator[OutsideSignature]:
    for entry in GENEFU_SIGNATURES:
        if are_overlapping_cancers(entry.cancer, cancer):
            table = PinnedFile(f"{GENEFU}/{entry.file_name}.rda", entry.sha256).load(downloader)
            genes = _convert_genefu_table(table, entry.get_coefficients(table))
            yield OutsideSignature(entry.name, genes, entry.trained_on, is_published=True)
    if are_overlapping_cancers("breast", cancer):
        for name, symbols in _load_venet_lists(downloader).items():
            genes = build_gene_table(list(dict.fromkeys(symbols)))
            trained_on = VENET_TRAINING.get(name, frozenset())
            yield OutsideSignature(f"{name} (Venet 2011)", genes, trained_on, is_published=True)
    for subtype, table in MIME.load(downloader).items() if _is_glioma(cancer) else ():
        if are_overlapping_cancers(str(subtype), cancer):
            for (author, pmid), rows in table.groupby(["Author", "PMID"], sort=False):
                means = rows.groupby("symbol", sort=False)["Coef"].mean().dropna()
                genes = build_gene_table(list(means.index), means.to_numpy(float))
                name = f"{author}, {subtype} (PMID {pmid:.0f})"
                yield OutsideSignature(name, genes, GLIOMA_TRAINING, is_published=True)


def load_proliferation_genes(downloader: Downloader) -> list[str]:
    """The genes of meta-PCNA: those most correlated with PCNA across normal tissues."""
    return _load_venet_lists(downloader)[PROLIFERATION_LIST]


def _load_venet_lists(downloader: Downloader) -> dict[str, list[str]]:
    def parse_lists(path: Path) -> pd.DataFrame:
        lists = _read_r_object(path)["cancer"]
        rows = [(str(name), str(symbol)) for name, symbols in lists.items() for symbol in symbols]
        return pd.DataFrame(rows, columns=["name", "symbol"])

    table = downloader.load_parsed(*VENET, parse_lists)
    return {str(name): rows["symbol"].tolist() for name, rows in table.groupby("name", sort=False)}


def _is_glioma(cancer: str) -> bool:
    return are_overlapping_cancers("glioma", cancer)


def _convert_genefu_table(table: pd.DataFrame, coefficients: pd.Series) -> pd.DataFrame:
    """By Entrez ID, with a gene's probes averaged. Reference genes and unknown probes go."""
    entrez_ids = pd.to_numeric(table.filter(regex="(?i)^entrez").iloc[:, 0].astype(object))
    symbols = table.filter(regex="^(symbol|hgnc_symbol|NCBI.gene.symbol)$").iloc[:, 0]
    genes = pd.DataFrame({"id": entrez_ids, "symbol": symbols, "coefficient": coefficients})
    genes = genes.dropna(subset=["id", "coefficient"]).astype({"id": int, "coefficient": float})
    genes = genes.groupby(genes["id"].astype(str), sort=False).agg(
        {"symbol": "first", "coefficient": "mean"}
    )
    return genes.assign(symbol=genes["symbol"].astype(object).fillna(genes.index.to_series()))

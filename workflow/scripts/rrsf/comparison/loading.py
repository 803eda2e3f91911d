"""The stage that loads a study's outside signatures, and finds their genes in each cohort."""

from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from rrsf._utils.errors import InputError
from rrsf.comparison.published import load_proliferation_genes, load_published_signatures
from rrsf.comparison.signature import OutsideSignature, read_signature_genes
from rrsf.config.comparison import PUBLISHED, SignatureFile
from rrsf.genes.identifiers import GeneIndex
from rrsf.genes.lists import resolve_gene_names
from rrsf.io.cells import format_truncated_list
from rrsf.io.download import Downloader
from rrsf.io.results import Tables

if TYPE_CHECKING:
    from rrsf.config.study import Study


class OutsideEvidence(NamedTuple):
    signatures: list[OutsideSignature]
    proliferation_genes: list[str]
    """Empty if the study does not adjust for proliferation."""
    columns: dict[str, dict[str, str]]
    """By cohort: the column of its expression for each of those genes that it has."""


class EvidenceResult(NamedTuple):
    evidence: OutsideEvidence
    tables: Tables


def load_signature_file(file: SignatureFile, downloader: Downloader) -> OutsideSignature:
    genes = read_signature_genes(downloader.fetch(file.path))
    trained_on = (name.lower().removeprefix("tcga-") for name in file.trained_on)
    return OutsideSignature(file.model, genes, frozenset(trained_on))


def load_signatures(
    gene_lists: list[list[str]], study: Study, downloader: Downloader, mygene: bool
) -> EvidenceResult:
    """`gene_lists` has the genes of each of `study.cohorts`, before they are harmonised."""
    signatures = [load_signature_file(file, downloader) for file in study.signature_files]
    if study.cancer and PUBLISHED in study.compare:
        signatures += load_published_signatures(study.cancer, downloader)
    proliferation = load_proliferation_genes(downloader) if study.adjusts_for_proliferation else []
    names = sorted({*proliferation}.union(*(signature.genes.index for signature in signatures)))
    load_index = cache(partial(GeneIndex.load, downloader, mygene))
    columns = {
        cohort: resolve_gene_names(
            names,
            pd.DataFrame({"symbol": None}, pd.Index(genes, str)),
            load_index,
            "a compared signature",
        )
        for cohort, genes in zip(study.cohorts, gene_lists, strict=True)
    }
    found = set().union(*columns.values())
    for signature in signatures:
        if not signature.is_published and found.isdisjoint(signature.genes.index):
            raise InputError(
                f"compare: no cohort has a gene of {signature.name}, which lists "
                f"{format_truncated_list(signature.genes.index, 3)}. Check its column of genes."
            )
    evidence = OutsideEvidence(signatures, proliferation, columns)
    return EvidenceResult(evidence, {"signature_sources": pd.DataFrame(downloader.records)})

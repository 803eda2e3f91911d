import gzip
import json
from urllib.parse import parse_qs

import numpy as np
import pandas as pd
import pytest

from rrsf._utils.errors import InputError
from rrsf.cohort.cohort import FILTER_LOG_COLUMNS, Cohort
from rrsf.genes import mygene
from rrsf.genes.identifiers import COLUMNS, GENE_INFO, GeneIndex, detect_id_type
from rrsf.io import download, transfer
from rrsf.io.download import Downloader, NotFoundError
from rrsf.io.mirror import get_mirror_paths
from rrsf.study.common_names import map_to_entrez
from tests.loopback import Loopback, Response

GENES = [
    ["1", "ABC1", "ABC1", "OLD1|OLDER1|BOTH|XYZ-A",
     "Ensembl:ENSG00000000001", "-", "protein-coding"],
    ["2", "XYZ-A", "XYZ-A", "BOTH|3B2",
     "MIM:1|Ensembl:ENSG00000000002", '5" end', "protein-coding"],
    ["3", "C1orf9", "C1orf9", "NA", "Ensembl:ENSG00000000002", "long RNA", "ncRNA"],
    ["4", "COX9", "MT-CO9", "-", "-", "-", "protein-coding"],
    ["5", "MIR9", "MIR9", "-", "-", "microRNA 9", "ncRNA"],
    ["6", "ABC1", "-", "-", "-", "-", "unknown"],
]  # fmt: skip


@pytest.fixture
def downloader(tmp_path):
    path = tmp_path / "mirror" / get_mirror_paths(GENE_INFO)[0]
    path.parent.mkdir(parents=True)
    path.write_bytes(gzip.compress("\n".join(map("\t".join, [COLUMNS, *GENES])).encode()))
    return Downloader(tmp_path / "cache", str(tmp_path / "mirror"))


@pytest.fixture
def index(downloader):
    return GeneIndex.load(downloader)


@pytest.mark.parametrize(
    ("ids", "id_type"),
    [
        (["7157", "1", "TP53"], "entrez"),
        (["ENSG00000141510.16", "ENSG00000000001", "1"], "ensembl"),
        (["TP53", "1007_s_at", "1"], "symbol"),
        ([], "symbol"),
    ],
)
def test_id_type_is_detected_by_majority(ids, id_type):
    assert detect_id_type(ids) == id_type


@pytest.mark.parametrize(
    ("name", "gene", "method"),
    [
        ("1", "1", "entrez"),
        ("ABC1|1", "1", "entrez"),
        ("99", "99", "unknown"),
        ("ABC1", "1", "symbol"),
        ("XYZ-A", "2", "symbol"),
        ("XYZ.A", "2", "symbol"),
        ("C1ORF9", "3", "symbol"),
        ("MT-CO9", "4", "symbol"),
        ("COX9", "4", "symbol"),
        ("OLD1", "1", "alias"),
        ("X3B2", "2", "alias"),
        ("NA", "3", "alias"),
        ("LOC5", "5", "alias"),
        ("BOTH", "BOTH", "ambiguous"),
        ("ENSG00000000001.12", "1", "ensembl"),
        ("ENSG00000000002", "ENSG00000000002", "ambiguous"),
        ("ENSG00000000009.3", "ENSG00000000009", "unknown"),
        ("ABC1.1", "ABC1.1", "unknown"),
        ("-", "-", "unknown"),
    ],
)
def test_resolve_returns_the_entrez_id_and_match_method(index, name, gene, method):
    assert index.resolve([name]).loc[name].tolist() == [gene, method]


def test_describe_returns_the_symbol_and_biotype(index):
    described = index.describe(["4", "3", "5", "99"]).replace({np.nan: None})
    assert described.to_numpy().tolist() == [
        ["MT-CO9", "mRNA"],
        ["C1orf9", "lncRNA"],
        ["MIR9", None],
        [None, None],
    ]


def build_cohort(values):
    expression = pd.DataFrame(values, index=["a", "b"], dtype=float)
    gene_count = expression.shape[1]
    genes = pd.DataFrame({"symbol": expression.columns, "kind": None}, expression.columns)
    filter_log = pd.DataFrame(
        [("genes", "read", gene_count, gene_count, "")], columns=FILTER_LOG_COLUMNS
    )
    return Cohort("c", expression, {}, expression[[]], expression[[]], genes, filter_log)


def test_an_alias_is_not_merged_with_the_approved_symbol(index):
    mapped = map_to_entrez(build_cohort({"OLD1": [9, 9], "ABC1": [1, 2]}), index)
    assert mapped.expression.to_dict("list") == {"1": [1, 2], "OLD1": [9, 9]}
    assert mapped.filter_log.iloc[-1]["detail"] == "OLD1"


def test_names_of_one_gene_are_averaged_and_logged(index):
    cohort = build_cohort({"OLD1": [1, np.nan], "OLDER1": [3, 5], "NOVEL": [7, 8]})
    cohort.genes.loc["NOVEL", "kind"] = "lncRNA"
    mapped = map_to_entrez(cohort, index)
    assert mapped.expression.to_dict("list") == {"1": [2, 5], "NOVEL": [7, 8]}
    assert mapped.genes.T.to_dict("list") == {"1": ["ABC1", "mRNA"], "NOVEL": ["NOVEL", "lncRNA"]}
    assert mapped.filter_log["change"].sum() == mapped.filter_log["remaining"].iloc[-1] == 2
    assert [record["source"] for record in mapped.sources] == [GENE_INFO]
    pd.testing.assert_frame_equal(map_to_entrez(mapped, index).expression, mapped.expression)


def handle_query(body):
    entrez_ids = {"10_at": [2], "11_at": ["1", "2"], "12_at": ["4"]}
    terms = [term.strip('"') for term in parse_qs(body.decode())["q"][0].split(",")]
    hits = [
        {"query": term, "entrezgene": gene} for term in terms for gene in entrez_ids.get(term, [])
    ]
    misses = [{"query": term, "notfound": True} for term in terms if term not in entrez_ids]
    return json.dumps(hits + misses).encode()


@pytest.fixture
def service(downloader, tmp_path, monkeypatch):
    """A mock of mygene.info, and an index that queries it."""
    downloader.fetch(GENE_INFO)
    monkeypatch.setattr(transfer, "INITIAL_BACKOFF_SECONDS", 0.001)
    monkeypatch.setattr(download, "SECONDS_BETWEEN_CALLS", {})
    with Loopback(tmp_path, on_post=handle_query) as server:
        monkeypatch.setattr(mygene, "SERVICE", f"{server.url}/v3")
        yield server, GeneIndex.load(Downloader(downloader.cache), mygene=True)


def test_mygene_is_queried_once_and_only_for_unresolved_ids(service, downloader, tmp_path):
    server, index = service
    ids = ["10_at", "11_at", "12_at", "13_at", "COX9", "BOTH"]
    resolved = index.resolve(ids)
    assert resolved["gene"].tolist() == ["2", "11_at", "12_at", "13_at", "4", "BOTH"]
    assert resolved["how"].tolist()[:4] == ["mygene", "ambiguous", "ambiguous", "unknown"]
    offline = GeneIndex.load(Downloader(tmp_path / "other", str(downloader.cache)), mygene=True)
    assert index.resolve(ids).equals(resolved) and offline.resolve(ids).equals(resolved)
    with pytest.raises(NotFoundError):
        offline.resolve(["14_at"])
    (request,) = server.requests
    assert b"COX9" not in request.body and b"BOTH" not in request.body


@pytest.mark.parametrize("fault", [503, "page", "stall", Response(body=b'{"success": false}')])
def test_a_failure_of_mygene_is_not_cached(service, fault, monkeypatch):
    server, index = service
    monkeypatch.setattr(transfer, "MAX_ATTEMPTS", 2)
    monkeypatch.setattr(transfer, "READ_TIMEOUT_SECONDS", 0.3)
    server.inject_faults("v3/query/", fault, fault, fault)
    with pytest.raises(InputError, match="Try again later"):
        index.resolve(["10_at"])
    assert index.resolve(["10_at"])["gene"].tolist() == ["2"]


def test_the_glioma_genes_map_in_both_validation_cohorts(shared, tmp_path):
    def read_genes(cohort):
        path = shared / "cohorts" / cohort / "expression.tsv.gz"
        return pd.read_table(path, usecols=[0], dtype=str).iloc[:, 0].tolist()

    index = GeneIndex.load(Downloader(tmp_path, str(shared / "mirror")))
    mapped = [set(index.resolve(read_genes(name))["gene"]) for name in ("gse4412", "gse4271")]
    assert len(set(read_genes("tcga_gbm")).intersection(*mapped)) == 659

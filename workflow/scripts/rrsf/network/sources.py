"""Networks by name, path or URL."""

import csv

import pandas as pd

from rrsf._utils.errors import InputError
from rrsf.io.download import Downloader
from rrsf.network.edge_list import read_edge_list
from rrsf.network.graph import Network, to_text_index
from rrsf.network.kegg import load_kegg_network

PUBLISHED_URL = (
    "https://raw.githubusercontent.com/weiliu123/RLassoCox/"
    "9c4148900f96f89125a224da6036edbf22d47b82/data/dGMMirGraph.rda"
)
PUBLISHED_SHA256 = "93d84a6cd03be1b18e20bc703e425857960b2e6be4914dde6b86e661e3bbc6e4"
STRING_URL = (
    "https://stringdb-downloads.org/download/protein.{0}.v12.0/9606.protein.{0}.v12.0.txt.gz"
)


def load_network(
    source: str, downloader: Downloader, directed: bool = False, string_score: int = 700
) -> Network:
    """`kegg`, `kegg_published`, `string`, or the path or URL of an edge list.

    Nodes keep the source's labels. `directed` applies to an edge list alone.
    """
    match source:
        case "kegg":
            return load_kegg_network(downloader)
        case "kegg_published":
            return _load_published_network(downloader)
        case "string":
            return _load_string_network(downloader, string_score)
        case _:
            return read_edge_list(downloader.fetch(source), directed)


def _load_published_network(downloader: Downloader) -> Network:
    """The pathway network of the RRSF paper, from the igraph object that its authors saved."""
    import rdata

    path = downloader.fetch(PUBLISHED_URL, PUBLISHED_SHA256)
    objects = rdata.read_rda(path, constructor_dict={"igraph": lambda components, _: components})
    graph = objects["dGMMirGraph"]
    source = graph[2].astype(int)
    target = graph[3].astype(int)
    node_attributes = graph[8][2]
    return Network.from_indices(
        to_text_index(node_attributes["name"]), source, target, directed=True
    )


def _load_string_network(downloader: Downloader, min_score: int) -> Network:
    """STRING's human links with a combined score of at least `min_score`, between gene symbols."""
    if not 1 < min_score <= 1000:
        raise InputError(f"STRING scores run up to 1000 (700 is high confidence), not {min_score}.")
    links_file, info_file = (downloader.fetch(STRING_URL.format(k)) for k in ("links", "info"))
    with pd.read_csv(links_file, sep=" ", chunksize=1_000_000) as chunks:
        links = pd.concat(chunk[chunk["combined_score"] >= min_score] for chunk in chunks)
    if links.empty:
        raise InputError(f"No link of STRING has a score of {min_score} or more. Lower the score.")
    info = pd.read_csv(info_file, sep="\t", index_col=0, quoting=csv.QUOTE_NONE, na_filter=False)
    return Network.from_edges(links, directed=False).rename_nodes(info["preferred_name"])

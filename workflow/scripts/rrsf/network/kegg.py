"""KEGG's human pathways, as one directed network or as gene sets."""

import logging
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import pandas as pd

from rrsf._utils.errors import InputError
from rrsf.io.download import Downloader, NotFoundError
from rrsf.network.graph import Network

SERVICE = "https://rest.kegg.jp"
BIDIRECTIONAL_SUBTYPES = {
    "binding/association",
    "dissociation",
    "state change",
    "compound",
    "hidden compound",
}
# These restate reactions, or lead to another map.
UNUSED_RELATIONS = {"ECrel", "maplink"}

log = logging.getLogger(__name__)


def load_kegg_network(downloader: Downloader) -> Network:
    """All pathways merged. Nodes are Entrez IDs, and compounds such as `cpd:C00022`."""
    pathways = _load_pathway_names(downloader)
    edges: set[tuple[str, str]] = set()
    skipped = []
    for pathway in pathways:
        try:
            edges |= read_pathway_edges(downloader.fetch(f"{SERVICE}/get/{pathway}/kgml"))
        except NotFoundError:
            skipped.append(pathway)
    summary = f"{len(skipped)} of KEGG's {len(pathways)} pathways have no KGML file"
    if 2 * len(skipped) > len(pathways):
        raise InputError(f"{summary}, such as {skipped[0]}. If `mirror` is set, complete it.")
    if skipped:
        log.warning("%s and are skipped: %s", summary, ", ".join(skipped))
    return Network.from_edges(pd.DataFrame(list(edges), columns=["source", "target"]), True)


def load_kegg_gene_sets(downloader: Downloader) -> dict[str, frozenset[str]]:
    """The Entrez IDs in each pathway."""
    names = _load_pathway_names(downloader)
    links = _fetch_listing(downloader, "link/pathway/hsa")
    members = links[0].str.removeprefix("hsa:").groupby(links[1].str.removeprefix("path:"))
    return {f"{names[key]} ({key})": frozenset(genes) for key, genes in members if key in names}


def read_pathway_edges(kgml: Path) -> set[tuple[str, str]]:
    """The edges between the genes and compounds of one KGML file."""
    try:
        pathway = ElementTree.parse(kgml).getroot()
        nodes = _map_entries_to_nodes(pathway)
        entry_edges = [*_iter_relation_edges(pathway), *_iter_reaction_edges(pathway)]
    except (ElementTree.ParseError, KeyError) as error:
        raise InputError(
            f"{kgml} is not valid KGML ({error}). Delete it, and any copy in a mirror, "
            "to download it again."
        ) from error
    edges = (edge for a, b in entry_edges for edge in product(nodes.get(a, ()), nodes.get(b, ())))
    return {(source, target) for source, target in edges if source != target}


def _map_entries_to_nodes(pathway: Element) -> dict[str, list[str]]:
    """The genes and compounds that each KGML entry represents, by entry ID."""
    nodes = {
        entry.attrib["id"]: [
            name.removeprefix("hsa:")
            for name in entry.attrib["name"].split()
            if name.startswith(("hsa:", "cpd:"))
        ]
        for entry in pathway.iter("entry")
    }
    for group in pathway.iterfind("entry[@type='group']"):
        members = (component.attrib["id"] for component in group.iter("component"))
        nodes[group.attrib["id"]] = [node for member in members for node in nodes.get(member, ())]
    return nodes


def _iter_relation_edges(pathway: Element) -> Iterator[tuple[str, str]]:
    for relation in pathway.iter("relation"):
        if relation.get("type") in UNUSED_RELATIONS:
            continue
        source = relation.attrib["entry1"]
        target = relation.attrib["entry2"]
        subtypes = relation.findall("subtype")
        if not subtypes:
            yield from _add_reverse_edges([(source, target)], is_bidirectional=True)
        for subtype in subtypes:
            subtype_name = subtype.attrib["name"]
            compound = subtype.get("value", "")
            entry_edges = (
                [(source, compound), (compound, target)]
                if subtype_name == "compound"
                else [(source, target)]
            )
            yield from _add_reverse_edges(
                entry_edges, is_bidirectional=subtype_name in BIDIRECTIONAL_SUBTYPES
            )


def _iter_reaction_edges(pathway: Element) -> Iterator[tuple[str, str]]:
    for reaction in pathway.iter("reaction"):
        enzyme = reaction.attrib["id"]
        entry_edges = [(compound.attrib["id"], enzyme) for compound in reaction.iter("substrate")]
        entry_edges += [(enzyme, compound.attrib["id"]) for compound in reaction.iter("product")]
        yield from _add_reverse_edges(
            entry_edges, is_bidirectional=reaction.get("type") == "reversible"
        )


def _add_reverse_edges(
    entry_edges: list[tuple[str, str]], is_bidirectional: bool
) -> list[tuple[str, str]]:
    return entry_edges + [(b, a) for a, b in entry_edges] if is_bidirectional else entry_edges


def _load_pathway_names(downloader: Downloader) -> dict[str, str]:
    listing = _fetch_listing(downloader, "list/pathway/hsa")
    names = listing[1].str.removesuffix(" - Homo sapiens (human)")
    return dict(zip(listing[0].str.removeprefix("path:"), names, strict=True))


def _fetch_listing(downloader: Downloader, query: str) -> pd.DataFrame:
    return pd.read_csv(downloader.fetch(f"{SERVICE}/{query}"), sep="\t", header=None, dtype=str)

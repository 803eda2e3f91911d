"""Entrez IDs from mygene.info, for identifiers that NCBI's table lacks."""

import hashlib
import json
from collections.abc import Iterable
from functools import partial
from itertools import batched

from rrsf.io.download import Downloader
from rrsf.io.integrity import TransientError

SERVICE = "https://mygene.info/v3"
SCOPES = "retired,ensembl.gene,ensembl.transcript,refseq,accession,uniprot,reporter,symbol"
MAX_BATCH_SIZE = 1000  # the service's limit for one request


def query_mygene(ids: Iterable[str], downloader: Downloader) -> dict[str, set[str]]:
    """All human Entrez IDs that each identifier matches; those that match none are left out."""
    matches: dict[str, set[str]] = {}
    for batch in batched(sorted(set(ids)), MAX_BATCH_SIZE, strict=False):
        digest = hashlib.sha256(json.dumps([SCOPES, batch]).encode()).hexdigest()[:32]
        response_path = downloader.fetch(
            f"{SERVICE}/query?batch={digest}", client=partial(_post_query, batch)
        )
        for hit in json.loads(response_path.read_bytes()):
            if "entrezgene" in hit:
                matches.setdefault(hit["query"], set()).add(str(hit["entrezgene"]))
    return matches


def _post_query(terms: tuple[str, ...]) -> bytes:
    import httpx
    import mygene

    from rrsf.io import transfer

    service = mygene.MyGeneInfo()
    service.url = SERVICE
    service.delay = 0  # the downloader limits the rate
    timeout = httpx.Timeout(transfer.READ_TIMEOUT_SECONDS, connect=transfer.CONNECT_TIMEOUT_SECONDS)
    # The client would otherwise create a connection without a timeout.
    with httpx.Client(timeout=timeout) as connection:
        service.http_client = connection
        service.http_client_setup = True
        try:
            hits = service.querymany(
                terms, scopes=SCOPES, fields="entrezgene", species="human", verbose=False
            )
        except httpx.HTTPStatusError as error:
            raise transfer.build_status_error(
                SERVICE, error.response.status_code, error.response.headers
            ) from error
        except httpx.RequestError as error:
            raise transfer.build_connection_error(SERVICE, error) from error
        except (json.JSONDecodeError, AttributeError) as error:  # not JSON, or not a list of hits
            raise TransientError(f"{SERVICE} answered with no genes. Try again later.") from error
    return json.dumps(hits).encode()

import errno
import gzip
import hashlib
import os
import socket
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rrsf._utils.errors import InputError
from rrsf.io import download, transfer
from rrsf.io.download import Downloader, NotFoundError
from rrsf.io.mirror import get_mirror_paths
from tests.loopback import Loopback, Response

TEXT = "".join(f"gene{i}\t{i**3}\n" for i in range(2000)).encode()
COMPRESSED = gzip.compress(TEXT)
URL = "https://data.invalid/table.txt"


@pytest.fixture(autouse=True)
def short_backoff(monkeypatch):
    monkeypatch.setattr(transfer, "INITIAL_BACKOFF_SECONDS", 0.001)


@pytest.fixture
def site(tmp_path):
    directory = tmp_path / "site"
    (directory / "data.invalid").mkdir(parents=True)
    for parent in (directory, directory / "data.invalid"):
        (parent / "table.txt").write_bytes(TEXT)
        (parent / "table.txt.gz").write_bytes(COMPRESSED)
    return directory


@pytest.fixture
def server(site):
    with Loopback(site) as server:
        yield server


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache"


def list_cached_files(cache):
    return [path for path in cache.rglob("*") if path.is_file() and path.suffix != ".lock"]


def test_a_file_is_downloaded_once_and_recorded(server, cache):
    url = f"{server.url}/table.txt"
    first = Downloader(cache)
    second = Downloader(cache)
    assert first.fetch(url).read_bytes() == TEXT
    assert first.fetch(url) == second.fetch(url) == cache / url.removeprefix("http://")
    assert server.paths == ["table.txt"]
    today = datetime.now(UTC).date().isoformat()
    record = {"source": url, "sha256": hashlib.sha256(TEXT).hexdigest(), "date": today}
    assert first.records == second.records == [record]


@pytest.mark.parametrize("fault", [403, 500, 503, 429, "cut", "short", "drop", "stall"])
def test_a_transient_fault_is_retried(server, cache, fault, monkeypatch):
    monkeypatch.setattr(transfer, "READ_TIMEOUT_SECONDS", 0.3)
    server.inject_faults("table.txt.gz", fault, fault)
    assert Downloader(cache).fetch(f"{server.url}/table.txt.gz").read_bytes() == COMPRESSED
    assert len(server.requests) == 3


def test_backoff_is_exponential_and_respects_retry_after(server, cache, monkeypatch):
    delays = []
    monkeypatch.setattr(transfer, "INITIAL_BACKOFF_SECONDS", 1)
    monkeypatch.setattr("time.sleep", delays.append)
    rate_limit_responses = [
        Response(429, headers=(("Retry-After", seconds),)) for seconds in ("7", "9999")
    ]
    server.inject_faults("table.txt", 503, 503, *rate_limit_responses)
    Downloader(cache).fetch(f"{server.url}/table.txt")
    assert delays == [1, 2, 7, 60]


@pytest.mark.parametrize(
    ("name", "fault", "message", "attempt_count"),
    [
        ("table.txt", 404, "status 404", 1),
        ("table.txt", 401, "status 401", 1),
        ("table.txt", 403, "status 403", 5),
        ("table.txt", 503, "status 503", 5),
        ("table.txt", "page", "web page", 1),
        ("table.txt.gz", "page", "web page", 1),
        ("table.txt", "cut", "Cannot download", 5),
        ("table.txt.gz", "short", "cut off", 5),
        ("table.txt.gz", Response(body=b"Too many users"), "damaged", 5),
        ("table.txt", Response(), "empty", 1),
        ("table.txt", Response(body=b"version https://git-lfs.github.com/spec/v1"), "LFS", 1),
    ],
)
def test_a_failure_is_never_cached(server, cache, name, fault, message, attempt_count):
    url = f"{server.url}/{name}"
    server.inject_faults(name, *[fault] * attempt_count)
    downloader = Downloader(cache)
    with pytest.raises(InputError, match=message) as raised:
        downloader.fetch(url)
    assert url in str(raised.value)
    assert isinstance(raised.value, NotFoundError) == (fault == 404)
    assert (len(server.requests), list_cached_files(cache), downloader.records) == (
        attempt_count,
        [],
        [],
    )
    assert downloader.fetch(url).read_bytes() in (TEXT, COMPRESSED)


@pytest.mark.parametrize("software", ["AmazonS3", "Apache"])
def test_403_means_missing_only_from_s3(software):
    error = transfer.build_status_error(URL, 403, {"Server": software})
    assert isinstance(error, NotFoundError) == (software == "AmazonS3")


@pytest.mark.parametrize(("name", "content"), [("table.txt", TEXT), ("table.txt.gz", COMPRESSED)])
def test_content_encoding_is_decoded_except_for_gz_files(server, cache, name, content):
    server.inject_faults(name, Response(body=COMPRESSED, headers=(("Content-Encoding", "gzip"),)))
    assert Downloader(cache).fetch(f"{server.url}/{name}").read_bytes() == content


def test_a_dns_failure_is_not_retried_and_suggests_a_mirror(cache, monkeypatch):
    lookups = []

    def fail_lookup(*args, **_):
        lookups.append(args)
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    monkeypatch.setattr(socket, "getaddrinfo", fail_lookup)
    with pytest.raises(InputError, match=r"host is not known.*`mirror`"):
        Downloader(cache).fetch(URL)
    assert len(lookups) == 1


def test_a_temporary_dns_failure_is_retried(server, cache, monkeypatch):
    resolve = socket.getaddrinfo

    def fail_once(*_, **__):
        monkeypatch.setattr(socket, "getaddrinfo", resolve)
        raise socket.gaierror(socket.EAI_AGAIN, "Temporary failure in name resolution")

    monkeypatch.setattr(socket, "getaddrinfo", fail_once)
    assert Downloader(cache).fetch(f"{server.url}/table.txt").read_bytes() == TEXT


def test_a_pinned_checksum_is_enforced(server, site, cache):
    url = f"{server.url}/table.txt"
    new = hashlib.sha256(b"new").hexdigest()
    with pytest.raises(InputError, match="pinned"):
        Downloader(cache).fetch(url, new)
    assert list_cached_files(cache) == []
    Downloader(cache).fetch(url)
    (site / "table.txt").write_bytes(b"new")
    assert Downloader(cache).fetch(url, new.upper()).read_bytes() == b"new"


@pytest.mark.parametrize("damaged", ["*.txt", "*.json"])
def test_a_corrupt_cache_entry_is_downloaded_again(server, cache, damaged):
    url = f"{server.url}/table.txt"
    Downloader(cache).fetch(url)
    next(cache.rglob(damaged)).write_bytes(TEXT[::-1])
    assert Downloader(cache).fetch(url).read_bytes() == TEXT
    assert len(server.requests) == 2


def test_a_full_disk_error_names_the_cache(server, cache, monkeypatch):
    def write_until_disk_full(_response, target, _decode):
        target.write_bytes(TEXT[:10])
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(transfer, "_write_body", write_until_disk_full)
    with pytest.raises(InputError, match="No space left") as raised:
        Downloader(cache).fetch(f"{server.url}/table.txt")
    assert str(cache) in str(raised.value)
    assert (len(server.requests), list_cached_files(cache)) == (1, [])


def fetch_in_parallel(cache, urls):
    with ThreadPoolExecutor(len(urls)) as jobs:
        return list(jobs.map(lambda url: Downloader(cache).fetch(url).read_bytes(), urls))


def test_parallel_jobs_share_one_download(server, cache):
    assert fetch_in_parallel(cache, [f"{server.url}/table.txt"] * 6) == [TEXT] * 6
    assert len(server.requests) == 1


def test_a_rate_limit_holds_across_jobs(server, cache, monkeypatch):
    assert download.SECONDS_BETWEEN_CALLS["rest.kegg.jp"] >= 1 / 3
    monkeypatch.setitem(download.SECONDS_BETWEEN_CALLS, "127.0.0.1", 0.25)
    fetch_in_parallel(cache, [f"{server.url}/table.txt?page={page}" for page in range(4)])
    assert np.ptp([request.time for request in server.requests]) > 0.5


@pytest.mark.parametrize("served", [False, True])
def test_with_a_mirror_nothing_else_is_contacted(server, site, cache, served, monkeypatch):
    resolve = socket.getaddrinfo

    def resolve_loopback_only(host, *args, **options):
        assert served and host == "127.0.0.1"
        return resolve(host, *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", resolve_loopback_only)
    downloader = Downloader(cache, server.url if served else str(site))
    assert downloader.fetch(URL).read_bytes() == TEXT
    with pytest.raises(NotFoundError, match=r"has no data\.invalid/absent"):
        downloader.fetch("https://data.invalid/absent", client=pytest.fail)


def test_redirects_from_a_mirror_are_not_followed(server, cache):
    server.inject_faults(
        "data.invalid/table.txt", Response(302, headers=(("Location", "/table.txt"),))
    )
    with pytest.raises(NotFoundError):
        Downloader(cache, server.url).fetch(URL)
    assert "table.txt" not in server.paths


def test_mirror_files_are_verified_and_dated_by_mtime(site, cache):
    os.utime(site / "data.invalid/table.txt", (1e9, 1e9))
    (site / "data.invalid/table.txt.gz").write_bytes(COMPRESSED[:-9])
    downloader = Downloader(cache, str(site))
    downloader.fetch(URL)
    assert downloader.records[0]["date"] == "2001-09-09"
    with pytest.raises(InputError, match="cut off"):
        downloader.fetch(f"{URL}.gz")
    with pytest.raises(InputError, match="not a directory"):
        Downloader(cache, str(site / "typo")).fetch(f"{URL}.gz")


@pytest.mark.parametrize("order", [1, -1])
def test_a_cache_is_a_valid_mirror_for_conflicting_urls(server, cache, tmp_path, order):
    paths = ["get/a", "get/a/", "get/a/kgml", "q?x=1&y=a/b", "q?x=2", "a b", "q?" + "x" * 400]
    contents = {f"{server.url}/{path}": path.encode() for path in paths[::order]}
    for url, content in contents.items():
        server.inject_faults(content.decode(), Response(body=content))
        Downloader(cache).fetch(url)
    server.requests.clear()
    with Loopback(cache) as served:
        for directory, mirror in [("cache", None), ("b", str(cache)), ("c", served.url)]:
            downloader = Downloader(tmp_path / directory, mirror)
            assert {url: downloader.fetch(url).read_bytes() for url in contents} == contents
    assert server.requests == []


def test_a_directory_listing_may_be_a_web_page(server, cache):
    assert b"table.txt" in Downloader(cache).fetch(f"{server.url}/data.invalid/").read_bytes()


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("https://Host/a/acc.cgi?acc=GPL96&form=text", "host/a/acc.cgi@acc=GPL96&form=text"),
        ("https://host/download/map%2Fmatrix", "host/download/map/matrix"),
        ("http://host/matrix/", "host/matrix/index.html"),
    ],
)
def test_urls_map_to_mirror_paths(url, name):
    assert get_mirror_paths(url)[0] == name


@given(st.lists(st.sampled_from(["a", "/", ".", "..", "%2F", "%2e", "?", "é" * 150])).map("".join))
def test_a_url_is_rejected_or_maps_to_a_valid_path_under_its_host(path):
    try:
        names = get_mirror_paths(f"https://host/{path}")
    except InputError:
        return
    for parts in (Path(name).parts for name in names):
        assert parts[0] == "host" and ".." not in parts
        assert max(len(part.encode()) for part in parts) < 255


def test_a_local_file_is_verified_and_not_cached(site, cache):
    downloader = Downloader(cache)
    path = site / "table.txt"
    assert downloader.fetch(str(path)) == path
    assert downloader.records == [{"source": path.name, "sha256": hashlib.sha256(TEXT).hexdigest()}]
    assert not cache.exists()
    for location, sha256, message in [
        (path, "0" * 64, "pinned"),
        (site / "absent", None, "No such file"),
        (site, None, "directory"),
        ("ftp://data.invalid/a", None, "https://"),
    ]:
        with pytest.raises(InputError, match=message):
            downloader.fetch(str(location), sha256)


def test_real_files_pass_and_a_real_error_page_does_not(shared, cache):
    mirror = shared / "mirror"
    files = [path for path in mirror.rglob("*") if path.is_file()]
    files = [path for path in files if path.name != "kgml" or path.parent.name == "hsa04010"]
    with Loopback(mirror) as server:
        downloader = Downloader(cache, server.url)
        for path in files:
            fetched = downloader.fetch(f"https://{path.relative_to(mirror)}")
            assert fetched.read_bytes() == path.read_bytes()
    with pytest.raises(InputError, match="web page"):
        downloader.fetch(str(shared / "samples/geo/error_page_saved_as.gz"))


def test_a_file_is_parsed_again_only_if_its_content_changes(site, cache):
    parsed_paths = []

    def parse(path):
        parsed_paths.append(path)
        return pd.read_table(path, names=["gene", "value"])

    def load_table():
        return Downloader(cache, str(site)).load_parsed(URL, None, parse)

    pd.testing.assert_frame_equal(load_table(), load_table())
    (downloaded_path,) = parsed_paths
    downloaded_path.unlink()
    (site / "data.invalid/table.txt").write_text("new\t1\n")
    assert load_table().to_numpy().tolist() == [["new", 1]]


def test_a_file_is_parsed_even_if_the_result_cannot_be_stored(site, cache):
    cache.mkdir()
    (cache / download.PARSED_DIRECTORY).touch()
    assert len(Downloader(cache, str(site)).load_parsed(URL, None, pd.read_table)) == 1999

"""Files by URL or path: downloaded once, checked, and recorded."""

import hashlib
import json
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, urlsplit

from rrsf._utils.errors import InputError
from rrsf.io import integrity
from rrsf.io.integrity import ForbiddenError, NotFoundError
from rrsf.io.mirror import get_mirror_paths
from rrsf.io.partial_download import PartialDownload
from rrsf.paths import is_url

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["Downloader", "NotFoundError"]

SECONDS_BETWEEN_CALLS = {"rest.kegg.jp": 0.35, "mygene.info": 1.0}
RECORDS_DIRECTORY = ".records"
PARSED_DIRECTORY = ".parsed"

Client = Callable[[], bytes]


class Downloader:
    """Fetches into a cache that parallel jobs can share, and that is itself a mirror.

    `mirror` is a directory or a base URL. When it is set, nothing else is contacted.
    """

    def __init__(self, cache: Path, mirror: str | None = None):
        self.cache = Path(cache)
        self.mirror = str(mirror) if mirror else None
        self.records: list[dict[str, str]] = []

    def fetch(
        self,
        location: str,
        sha256: str | None = None,
        client: Client | None = None,
        *,
        forbidden_is_missing: bool = False,
    ) -> Path:
        """The checked file at a URL or a local path.

        A service with a client of its own passes it as `client`; the URL is then the cache key.
        With `forbidden_is_missing`, the status 403 raises `NotFoundError` and is not retried.
        """
        if not is_url(location):
            path, record = _verify_local_file(Path(location), sha256)
        else:
            try:
                cached = self._find_cached(location, sha256)
                path, record = cached or self._download_to_cache(
                    location, sha256, client, forbidden_is_missing
                )
            except OSError as error:
                raise InputError(
                    f"Cannot store {location} in {self.cache}: {error}. "
                    "Check that the directory is writable and that its disk has free space."
                ) from error
        if record not in self.records:
            self.records.append(record)
        return path

    def fetch_first(self, urls: list[str], *, forbidden_is_missing: bool = False) -> Path:
        """The first of `urls` that exists. If none does, the error is about the first."""
        failures = []
        for url in urls:
            try:
                return self.fetch(url, forbidden_is_missing=forbidden_is_missing)
            except NotFoundError as failure:
                failures.append(failure)
        raise failures[0]

    def load_parsed(
        self, url: str, sha256: str | None, parse: Callable[[Path], pd.DataFrame]
    ) -> pd.DataFrame:
        """The table that `parse` makes of the file.

        It is stored by the file's checksum and the name of `parse`, so rename that function when
        its result changes.
        """
        import pandas as pd

        path = self.fetch(url, sha256)
        checksum = next(record["sha256"] for record in self.records if record["source"] == url)
        parsed_path = self.cache / PARSED_DIRECTORY / f"{checksum}{parse.__name__}.parquet"
        with suppress(OSError):  # a read-only cache costs only time
            if not parsed_path.exists():
                _store_table(lambda: parse(path), parsed_path)
            return pd.read_parquet(parsed_path)
        return parse(path)

    def _find_cached(self, url: str, sha256: str | None) -> tuple[Path, dict[str, str]] | None:
        """The cached file and its record, if it matches the recorded checksum and `sha256`."""
        path = _find_mirrored_file(self.cache, url)
        if path is None:
            return None
        try:
            record = json.loads(self._get_record_path(url, ".json").read_bytes())
        except FileNotFoundError, ValueError:
            return None
        is_intact = integrity.compute_checksum(path) == record["sha256"]
        is_expected = not sha256 or sha256.lower() == record["sha256"]
        return (path, record) if is_intact and is_expected else None

    def _download_to_cache(
        self, url: str, sha256: str | None, client: Client | None, forbidden_is_missing: bool
    ) -> tuple[Path, dict[str, str]]:
        partial_path, record_file = (
            self._get_record_path(url, suffix) for suffix in (".part", ".json")
        )
        with _lock_file(self._get_record_path(url, ".lock")):
            if cached := self._find_cached(url, sha256):
                return cached
            partial = PartialDownload(partial_path)
            try:
                self._transfer_file(url, partial_path, client, forbidden_is_missing)
                digest = integrity.compute_checksum(partial_path)
                integrity.check_checksum(digest, sha256, url)
                modified_at = datetime.fromtimestamp(partial_path.stat().st_mtime, UTC)
                record = {"source": url, "sha256": digest, "date": modified_at.date().isoformat()}
                path = self._move_into_cache(partial_path, url)
                record_file.write_text(json.dumps(record))
            except OSError:  # the disk may be full
                partial.discard()
                raise
            finally:
                if not partial.is_resumable:
                    partial.discard()
        return path, record

    def _transfer_file(
        self, url: str, target: Path, client: Client | None, forbidden_is_missing: bool
    ) -> None:
        if self.mirror and not is_url(self.mirror):
            PartialDownload(target).discard()
            _copy_from_directory(Path(self.mirror), url, target)
            return
        from rrsf.io import transfer  # most jobs download nothing, and need no HTTP library

        def copy_file() -> None:
            if self.mirror:
                _copy_from_server(self.mirror, url, target)
            else:
                with self._limit_rate(url):
                    if client:
                        target.write_bytes(client())
                    else:
                        transfer.download_file(url, target, follow_redirects=True)

        def attempt_download() -> None:
            try:
                copy_file()
            except ForbiddenError as error:
                if forbidden_is_missing:
                    raise NotFoundError(
                        f"{url} answered with the HTTP status 403, as its host does for a missing "
                        "file. Check the name."
                    ) from error
                raise
            _check_download(target, url)

        transfer.run_with_retries(attempt_download)

    @contextmanager
    def _limit_rate(self, url: str) -> Iterator[None]:
        """Apply `SECONDS_BETWEEN_CALLS` to `url`'s host, across jobs that share the cache."""
        host = urlsplit(url).hostname
        if host not in SECONDS_BETWEEN_CALLS:
            yield
            return
        with _lock_file(self.cache / RECORDS_DIRECTORY / f"{host}.lock"):
            next_call = time.monotonic() + SECONDS_BETWEEN_CALLS[host]
            try:
                yield
            finally:
                time.sleep(max(0, next_call - time.monotonic()))

    def _move_into_cache(self, partial_path: Path, url: str) -> Path:
        primary_path, fallback_path = (self.cache / name for name in get_mirror_paths(url))
        try:
            primary_path.parent.mkdir(parents=True, exist_ok=True)
            return partial_path.replace(primary_path)
        except FileExistsError, NotADirectoryError, IsADirectoryError:
            return partial_path.replace(fallback_path)

    def _get_record_path(self, url: str, suffix: str) -> Path:
        name = hashlib.sha256(get_mirror_paths(url)[0].encode()).hexdigest()[:32]
        return self.cache / RECORDS_DIRECTORY / f"{name}{suffix}"


@contextmanager
def _lock_file(path: Path) -> Iterator[None]:
    from filelock import FileLock

    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path):
        yield


def _store_table(build_table: Callable[[], pd.DataFrame], path: Path) -> None:
    with _lock_file(path.with_suffix(".lock")):
        if not path.exists():
            partial_path = path.with_suffix(".part")
            build_table().to_parquet(partial_path)
            partial_path.replace(path)


def _find_mirrored_file(directory: Path, url: str) -> Path | None:
    return next(filter(Path.is_file, (directory / name for name in get_mirror_paths(url))), None)


def _verify_local_file(path: Path, sha256: str | None) -> tuple[Path, dict[str, str]]:
    try:
        digest = integrity.compute_checksum(path)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    integrity.check_is_data(path, str(path))
    integrity.check_checksum(digest, sha256, str(path))
    return path, {"source": path.name, "sha256": digest}


def _check_download(path: Path, source: str) -> None:
    integrity.check_is_data(path, source)
    integrity.check_is_complete(path, source)


def _copy_from_directory(mirror: Path, url: str, target: Path) -> None:
    if not mirror.is_dir():
        raise InputError(f"`mirror` is set to {mirror}, which is not a directory. Check the path.")
    source = _find_mirrored_file(mirror, url)
    if source is None:
        raise _build_not_found_error(str(mirror), url)
    _check_download(source, url if url.endswith("/") else str(source))
    shutil.copyfile(source, target)
    # The recorded date is the modification time of the mirror's file.
    os.utime(target, (time.time(), source.stat().st_mtime))


def _copy_from_server(mirror: str, url: str, target: Path) -> None:
    from rrsf.io import transfer

    errors = []
    for name in get_mirror_paths(url):
        try:
            transfer.download_file(
                f"{mirror.rstrip('/')}/{quote(name)}", target, follow_redirects=False
            )
            return
        except NotFoundError as error:
            errors.append(error)
    raise _build_not_found_error(mirror, url) from errors[0]


def _build_not_found_error(mirror: str, url: str) -> NotFoundError:
    return NotFoundError(
        f"The mirror {mirror} has no {get_mirror_paths(url)[0]}. "
        f"Download {url} to that path, or unset `mirror`."
    )

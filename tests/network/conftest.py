import gzip

import pytest

from rrsf.io.download import Downloader


@pytest.fixture
def create_downloader(tmp_path):
    """A factory of downloaders whose mirror holds `files`, a mapping from URL to text."""

    def create_mirrored_downloader(files):
        for url, text in files.items():
            path = tmp_path / "mirror" / url.removeprefix("https://")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(gzip.compress(text.encode()) if url.endswith(".gz") else text.encode())
        return Downloader(tmp_path / "cache", str(tmp_path / "mirror"))

    return create_mirrored_downloader


@pytest.fixture
def real_downloader(shared, tmp_path):
    return Downloader(tmp_path / "cache", str(shared / "mirror"))

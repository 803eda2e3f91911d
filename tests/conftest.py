from pathlib import Path

import pytest
from hypothesis import settings

from rrsf.cohort.load import load_cohort
from rrsf.config.cohort import CohortEntry
from rrsf.io.download import Downloader
from tests.cohort.builders import CLINICAL, GENES, assert_log_matches_shape

SHARED = Path(__file__).resolve().parents[2] / "shared"

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    """Real cohorts, downloads and reference values, which may not be redistributed."""
    if not SHARED.is_dir():
        pytest.skip("needs the reference data in ../shared")
    return SHARED


@pytest.fixture
def load(tmp_path):
    """Load an entry. Downloads come from `mirror`, by default `tmp_path / "mirror"`."""

    def load_entry(mirror=tmp_path / "mirror", **entry):
        if "catalogue" not in entry and "labels" not in entry:
            entry.setdefault("time", {"unit": "months"})
        cohort = load_cohort("mine", CohortEntry(**entry), Downloader(tmp_path / "cache", mirror))
        assert_log_matches_shape(cohort)
        return cohort

    return load_entry


@pytest.fixture
def save(tmp_path):
    """Write text or a frame under a name, whose suffix selects the format, and return the path."""

    def save_file(name, content, **options):
        path = tmp_path / name
        if isinstance(content, str):
            path.write_text(content, encoding=options.get("encoding", "utf-8"), newline="")
        elif path.suffix == ".xlsx":
            content.to_excel(path, **options)
        elif path.suffix == ".parquet":
            content.to_parquet(path, **options)
        else:
            content.to_csv(path, **{"sep": "\t" if ".tsv" in name else ","} | options)
        return str(path)

    return save_file


@pytest.fixture
def load_tables(load, save):
    def load_tables(expression=GENES, clinical=CLINICAL, **entry):
        return load(expression=save("e.csv", expression), clinical=save("c.csv", clinical), **entry)

    return load_tables

"""Keeping Snakemake's job metadata with the results, so that `.snakemake/` is only a cache.

Snakemake reruns a job whose parameters, code or input list differ from its metadata, but accepts
the output of a job without any. It has no option for their location, so they are linked.
"""

import shutil
from functools import cache
from pathlib import Path
from uuid import uuid4

from rrsf._utils.digest import hash_json

STORE = Path("results/.provenance")
METADATA = Path(".snakemake/metadata")
LINKS = (METADATA, Path(".snakemake/incomplete"))


def restore_links() -> None:
    """Link to the stored metadata, if any. Nothing outside `.snakemake/` changes."""
    for link in LINKS:
        if link.is_symlink() and not link.exists():  # results/ was deleted
            link.unlink()
        if (STORE / link.name).is_dir() and not link.exists():
            _create_link(link)


def move_to_store() -> None:
    """Move the metadata that Snakemake is using to the store, and link to them."""
    for link in LINKS:
        new_link = link.with_suffix(".link")
        new_link.unlink(missing_ok=True)
        if link.is_dir() and not link.is_symlink() and _create_link(new_link):
            shutil.rmtree(STORE / link.name, ignore_errors=True)
            STORE.mkdir(parents=True, exist_ok=True)
            shutil.move(link, STORE / link.name)
            new_link.rename(link)


def get_marker(key: object) -> Path:
    """Return the marker file for `key`. It is among the metadata, so it is deleted with them."""
    return METADATA / f"rrsf-{hash_json(key)}"


@cache
def read_salt(marker: Path) -> str:
    """Read the salt in `marker`: a job parameter that changes after each failure of the job.

    Snakemake records a failed job as if it had succeeded. Its outputs are missing, but that alone
    reruns nothing while the outdated results of later jobs exist.
    """
    return marker.read_text(encoding="utf-8") if marker.is_file() else ""


def invalidate_job(marker: Path) -> None:
    """Make the next run see a changed parameter. This process keeps the salt that it has read."""
    read_salt(marker)
    marker.write_text(f"salt-{uuid4().hex}", encoding="utf-8")


def validate_job(marker: Path) -> None:
    """Undo `invalidate_job`, once the job has succeeded."""
    if salt := read_salt(marker):
        marker.write_text(salt, encoding="utf-8")
    else:
        marker.unlink(missing_ok=True)


def _create_link(link: Path) -> bool:
    """Link to the store. Without symlink support, return False: metadata stay in `.snakemake/`."""
    link.parent.mkdir(exist_ok=True)
    # On clusters, .snakemake/ may itself be a link to another disk.
    target = (Path.cwd() / STORE / link.stem).relative_to(link.parent.resolve(), walk_up=True)
    try:
        link.symlink_to(target)
    except OSError:
        return False
    return True

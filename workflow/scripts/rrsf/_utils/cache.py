"""The user's cache directory, which holds compiled kernels and Snakemake's source files."""

from pathlib import Path
from tempfile import TemporaryFile

from rrsf._utils.errors import InputError


def create_cache_directory(directory: Path) -> Path:
    """Create `directory`, and raise unless files can be written there."""
    # Without HOME and an entry in the password database, `~` stays unexpanded.
    cause = "there is no home directory"
    if directory.parts[0] != "~":
        try:
            directory.mkdir(parents=True, exist_ok=True)
            with TemporaryFile(dir=directory):
                return directory
        except OSError as error:
            cause = str(error.strerror)
    raise InputError(
        f"Cannot write to the cache directory {directory}: {cause}. Set HOME or XDG_CACHE_HOME "
        "to a writable directory."
    )

"""A JSON manifest and arrays in one .npz file. Reading one runs no code and has bounded memory."""

import json
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import numpy as np

MANIFEST_MEMBER = "outline"
"""The same in every format, so that any release can read a later file's version."""
MAX_MANIFEST_LENGTH = 1 << 20
MAX_EXPANSION_RATIO = 100
MIN_EXPANSION_LIMIT_BYTES = 1 << 28
"""An archive may expand to this size whatever its ratio: padded text compresses very well."""

type Arrays = dict[str, np.ndarray]


def write_archive(path: str | Path, manifest: dict[str, Any], arrays: Arrays) -> None:
    members: dict[str, Any] = {MANIFEST_MEMBER: json.dumps(manifest), **arrays}
    with Path(path).open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **members)


def read_archive(file: BinaryIO) -> tuple[dict[str, Any], Arrays]:
    """The manifest and the arrays. A damaged file may raise any exception."""
    limit = max(MIN_EXPANSION_LIMIT_BYTES, MAX_EXPANSION_RATIO * file.seek(0, 2))
    with ZipFile(file) as archive:
        members = archive.infolist()
        # zipfile decompresses other methods without a bound on the output.
        if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
            raise ValueError("unsupported compression method")
        if (size := sum(member.file_size for member in members)) > limit:
            raise ValueError(f"it expands to {size:,} bytes")
        arrays = {}
        for member in members:
            # Reading to the declared size stops a longer stream there, and verifies the CRC.
            with archive.open(member) as stream:
                content = BytesIO(stream.read(member.file_size))
            arrays[member.filename.removesuffix(".npy")] = np.lib.format.read_array(content)
    manifest = arrays.pop(MANIFEST_MEMBER).item()
    if len(manifest) > MAX_MANIFEST_LENGTH:
        raise ValueError(f"the manifest has {len(manifest):,} characters")
    return json.loads(manifest), arrays

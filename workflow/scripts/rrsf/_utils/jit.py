"""Kernel compilation, with a disk cache keyed by the source of all kernels."""

import hashlib
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
from platformdirs import user_cache_path

from rrsf._utils.cache import create_cache_directory
from rrsf._utils.errors import InputError
from rrsf.paths import PACKAGE


@cache
def get_cache_directory() -> Path:
    """Return the cache directory, which is named by a hash of the source of all kernels.

    Numba checks only the file of the function that it loads, so by itself it would run the old
    code after an edit to a kernel that this function calls in another file.
    """
    sources = (path.read_bytes() for path in sorted(PACKAGE.rglob("*.py")))
    kernels = b"".join(
        source for source in sources if b"numba" in source or b"rrsf._utils.jit" in source
    )
    base = os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("rrsf")
    return Path(base) / hashlib.sha256(kernels).hexdigest()[:16]


@cache
def _is_cache_writable() -> bool:
    """If not, Numba would cache beside the source, where the code can go stale, or raise."""
    try:
        create_cache_directory(get_cache_directory())
    except InputError:
        return False
    return True


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    # Numba reads CACHE_DIR at decoration time, so it can be restored for other libraries.
    previous_directory = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(get_cache_directory())
    try:
        return numba.njit(function, cache=_is_cache_writable(), nogil=True, error_model="numpy")
    finally:
        numba.config.CACHE_DIR = previous_directory


def inlined(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function inlined into kernels. It has no allocation and no reference counting."""
    return numba.njit(
        function,
        _nrt=False,
        forceinline=True,
        error_model="numpy",
        no_cpython_wrapper=True,
        no_cfunc_wrapper=True,
    )


def view_read_only(values: np.ndarray) -> np.ndarray:
    """`values` as read-only float64, like pandas' arrays, so that a kernel compiles only once."""
    view = np.asarray(values, np.float64).view()
    view.flags.writeable = False
    return view

"""Local jobs as forks of one process that has imported the libraries.

Imports are half the CPU time of a short study. Snakemake still starts and supervises a command for
each job, but `client.py`, as its shell prefix, hands the job's script to `server.py`.
"""

import atexit
import os
import shlex
import socket
import subprocess
import sys
from collections.abc import Sequence
from multiprocessing.connection import arbitrary_address  # type: ignore[attr-defined]
from pathlib import Path

ALLOCATOR_SETTINGS = {
    "MALLOC_MMAP_MAX_": "0",
    "MALLOC_TRIM_THRESHOLD_": str(256 << 20),
    "MALLOC_ARENA_MAX": "1",
    "ARROW_DEFAULT_MEMORY_POOL": "system",
}
"""One heap whose freed memory is reused. By default each large array costs new page faults."""

_address: str | None = None


def start_server(first_modules: Sequence[str], later_modules: Sequence[str] = ()) -> None:
    """Serve jobs until this process exits. Jobs wait only for `first_modules`."""
    global _address
    _address = arbitrary_address("AF_UNIX")  # in a directory that only this user can open
    with socket.create_server(_address, family=socket.AF_UNIX) as listener:
        arguments = [str(listener.fileno()), " ".join(first_modules), " ".join(later_modules)]
        command = [sys.executable, "-P", "-m", f"{__name__}.server", *arguments]
        server = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            pass_fds=[listener.fileno()],
            env=ALLOCATOR_SETTINGS | dict(os.environ),
        )
    atexit.register(_stop_server, server)


def _stop_server(server: subprocess.Popen[bytes]) -> None:
    try:
        server.communicate(timeout=0.1)
    except subprocess.TimeoutExpired:  # it is still importing
        server.kill()
        server.wait()


def get_shell_prefix() -> str | None:
    """The command that runs a following `python SCRIPT` in the server, if that has started."""
    if _address is None:
        return None
    client = Path(__file__).with_name("client.py")
    return shlex.join([sys.executable, "-I", "-S", str(client), _address])

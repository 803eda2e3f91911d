"""python -m ...server LISTENER FIRST_MODULES LATER_MODULES: fork a job for each connection.

While this process serves the first jobs, a fork of it imports the later modules, and then takes
over. Both exit once their standard input, a pipe from `rrsf run`, is closed.
"""

import gc
import marshal
import multiprocessing
import os
import runpy
import socket
import sys
import warnings
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from signal import SIG_IGN, SIGINT, default_int_handler, signal
from typing import Any, NoReturn

STANDARD_INPUT = 0
POLL_SECONDS = 1
"""For a killed job whose own children keep its sentinel open."""


def main() -> NoReturn:
    signal(SIGINT, SIG_IGN)
    gc.disable()  # imports make little garbage, and collections slow them down
    descriptor, first_modules, later_modules = sys.argv[1:]
    listener = socket.socket(fileno=int(descriptor))
    listener.setblocking(False)  # during the handover, both processes accept
    _import_modules(first_modules)
    handover, ready = multiprocessing.Pipe(duplex=False)
    # The other threads are those of BLAS and of Arrow's allocator, which handle a fork themselves.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        is_parent = os.fork() != 0
    if is_parent:
        _serve_jobs(listener, handover)
    _import_modules(later_modules)
    _initialise_numba()
    ready.send(True)
    _serve_jobs(listener, None)


def _import_modules(names: str) -> None:
    for name in names.split():
        import_module(name)
        if wait([STANDARD_INPUT], 0):
            os._exit(0)


def _initialise_numba() -> None:
    """Build the compiler's registries, which each job that loads a cached kernel would."""
    import numba

    numba.njit(lambda: 0)()


def _serve_jobs(listener: socket.socket, handover: Connection | None) -> NoReturn:
    """Accept clients until `handover` is readable. A job is killed if its client exits."""
    gc.freeze()  # or each job's garbage collector would copy the pages of the imported objects
    gc.enable()
    jobs: dict[socket.socket, BaseProcess] = {}
    sources: list[Any] = [listener, handover] if handover else [listener]
    while True:
        sentinels = [job.sentinel for job in jobs.values()]
        readable = wait([STANDARD_INPUT, *sources, *jobs, *sentinels], POLL_SECONDS)
        is_closed = STANDARD_INPUT in readable
        for connection, job in list(jobs.items()):
            if is_closed or connection in readable:
                job.kill()
            elif job.sentinel not in readable and job.is_alive():
                continue
            _send_exit_code(connection, jobs.pop(connection))
        if is_closed:
            os._exit(0)
        if handover in readable:
            sources = []
        elif listener in readable:
            with suppress(BlockingIOError, EOFError, ConnectionError):
                connection = listener.accept()[0]
                jobs[connection] = _start_job(connection)


def _start_job(connection: socket.socket) -> BaseProcess:
    with connection.makefile("rb") as request:
        arguments = marshal.load(request)
    job = multiprocessing.get_context("fork").Process(target=_run_script, args=arguments)
    job.start()
    return job


def _send_exit_code(connection: socket.socket, job: BaseProcess) -> None:
    job.join()
    with connection, suppress(ConnectionError):
        connection.sendall(marshal.dumps(job.exitcode))
    job.close()


def _run_script(script: str, directory: str, environment: dict[str, str]) -> None:
    from threadpoolctl import threadpool_limits

    signal(SIGINT, default_int_handler)
    os.chdir(directory)
    os.environ.update(environment)
    # BLAS read this variable when the server loaded it, before Snakemake set it for the job.
    threadpool_limits(int(environment["OMP_NUM_THREADS"]))
    sys.argv = [script]
    try:
        runpy.run_path(script, run_name="__main__")
    except (Exception, KeyboardInterrupt) as error:
        sys.excepthook(type(error), error, error.__traceback__)  # multiprocessing would bypass it
        sys.exit(1)


if __name__ == "__main__":
    main()

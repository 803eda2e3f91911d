"""A script behaves in the fork server as it does in its own interpreter."""

import os
import shlex
import signal
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path

import pytest

from rrsf.cli.study_commands import ANALYSIS_MODULES, LOADING_MODULES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks jobs")

SERVER = """
from rrsf._utils.fork_server import get_shell_prefix, start_server
start_server(["pandas"], ["scipy.optimize"])
print(get_shell_prefix(), flush=True)
input()
"""


def start_server_process():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-c", SERVER], text=True, **pipes)


@pytest.fixture(scope="module")
def shell_prefix():
    with start_server_process() as server:
        yield shlex.split(server.stdout.readline())
        server.communicate("\n")


def start_job(shell_prefix, directory, source):
    directory.mkdir(exist_ok=True)
    (directory / "job.py").write_text(source)
    environment = os.environ | {"OMP_NUM_THREADS": "1", "GREETING": "hello"}
    return subprocess.Popen(
        [*shell_prefix, sys.executable, "job.py"], cwd=directory, env=environment
    )


def wait_until(condition, timeout=60):
    deadline = time.monotonic() + timeout
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize(
    "ending",
    ["pass", "sys.exit(3)", "raise ValueError('bad')", "os.kill(os.getpid(), 9)"],
)
def test_the_exit_code_hooks_and_environment_are_those_of_an_interpreter(
    shell_prefix, ending, tmp_path
):
    source = f"""
import atexit, os, sys
import numpy, threadpoolctl
def append_to_log(*values):
    with open("log", "a") as file:
        print(*values, file=file)
append_to_log(__name__, sys.argv, os.environ["GREETING"])
append_to_log({{pool["num_threads"] for pool in threadpoolctl.threadpool_info()}})
atexit.register(append_to_log, "exit")
sys.excepthook = lambda kind, error, traceback: append_to_log(kind, error)
{ending}
"""
    expected = start_job([], tmp_path / "plain", source).wait()
    assert start_job(shell_prefix, tmp_path / "forked", source).wait() == expected
    assert (tmp_path / "forked/log").read_text() == (tmp_path / "plain/log").read_text()


def test_concurrent_jobs_get_their_own_exit_codes_and_preloaded_libraries(shell_prefix, tmp_path):
    source = "import sys; sys.exit({} if 'pandas' in sys.modules else 99)"
    jobs = [
        start_job(shell_prefix, tmp_path / str(code), source.format(code)) for code in range(12)
    ]
    assert [job.wait() for job in jobs] == list(range(12))


def test_a_job_ends_with_its_client(shell_prefix, tmp_path):
    source = "import os, time; os.symlink(f'/proc/{os.getpid()}', 'process'); time.sleep(600)"
    client = start_job(shell_prefix, tmp_path, source)
    wait_until(Path(tmp_path, "process").exists)
    client.terminate()
    assert client.wait() == -signal.SIGTERM
    wait_until(lambda: not Path(tmp_path, "process").exists())


def test_the_later_modules_are_preloaded_after_a_while(shell_prefix, tmp_path):
    source = "import sys; sys.exit('scipy.optimize' not in sys.modules)"
    wait_until(lambda: start_job(shell_prefix, tmp_path, source).wait() == 0)


def test_a_killed_job_is_reported_while_its_child_still_runs(shell_prefix, tmp_path):
    source = """
import os, time
if os.fork():
    os.kill(os.getpid(), 9)
deadline = time.monotonic() + 60
while not os.path.exists("reported") and time.monotonic() < deadline:
    time.sleep(0.02)
"""
    assert start_job(shell_prefix, tmp_path, source).wait(30) == -signal.SIGKILL
    (tmp_path / "reported").touch()


def test_a_job_ends_with_the_process_that_started_the_server(tmp_path):
    source = "import os, time; os.symlink(f'/proc/{os.getpid()}', 'process'); time.sleep(600)"
    with start_server_process() as owner:
        client = start_job(shlex.split(owner.stdout.readline()), tmp_path, source)
        wait_until(Path(tmp_path, "process").exists)
        owner.kill()
    assert client.wait(30) == -signal.SIGKILL
    assert not Path(tmp_path, "process").exists()


@pytest.mark.parametrize("name", [*LOADING_MODULES, *ANALYSIS_MODULES])
def test_each_preloaded_module_exists(name):
    assert find_spec(name)

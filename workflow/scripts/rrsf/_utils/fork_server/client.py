"""python client.py ADDRESS PYTHON SCRIPT: run SCRIPT in the fork server, and exit as it did.

It starts for every job, so it avoids the modules that are slow to import, such as `pathlib`.
"""

import marshal
import os
import socket
import sys
from signal import SIG_DFL, SIGINT, signal

if __name__ == "__main__":
    signal(SIGINT, SIG_DFL)
    address, _, script = sys.argv[1:]
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(address)
        connection.sendall(marshal.dumps((script, os.getcwd(), dict(os.environ))))  # noqa: PTH109
        exit_code = marshal.load(connection.makefile("rb"))
    if exit_code < 0:
        os.kill(os.getpid(), -exit_code)
    sys.exit(exit_code)

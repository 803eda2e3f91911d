"""Work files, which only pass from job to job.

A file is a pickle followed by the large arrays in it. A reader maps those into memory, so jobs
share their pages, and a job that needs a few genes reads only those.
"""

import mmap
import pickle
from pathlib import Path
from typing import Any

MIN_MAPPED_BYTES = 1 << 20
ALIGNMENT = 64


def save_pickle(value: object, path: str | Path) -> None:
    buffers = []

    def keep_in_pickle(buffer: pickle.PickleBuffer) -> bool:
        if is_large := buffer.raw().nbytes >= MIN_MAPPED_BYTES:
            buffers.append(buffer.raw())
        return not is_large

    payload = pickle.dumps(value, protocol=5, buffer_callback=keep_in_pickle)
    Path(path).unlink(missing_ok=True)  # truncating it would crash a process that has it mapped
    with Path(path).open("wb") as file:
        pickle.dump((payload, [buffer.nbytes for buffer in buffers]), file, protocol=5)
        for buffer in buffers:
            file.write(bytes(-file.tell() % ALIGNMENT))
            file.write(buffer)


def load_pickle(path: str | Path) -> Any:
    with Path(path).open("rb") as file:
        payload, sizes = pickle.load(file)
        end = file.tell()
        content = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY, trackfd=False))
    buffers = []
    for size in sizes:
        start = end + -end % ALIGNMENT
        end = start + size
        buffers.append(content[start:end])
    return pickle.loads(payload, buffers=buffers)

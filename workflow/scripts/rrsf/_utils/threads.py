"""Concurrent calls, with one limit on the running threads however the calls are nested."""

import operator
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Semaphore
from typing import Any, NamedTuple

from threadpoolctl import threadpool_limits


class ThreadLimit(NamedTuple):
    thread_count: int
    permits: Semaphore
    """A thread holds one while it works, and none while it waits for the calls that it started."""


_limit: ContextVar[ThreadLimit | None] = ContextVar("thread_limit", default=None)


@contextmanager
def use_threads(thread_count: int | None = None) -> Iterator[None]:
    """Let `map_concurrently` use `thread_count` threads, by default one for each core.

    Outside this context it uses one. So does linear algebra here, which rounds differently on more.
    """
    thread_count = thread_count or os.process_cpu_count() or 1
    limit = ThreadLimit(thread_count, Semaphore(thread_count - 1)) if thread_count > 1 else None
    with _limit.set(limit), threadpool_limits(1):
        yield


def map_concurrently[T, R](function: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """`list(map(function, items))`, for calls that are independent and mostly release the GIL."""
    limit = _limit.get()
    items = list(items)
    if limit is None or len(items) < 2:
        return list(map(function, items))

    def call_with_permit(item: T) -> R:
        with limit.permits, _limit.set(limit):
            return function(item)

    limit.permits.release()
    try:
        with ThreadPoolExecutor(limit.thread_count) as pool:
            return list(pool.map(call_with_permit, items))
    finally:
        limit.permits.acquire()


def call_concurrently(*functions: Callable[[], Any]) -> list[Any]:
    return map_concurrently(operator.call, functions)

import time
from threading import Barrier, Lock, get_ident

import pytest
from threadpoolctl import threadpool_info

from rrsf._utils.threads import call_concurrently, map_concurrently, use_threads


def test_without_a_limit_calls_run_in_the_calling_thread():
    assert map_concurrently(lambda _: get_ident(), range(3)) == [get_ident()] * 3


@pytest.mark.parametrize("thread_count", [1, 2, 3])
def test_nested_calls_keep_their_order_and_the_limit(thread_count):
    lock = Lock()
    running = []
    running_counts = []

    def square(number):
        with lock:
            running.append(number)
            running_counts.append(len(running))
        time.sleep(0.002)
        with lock:
            running.remove(number)
        return number**2

    rows = [range(start, start + 5) for start in range(0, 20, 5)]
    with use_threads(thread_count):
        squares = map_concurrently(lambda row: map_concurrently(square, row), rows)
    assert squares == [[number**2 for number in row] for row in rows]
    assert max(running_counts) <= thread_count


def test_a_nested_call_gets_every_free_thread():
    barrier = Barrier(3, timeout=30)
    with use_threads(3):
        indices, _ = call_concurrently(lambda: call_concurrently(*[barrier.wait] * 3), int)
    assert sorted(indices) == [0, 1, 2]


def test_the_error_is_that_of_the_first_item_and_frees_its_thread():
    def fail(delay):
        time.sleep(delay)
        raise ValueError(delay)

    barrier = Barrier(2, timeout=30)
    with use_threads(2):
        with pytest.raises(ValueError, match=r"0\.05"):
            map_concurrently(fail, [0.05, 0])
        assert sorted(call_concurrently(barrier.wait, barrier.wait)) == [0, 1]


def test_linear_algebra_has_one_thread():
    with use_threads(4):
        assert {pool["num_threads"] for pool in threadpool_info()} == {1}

import gc
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from lexconv.pipeline.collector import collector_paused


@collector_paused()
def call(started, may_end):
    started.set()
    assert may_end.wait(30)


@pytest.mark.parametrize("ends_first", [0, 1])
def test_thresholds_return_when_the_last_of_two_overlapping_calls_ends(ends_first):
    before = gc.get_threshold()
    with ThreadPoolExecutor(2) as pool:
        calls = []
        for _ in range(2):
            started, may_end = Event(), Event()
            calls.append((may_end, pool.submit(call, started, may_end)))
            assert started.wait(30)
        seen = [gc.get_threshold()]
        for may_end, future in (calls[ends_first], calls[1 - ends_first]):
            may_end.set()
            future.result()
            seen.append(gc.get_threshold())
    assert seen[0] == seen[1] != before
    assert seen[2] == before

"""Sparing a call the garbage collector's repeated scans."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

_OBJECTS_BETWEEN_SCANS = 2_000_000
_NEVER = 1 << 30

# The collector is one for all threads. Each running call holds the thresholds from before any.
_lock = Lock()
_saved: list[tuple[int, int, int]] = []


@contextmanager
def collector_paused() -> Iterator[None]:
    """Scan each object for garbage only once, since a lexicon is millions that all stay alive."""
    with _lock:
        _saved.append(_saved[0] if _saved else gc.get_threshold())
        gc.set_threshold(_OBJECTS_BETWEEN_SCANS, _NEVER, _NEVER)
    try:
        yield
    finally:
        with _lock:
            thresholds = _saved.pop()
            if not _saved:
                if not gc.get_freeze_count():
                    # This files them as old without a scan, which the next allocation would start.
                    gc.freeze()
                    gc.unfreeze()
                gc.set_threshold(*thresholds)


@contextmanager
def collector_stopped() -> Iterator[None]:
    """Scan nothing during a step that makes many objects, and frees them all as it ends."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()

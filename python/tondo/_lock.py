"""A lock that a forked child does not find held by a thread that it lacks."""

from __future__ import annotations

import os
import threading
import weakref


class ForkSafeLock:
    """Re-entrant. `was_torn` says that another thread held it at a fork, so that what it guards may be half changed."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self.was_torn = False
        _locks.add(self)

    def __enter__(self) -> None:
        self._lock.acquire()

    def __exit__(self, *exception: object) -> None:
        self._lock.release()

    def _recover(self) -> None:
        if self._lock.acquire(blocking=False):
            self._lock.release()
        else:
            self._lock, self.was_torn = threading.RLock(), True


_locks: weakref.WeakSet[ForkSafeLock] = weakref.WeakSet()


def _recover_all() -> None:
    for lock in _locks:
        lock._recover()


os.register_at_fork(after_in_child=_recover_all)

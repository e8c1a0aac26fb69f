"""One thread that runs calls and timers in time order, and sleeps when there are none."""

import heapq
import itertools
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import TypeVar

T = TypeVar("T")
log = logging.getLogger(__name__)


@dataclass(order=True)
class _Call:
    due_s: float
    serial: int
    action: Callable[[], object] = field(compare=False)


class Loop:
    """`now_s` is when the running call was due, so a stalled thread still tells a tap from a hold."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.clock = clock
        self.now_s = clock()
        self._calls: list[_Call] = []
        self._serials = itertools.count()
        self._changed = threading.Condition()
        self._stopped = False
        self._thread = threading.Thread(target=self._run, name="box", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Finishes what is already due."""
        with self._changed:
            self._stopped = True
            self._changed.notify()
        if self._thread.is_alive():
            self._thread.join()

    def post(self, action: Callable[[], object]) -> None:
        """From any thread, and never raises: one exception on lgpio's callback thread would kill every input."""
        self._at(self.clock(), action)

    def call(self, action: Callable[[], T], timeout_s: float = 30) -> T:
        """From another thread: runs `action` after everything already due, and gives its result."""
        outcome: Future[T] = Future()

        def run() -> None:
            try:
                outcome.set_result(action())
            except Exception as error:
                outcome.set_exception(error)

        self.post(run)
        return outcome.result(timeout_s)

    def _at(self, due_s: float, action: Callable[[], object]) -> _Call:
        with self._changed:
            call = _Call(due_s, next(self._serials), action)
            if not self._stopped:
                heapq.heappush(self._calls, call)
                self._changed.notify()
            return call

    def _forget(self, call: _Call) -> None:
        with self._changed:
            self._calls = sorted(each for each in self._calls if each is not call)

    def _due(self) -> _Call | None:
        with self._changed:
            while True:
                wait_s = self._calls[0].due_s - self.clock() if self._calls else None
                if wait_s is not None and wait_s <= 0:
                    return heapq.heappop(self._calls)
                if self._stopped:
                    return None
                self._changed.wait(wait_s)

    def _run(self) -> None:
        while call := self._due():
            self.now_s = call.due_s
            try:
                call.action()
            except Exception:
                log.exception("The box failed to handle an event")


class Timer:
    """An action that is pending at most once. For use on its loop's thread."""

    def __init__(self, loop: Loop, action: Callable[[], object]) -> None:
        self._loop = loop
        self._action = action
        self._call: _Call | None = None

    @property
    def pending(self) -> bool:
        return self._call is not None

    def start(self, delay_s: float) -> None:
        self.cancel()
        self._call = self._loop._at(self._loop.now_s + delay_s, self.hurry)

    def cancel(self) -> None:
        if self._call:
            self._loop._forget(self._call)
            self._call = None

    def hurry(self) -> None:
        """Runs the action now, if it is pending."""
        if self._call:
            self.cancel()
            self._action()

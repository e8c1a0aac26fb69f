"""A part that is named when it fails, and tried again until it works."""

import logging
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Generic, TypeVar

T = TypeVar("T")
log = logging.getLogger(__name__)


class HardwareError(Exception):
    """One line: what is missing, and how to mend it."""


class Part(ABC):
    """Each has a thread of its own, so a stuck wire delays nothing else."""

    retry_s = 2.0

    def __init__(self, name: str) -> None:
        self.name = name
        self.fault: str | None = None
        self.on_change: Callable[[], None] = lambda: None
        self.tried = threading.Event()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._keep_trying, name=name, daemon=True)

    @abstractmethod
    def work(self, opened: ExitStack) -> None:
        """Opens the part, calls `working`, then serves it until stopped. Raises when the part fails."""

    @abstractmethod
    def remedy(self, error: Exception) -> str:
        """What a person should do about a failure."""

    def wake(self) -> None:  # noqa: B027
        """Interrupts whatever `work` is blocked on."""

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self.wake()
        if self._thread.is_alive():
            self._thread.join(3)

    def working(self) -> None:
        self._report(None)

    def _report(self, fault: str | None) -> None:
        if fault != self.fault:
            self.fault = fault
            log.warning("%s: %s", self.name, fault or "working again")
            self.on_change()
        self.tried.set()

    def _keep_trying(self) -> None:
        while not self._stopping.is_set():
            opened = ExitStack()
            try:
                self.work(opened)
            # Drivers raise their own errors, bare OSErrors and termios.error, with no common base.
            except Exception as error:
                if not self._stopping.is_set():
                    self._report(str(error) if isinstance(error, HardwareError) else self.remedy(error))
            finally:
                with suppress(Exception):  # closing what was unplugged fails too
                    opened.close()
            self._stopping.wait(self.retry_s)


class Output(Part, Generic[T]):
    """Takes only the latest value, and is given it again after a failure."""

    def __init__(self, name: str, value: T) -> None:
        super().__init__(name)
        self._value = value
        self._asked = 0
        self._done = -1
        self._changed = threading.Condition()

    def show(self, value: T) -> None:
        with self._changed:
            self._value = value
            self._asked += 1
            self._changed.notify_all()

    def flush(self, timeout_s: float = 5) -> None:
        """Waits until the latest value is out, or the part has failed."""
        with self._changed:
            asked = self._asked
            self._changed.wait_for(lambda: self._done >= asked or self.fault or self._stopping.is_set(), timeout_s)

    def serve(self, write: Callable[[T], None], again_s: Callable[[], float | None] = lambda: None) -> None:
        """Writes each new value, and the same one again when `again_s` have passed."""
        while not self._stopping.is_set():
            with self._changed:
                value, asked = self._value, self._asked
            write(value)
            self.working()
            with self._changed:
                self._done = asked
                self._changed.notify_all()
                self._changed.wait_for(lambda: self._asked > self._done or self._stopping.is_set(), again_s())

    def wake(self) -> None:
        with self._changed:
            self._changed.notify_all()

    def _report(self, fault: str | None) -> None:
        super()._report(fault)
        if fault:
            self.wake()


def pin_remedy(error: Exception) -> str:
    return f"A pin could not be used ({error}). Stop any other program that uses it, or change it in the config file."

"""Answering to starturn.local, whatever the Pi is called. Its own name keeps working too, for SSH."""

import socket
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress

from device.system import programs

NAME = "starturn"
RETRY_S = 60


class Alias:
    """Avahi holds the name for as long as `avahi-publish` runs."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._address = ""
        self._retry_at = 0.0
        self._publisher: subprocess.Popen[bytes] | None = None

    def follow(self, address: str) -> None:
        if socket.gethostname().lower().partition(".")[0] == NAME:
            address = ""  # Avahi answers to the host's name by itself
        held = self._publisher is not None and self._publisher.poll() is None
        if address == self._address and (held or self._clock() < self._retry_at):
            return
        self.withdraw()
        self._address, self._retry_at = address, self._clock() + RETRY_S
        if address:
            with suppress(OSError):  # the name is a convenience: the box always shows its address
                self._publisher = subprocess.Popen(
                    ["avahi-publish", "--address", "--no-reverse", "--no-fail", f"{NAME}.local", address],
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    env=programs.environment(),
                )

    def withdraw(self) -> None:
        publisher, self._publisher = self._publisher, None
        if publisher:
            publisher.kill()
            publisher.wait()

"""What the serial parts share: opening a port, and saying why it would not open."""

import errno
from contextlib import ExitStack, suppress

import serial

from hardware.part import Part


class SerialPart(Part):
    def __init__(self, name: str, path: str, baud: int) -> None:
        super().__init__(name)
        self.path = path
        self._baud = baud
        self._port: serial.Serial | None = None

    def open(self, opened: ExitStack, timeout_s: float) -> serial.Serial:
        port = serial.Serial(self.path, self._baud, timeout=timeout_s, write_timeout=1, exclusive=True)
        self._port = opened.enter_context(port)
        return port

    def receive(self, port: serial.Serial) -> bytes:
        """Whatever has come, waiting for one byte at least; nothing after a timeout or a `wake`."""
        return port.read(min(port.in_waiting, 4096) or 1)

    def wake(self) -> None:
        with suppress(OSError, TypeError):  # the port may be closing on its own thread
            if self._port:
                self._port.cancel_read()

    def remedy(self, error: Exception) -> str:
        code = getattr(error, "errno", None)
        if code == errno.EACCES:
            return f"This user may not use {self.path}. Run `sudo usermod -aG dialout $USER` and log in again."
        if code in (errno.EAGAIN, errno.EBUSY):
            return f"Another program is using {self.path}. Stop it."
        return f"Nothing is connected at {self.path}. Plug it in, or correct the port in the config file."

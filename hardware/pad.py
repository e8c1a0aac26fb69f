"""A button pad on a serial port. docs/serial.md has the protocol."""

import time
from contextlib import ExitStack

import serial

from hardware.buttons import Key, OnGesture
from hardware.loop import Loop
from hardware.part import HardwareError
from hardware.port import SerialPart
from hardware.wiring import ButtonWiring, PadWiring

VERSION = "1"
MAX_LINE_BYTES = 200


class Pad(SerialPart):
    """Its buttons give gestures under the names of their jobs."""

    silence_s = 6.0

    def __init__(self, name: str, wiring: PadWiring, timing: ButtonWiring, loop: Loop, on_gesture: OnGesture) -> None:
        super().__init__(name, wiring.port, wiring.baud)
        self.jobs = {str(number): job for number, job in enumerate(wiring.buttons, 1) if job != "none"}
        self._keys = {number: Key(job, timing, loop, on_gesture) for number, job in self.jobs.items()}
        self._lights = "lights"
        self._sent: str | None = None
        self.greeted = False

    def show(self, lit: frozenset[str]) -> None:
        """Lights the colours named in `lit`, and the buttons whose jobs are."""
        numbers = [number for number, job in self.jobs.items() if job in lit]
        lights = " ".join(["lights", *sorted(lit & {"blue", "red"}), *numbers])
        if lights != self._lights:
            self._lights = lights
            self.wake()

    def work(self, opened: ExitStack) -> None:
        port = self.open(opened, self.silence_s)
        for key in self._keys.values():
            opened.callback(key.unplug)
        opened.callback(setattr, self, "greeted", False)
        _send(port, f"hello starturn {VERSION}")
        heard_s = time.monotonic()
        rest = b""
        while not self._stopping.is_set():
            # Not readline(), which hands over half a line when it times out.
            *lines, rest = (rest + self.receive(port)).split(b"\n")
            rest = rest[: MAX_LINE_BYTES + 1]
            for line in lines:
                if len(line) <= MAX_LINE_BYTES and self._hear(port, line.decode("ascii", "replace").split()):
                    heard_s = time.monotonic()
            if time.monotonic() - heard_s >= self.silence_s:
                raise HardwareError(f"The pad at {self.path} does not answer. Check its cable, firmware and baud rate.")
            if self.greeted and self._sent != self._lights:
                self._sent = self._lights
                _send(port, self._sent)

    def _hear(self, port: serial.Serial, words: list[str]) -> bool:
        """Whether the line shows that a pad is there."""
        match words:
            case ["hello", "pad", version, *_]:
                if version != VERSION:
                    raise HardwareError(
                        f"The pad at {self.path} does not speak protocol {VERSION}. Update its firmware."
                    )
                for key in self._keys.values():
                    key.unplug()  # it has restarted, and will never send the release
                self.greeted, self._sent = True, None
                self.working()
            case ["ping", *_] if not self.greeted:
                _send(port, f"hello starturn {VERSION}")  # an Arduino was still resetting at the first one
            case ["ping", *_]:
                self._sent = None
            case ["press" | "release" as edge, number] if self.greeted and number in self._keys:
                self._keys[number].edge(edge == "press")
            case _:
                return False
        return self.greeted


def _send(port: serial.Serial, line: str) -> None:
    port.write(f"{line}\n".encode())

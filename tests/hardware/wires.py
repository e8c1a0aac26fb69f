"""The far ends of the wires: a clock to wind, serial ports to plug and unplug, and a pad running the Pico's logic."""

import os
import runpy
import select
import threading
import time
from contextlib import contextmanager, suppress
from functools import reduce
from operator import xor
from pathlib import Path

from tests.needs import lacking

Firmware = runpy.run_path(str(Path(__file__).parents[2] / "firmware/pico/pad.py"))["Pad"]


def until(condition, timeout_s=10):
    deadline = time.monotonic() + timeout_s
    while not (found := condition()):
        assert time.monotonic() < deadline, "It never happened"
        time.sleep(0.003)
    return found


class Clock:
    """Moves only when it is told to."""

    def __init__(self):
        self.now_s = 100.0

    def __call__(self):
        return self.now_s


@contextmanager
def running(*things):
    for thing in things:
        thing.start()
    try:
        yield things[-1]
    finally:
        for thing in reversed(things):
            thing.stop()


class Socket:
    """A pty behind a symlink, as a USB port is behind /dev/serial/by-id."""

    def __init__(self, path):
        if not hasattr(os, "openpty"):
            lacking("this system has no ptys")
        self.path = path
        self.far = None

    def plug_in(self):
        import tty

        self.far, self._near = os.openpty()
        tty.setraw(self._near)
        self.path.symlink_to(os.ttyname(self._near))

    def unplug(self):
        if self.far is not None:
            self.path.unlink()
            os.close(self.far)
            os.close(self._near)
            self.far = None

    def write(self, sent):
        os.write(self.far, sent)

    def read(self, timeout_s=0.0):
        return os.read(self.far, 4096) if select.select([self.far], [], [], timeout_s)[0] else b""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.unplug()


class Pico(Socket):
    """Its clock runs fast, so that it pings every few dozen milliseconds."""

    def plug_in(self):
        super().plug_in()
        self.firmware, self.pressed, self.steps, self._on = Firmware(), set(), 0, True
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def unplug(self):
        if self.far is not None:
            self._on = False
            self._thread.join()
        super().unplug()

    def hold(self, *buttons):
        self.pressed, seen = set(buttons), self.steps
        until(lambda: self.steps > seen + 1)

    def tap(self, button):
        self.hold(button)
        self.hold()
        time.sleep(0.04)  # longer than the debounce

    def _run(self):
        while self._on:
            with suppress(OSError):
                self.write(self.firmware.step(100, self.read(0.002).decode(), self.pressed).encode())
            self.steps += 1


def tag_frame(tag, ending=b""):
    return b"\x02%b%02X%b\x03" % (tag.encode(), reduce(xor, bytes.fromhex(tag)), ending)
